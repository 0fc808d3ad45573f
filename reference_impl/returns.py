"""Returns and the targets that stand in for them."""

import numpy as np

from bellmark import Array, Transition


def discounted_returns(rewards: Array, gamma: float) -> Array:
    """Return the discounted return from every step of one episode (Sutton & Barto, section 3.3).

        G_t = R_{t+1} + γ R_{t+2} + γ² R_{t+3} + ... + γ^(T−t−1) R_T

    Args:
        rewards: R_1, ..., R_T, shape (T,), T ≥ 1. `rewards[t]` is R_{t+1}, the reward for the
            action at step t. They may be integers. Left unchanged.
        gamma: Discount γ, in [0, 1].

    Returns:
        G_0, ..., G_{T−1}, shape (T,).
    """
    returns = np.zeros(len(rewards))
    G = 0.0
    for t in reversed(range(len(rewards))):
        G = rewards[t] + gamma * G
        returns[t] = G
    return returns


def n_step_target(V: Array, episode: list[Transition], t: int, n: int, gamma: float) -> float:
    """Return the n-step return from step t of an episode (Sutton & Barto, section 7.1).

        R_{t+1} + γ R_{t+2} + ... + γ^(m−1) R_{t+m} + γ^m V(S_{t+m}),    m = min(n, T − t)

    So the window is n steps long, or as many as the episode has left. If S_{t+m} is terminal,
    its value is 0, whatever V holds there. An episode that was only truncated still bootstraps
    from the state where it stopped.

    Args:
        V: State values, shape (n_states,). Left unchanged.
        episode: T transitions. `episode[t]` leads from S_t to S_{t+1} and pays R_{t+1}. Only
            the last one is terminated, truncated or both; terminated wins.
        t: The step, from 0 to T − 1.
        n: The most rewards to use, at least 1.
        gamma: Discount γ, in [0, 1].
    """
    window = episode[t : t + n]
    last = window[-1]
    future = 0.0 if last.terminated else V[last.s_next]
    rewards = sum(gamma**k * step.r for k, step in enumerate(window))
    return rewards + gamma ** len(window) * future
