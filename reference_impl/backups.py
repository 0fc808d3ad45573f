"""One-step updates of an action value. Each returns the new entry and changes nothing."""

from bellmark import Array
from reference_impl.policies import epsilon_greedy_probs


def sarsa_update(
    Q: Array,
    s: int,
    a: int,
    r: float,
    s_next: int,
    a_next: int,
    terminated: bool,
    alpha: float,
    gamma: float,
) -> float:
    """Return the new Q(s, a) after one SARSA step (Sutton & Barto, section 6.4).

        Q(S, A) + α [R + γ Q(S', A') − Q(S, A)]

    Args:
        Q: Action values, shape (n_states, n_actions). Left unchanged.
        s, a, r, s_next, a_next: The step S, A, R, S', A'.
        terminated: Whether S' is terminal. Its value is then 0, whatever Q holds there.
        alpha: Step size α.
        gamma: Discount γ.
    """
    future = 0.0 if terminated else Q[s_next, a_next]
    target = r + gamma * future
    return Q[s, a] + alpha * (target - Q[s, a])


def expected_sarsa_update(
    Q: Array,
    s: int,
    a: int,
    r: float,
    s_next: int,
    terminated: bool,
    alpha: float,
    gamma: float,
    epsilon: float,
) -> float:
    """Return the new Q(s, a) after one Expected SARSA step (Sutton & Barto, section 6.6).

        Q(S, A) + α [R + γ Σ_a' π(a' | S') Q(S', a') − Q(S, A)]

    Args:
        Q: Action values, shape (n_states, n_actions). Left unchanged.
        s, a, r, s_next: The step S, A, R, S'.
        terminated: Whether S' is terminal. Its value is then 0, whatever Q holds there.
        alpha: Step size α.
        gamma: Discount γ.
        epsilon: π is ε-greedy with respect to Q.
    """
    future = 0.0 if terminated else epsilon_greedy_probs(Q[s_next], epsilon) @ Q[s_next]
    target = r + gamma * future
    return Q[s, a] + alpha * (target - Q[s, a])


def q_learning_update(
    Q: Array, s: int, a: int, r: float, s_next: int, terminated: bool, alpha: float, gamma: float
) -> float:
    """Return the new Q(s, a) after one Q-learning step (Sutton & Barto, section 6.5).

        Q(S, A) + α [R + γ max_a' Q(S', a') − Q(S, A)]

    Args:
        Q: Action values, shape (n_states, n_actions). Left unchanged.
        s, a, r, s_next: The step S, A, R, S'.
        terminated: Whether S' is terminal. Its value is then 0, whatever Q holds there.
        alpha: Step size α.
        gamma: Discount γ.
    """
    future = 0.0 if terminated else Q[s_next].max()
    target = r + gamma * future
    return Q[s, a] + alpha * (target - Q[s, a])


def double_q_update(
    Q: Array,
    Q_other: Array,
    s: int,
    a: int,
    r: float,
    s_next: int,
    terminated: bool,
    alpha: float,
    gamma: float,
) -> float:
    """Return the new Q(s, a) after one Double Q-learning step (Sutton & Barto, section 6.7).

        Q(S, A) + α [R + γ Q_other(S', argmax_a' Q(S', a')) − Q(S, A)]

    Where maxima are equal, any of them will do.

    Args:
        Q: The table being updated, shape (n_states, n_actions). Left unchanged.
        Q_other: The other table, of the same shape. Left unchanged.
        s, a, r, s_next: The step S, A, R, S'.
        terminated: Whether S' is terminal. Its value is then 0, whatever the tables hold there.
        alpha: Step size α.
        gamma: Discount γ.
    """
    future = 0.0 if terminated else Q_other[s_next, Q[s_next].argmax()]
    target = r + gamma * future
    return Q[s, a] + alpha * (target - Q[s, a])
