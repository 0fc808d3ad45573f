"""Tabular control: the loops that learn action values from experience."""

import numpy as np

from bellmark import Array, Env, Rng, Transition
from reference_impl.backups import double_q_update, q_learning_update, sarsa_update
from reference_impl.policies import epsilon_greedy, glie_epsilon


def mc_control(
    env: Env, Q: Array, n_episodes: int, gamma: float, epsilon0: float, rng: Rng
) -> Array:
    """Learn action values by first-visit Monte Carlo control (Sutton & Barto, section 5.4).

    Episode k = 1, 2, ... is played ε-greedily with respect to Q, with ε = min(1, ε₀ / √k).
    When it has ended, each pair (s, a) in it gets one more sample: the discounted return that
    followed its first visit. Q(s, a) is the mean of all its samples so far, so its first
    sample replaces the starting value.

    An episode that is truncated without terminating has no complete return. Learn nothing from
    it; it still counts as an episode.

    Args:
        env: A Gymnasium environment with integer states and actions.
        Q: Starting values, shape (n_states, n_actions). Change it or a copy, as you like.
        n_episodes: How many episodes to play.
        gamma: Discount γ, in [0, 1].
        epsilon0: The scale ε₀ of the exploration schedule.
        rng: A source of random numbers.

    Returns:
        The learned table.
    """
    N = np.zeros(Q.shape)
    for k in range(1, n_episodes + 1):
        epsilon = glie_epsilon(k, epsilon0)
        episode = []
        s, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            a = epsilon_greedy(Q[s], epsilon, rng)
            s_next, r, terminated, truncated, _ = env.step(a)
            episode.append((s, a, float(r)))
            s = s_next
        if not terminated:
            continue
        G = 0.0
        returns = {}
        for s, a, r in reversed(episode):
            G = r + gamma * G
            returns[s, a] = G  # going backwards, the first visit is the last to be written
        for (s, a), G in returns.items():
            N[s, a] += 1
            Q[s, a] += (G - Q[s, a]) / N[s, a]
    return Q


def sarsa(
    env: Env, Q: Array, n_episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Array:
    """Learn action values by SARSA (Sutton & Barto, section 6.4).

    Act ε-greedily with respect to the current Q. At each step choose A', update Q(S, A) with
    it, and then take that same A'. An episode ends when it is terminated or truncated. A step
    that is only truncated still bootstraps, from an A' that is chosen but never taken.

    Args:
        env: A Gymnasium environment with integer states and actions.
        Q: Starting values, shape (n_states, n_actions). Change it or a copy, as you like.
            The rows of terminal states hold arbitrary numbers, and are not graded.
        n_episodes: How many episodes to play.
        alpha, gamma, epsilon: Step size α, discount γ and exploration rate ε, all constant.
        rng: A source of random numbers.

    Returns:
        The learned table.
    """
    for _episode in range(n_episodes):
        s, _ = env.reset()
        a = epsilon_greedy(Q[s], epsilon, rng)
        terminated = truncated = False
        while not (terminated or truncated):
            s_next, r, terminated, truncated, _ = env.step(a)
            a_next = epsilon_greedy(Q[s_next], epsilon, rng)
            Q[s, a] = sarsa_update(Q, s, a, float(r), s_next, a_next, terminated, alpha, gamma)
            s, a = s_next, a_next
    return Q


def q_learning(
    env: Env, Q: Array, n_episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Array:
    """Learn action values by Q-learning (Sutton & Barto, section 6.5).

    Act ε-greedily with respect to the current Q, and update Q(S, A) after each step. The next
    action may be chosen before or after that update. An episode ends when it is terminated or
    truncated. A step that is only truncated still bootstraps.

    Args:
        env: A Gymnasium environment with integer states and actions.
        Q: Starting values, shape (n_states, n_actions). Change it or a copy, as you like.
            The rows of terminal states hold arbitrary numbers, and are not graded.
        n_episodes: How many episodes to play.
        alpha, gamma, epsilon: Step size α, discount γ and exploration rate ε, all constant.
        rng: A source of random numbers.

    Returns:
        The learned table.
    """
    for _episode in range(n_episodes):
        s, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            a = epsilon_greedy(Q[s], epsilon, rng)
            s_next, r, terminated, truncated, _ = env.step(a)
            Q[s, a] = q_learning_update(Q, s, a, float(r), s_next, terminated, alpha, gamma)
            s = s_next
    return Q


def double_q_learning(
    env: Env,
    Q1: Array,
    Q2: Array,
    n_episodes: int,
    alpha: float,
    gamma: float,
    epsilon: float,
    rng: Rng,
) -> tuple[Array, Array]:
    """Learn two tables of action values by Double Q-learning (Sutton & Barto, section 6.7).

    Act ε-greedily with respect to the current Q1 + Q2. After each step, flip a fair coin to
    choose the one table that is updated. An episode ends when it is terminated or truncated. A
    step that is only truncated still bootstraps.

    Args:
        env: A Gymnasium environment with integer states and actions.
        Q1, Q2: Starting values, each of shape (n_states, n_actions). Change them or copies, as
            you like. The rows of terminal states hold arbitrary numbers, and are not graded.
        n_episodes: How many episodes to play.
        alpha, gamma, epsilon: Step size α, discount γ and exploration rate ε, all constant.
        rng: A source of random numbers.

    Returns:
        The learned Q1 and Q2.
    """
    for _episode in range(n_episodes):
        s, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            a = epsilon_greedy(Q1[s] + Q2[s], epsilon, rng)
            s_next, r, terminated, truncated, _ = env.step(a)
            Q, Q_other = (Q1, Q2) if rng.integers(2) else (Q2, Q1)
            Q[s, a] = double_q_update(Q, Q_other, s, a, float(r), s_next, terminated, alpha, gamma)
            s = s_next
    return Q1, Q2


def q_learning_from_transitions(
    Q: Array, transitions: list[Transition], n_sweeps: int, alpha: float, gamma: float
) -> Array:
    """Learn action values from stored experience, with no environment.

    Sweep the list from first to last, `n_sweeps` times. Each transition makes one Q-learning
    update, which takes effect at once. One that is only truncated still bootstraps.

    Args:
        Q: Starting values, shape (n_states, n_actions). Change it or a copy, as you like.
            The rows of terminal states hold arbitrary numbers, and are not graded.
        transitions: Tuples (s, a, r, s_next, terminated, truncated), from any policy.
        n_sweeps: How many times to go through them.
        alpha, gamma: Step size α and discount γ.

    Returns:
        The learned table.
    """
    for _sweep in range(n_sweeps):
        for s, a, r, s_next, terminated, _truncated in transitions:
            Q[s, a] = q_learning_update(Q, s, a, r, s_next, terminated, alpha, gamma)
    return Q
