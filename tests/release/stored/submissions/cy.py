import numpy as np

def greedy_policy(Q: Array) -> Array:
    """Return the policy that is greedy with respect to Q (Sutton & Barto, section 4.2).

    In each state, exactly equal maxima share the probability equally.

    Args:
        Q: Action values, shape (n_states, n_actions). Left unchanged.

    Returns:
        π(a | s), shape (n_states, n_actions). Each row sums to 1.
    """
    best = np.equal(Q, Q.max(axis=1, keepdims=True))
    return best / best.sum(axis=1, keepdims=True)