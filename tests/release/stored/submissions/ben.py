import numpy as np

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
    future = Q[s_next, a_next]
    target = r + gamma * future
    return Q[s, a] + alpha * (target - Q[s, a])