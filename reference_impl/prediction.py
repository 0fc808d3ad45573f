"""Tabular prediction: learning a fixed policy's values from its episodes."""

import numpy as np

from bellmark import Array, Transition
from reference_impl.returns import discounted_returns, n_step_target


def mc_prediction(episodes: list[list[Transition]], n_states: int, gamma: float) -> Array:
    """Estimate state values by first-visit Monte Carlo (Sutton & Barto, section 5.1).

    Each episode that visits s gives one sample: the discounted return that followed its first
    visit. V(s) is the mean of those samples, and 0 for a state from which no step was taken.

    Args:
        episodes: Each is a list of transitions (s, a, r, s_next, terminated, truncated), and
            each ends in a terminal state. Left unchanged.
        n_states: How many states there are.
        gamma: Discount γ, in [0, 1].

    Returns:
        V, shape (n_states,).
    """
    totals = np.zeros(n_states)
    counts = np.zeros(n_states)
    for episode in episodes:
        returns = discounted_returns(np.array([step.r for step in episode]), gamma)
        seen = set()
        for step, G in zip(episode, returns, strict=True):
            if step.s not in seen:
                seen.add(step.s)
                totals[step.s] += G
                counts[step.s] += 1
    return totals / np.maximum(counts, 1)


def td0_update(
    V: Array, s: int, r: float, s_next: int, terminated: bool, alpha: float, gamma: float
) -> float:
    """Return the new V(s) after one TD(0) step (Sutton & Barto, section 6.1).

        V(S) + α [R + γ V(S') − V(S)]

    Args:
        V: State values, shape (n_states,). Left unchanged.
        s, r, s_next: The step S, R, S'.
        terminated: Whether S' is terminal. Its value is then 0, whatever V holds there.
        alpha: Step size α.
        gamma: Discount γ.
    """
    future = 0.0 if terminated else V[s_next]
    target = r + gamma * future
    return V[s] + alpha * (target - V[s])


def td0_prediction(episodes: list[list[Transition]], V: Array, alpha: float, gamma: float) -> Array:
    """Estimate state values by TD(0) (Sutton & Barto, section 6.1).

    Go through the episodes once, in order. Each transition makes one update, which takes effect
    at once. A step that is only truncated still bootstraps; if both flags are set, terminated wins.

    Args:
        episodes: Each is a list of transitions (s, a, r, s_next, terminated, truncated). Left
            unchanged.
        V: Starting values, shape (n_states,). Change it or a copy, as you like. The entries of
            terminal states hold arbitrary numbers, and are not graded.
        alpha, gamma: Step size α and discount γ.

    Returns:
        The learned values.
    """
    for episode in episodes:
        for s, _a, r, s_next, terminated, _truncated in episode:
            V[s] = td0_update(V, s, r, s_next, terminated, alpha, gamma)
    return V


def td_q_prediction(
    episodes: list[list[Transition]], Q: Array, alpha: float, gamma: float
) -> Array:
    """Estimate a fixed policy's action values by one-step TD (Sutton & Barto, section 6.4).

        Q(S, A) ← Q(S, A) + α [R + γ Q(S', A') − Q(S, A)]

    A' is the action that the episode took next. Go through the episodes once, in order. Each
    transition makes one update, which takes effect at once.

    Args:
        episodes: Each is a list of transitions (s, a, r, s_next, terminated, truncated), and
            each ends in a terminal state, whose value is 0. Left unchanged.
        Q: Starting values, shape (n_states, n_actions). Change it or a copy, as you like. The
            rows of terminal states hold arbitrary numbers, and are not graded.
        alpha, gamma: Step size α and discount γ.

    Returns:
        The learned table.
    """
    for episode in episodes:
        for t, (s, a, r, s_next, terminated, _truncated) in enumerate(episode):
            future = 0.0 if terminated else Q[s_next, episode[t + 1].a]
            Q[s, a] += alpha * (r + gamma * future - Q[s, a])
    return Q


def n_step_td(
    episodes: list[list[Transition]], V: Array, n: int, alpha: float, gamma: float
) -> Array:
    """Estimate state values by n-step TD (Sutton & Barto, section 7.1).

        V(S_t) ← V(S_t) + α [(the n-step return from step t) − V(S_t)]

    Go through the episodes once, in order, and update for t = 0, 1, ..., T − 1 in each. Every
    update takes effect at once, so the next target is made from the new values. A window never
    reaches into the next episode. An episode that was only truncated still bootstraps.

    Args:
        episodes: Each is a list of transitions (s, a, r, s_next, terminated, truncated). Some
            may be shorter than n. Left unchanged.
        V: Starting values, shape (n_states,). Change it or a copy, as you like. The entries of
            terminal states hold arbitrary numbers, and are not graded.
        n: The most rewards in a target, at least 1.
        alpha, gamma: Step size α and discount γ.

    Returns:
        The learned values.
    """
    for episode in episodes:
        for t, step in enumerate(episode):
            target = n_step_target(V, episode, t, n, gamma)
            V[step.s] += alpha * (target - V[step.s])
    return V
