"""Policies made from action values, and policy iteration."""

import numpy as np

from bellmark import Array, Model, Rng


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


def policy_iteration(model: Model, gamma: float) -> Array:
    """Return the optimal action values, found by policy iteration (Sutton & Barto, section 4.3).

    Start from any policy, and alternate until nothing improves:

        evaluate:  V(s) = Σ_a π(a | s) Q(s, a),  Q(s, a) = R(s, a) + γ Σ_s' P(s' | s, a) V(s')
        improve:   π = greedy with respect to Q

    A terminal state's value is 0, whatever its rows of P and R hold. Evaluate by solving the
    linear system, or by sweeping until no value moves by 1e-8. Rounding can swap two equally good
    actions for ever, so a gain below 1e-8 need not count as an improvement.

    Args:
        model: `model.P`, shape (n_states, n_actions, n_states); `model.R`, shape
            (n_states, n_actions); `model.terminal`, bool, shape (n_states,).
        gamma: Discount γ, in [0, 1).

    Returns:
        The final policy's Q, shape (n_states, n_actions), with zeros for terminal states.
    """
    P, R, terminal = model
    n_states, n_actions = R.shape
    policy = np.full((n_states, n_actions), 1 / n_actions)
    previous = np.full(n_states, np.inf)
    while True:
        acting = policy * ~terminal[:, None]
        P_policy = np.einsum("sa,sat->st", acting, P)
        V = np.linalg.solve(np.eye(n_states) - gamma * P_policy, (acting * R).sum(axis=1))
        Q = (R + gamma * P @ V) * ~terminal[:, None]
        policy = greedy_policy(Q)
        # Values, not policies, are compared: rounding can swap two equally good actions for ever.
        if np.abs(V - previous).max() < 1e-8:
            return Q
        previous = V


def epsilon_greedy_probs(q: Array, epsilon: float) -> Array:
    """Return the ε-greedy probability of each action (Sutton & Barto, section 5.4).

    With probability ε the action is uniform over all actions, greedy ones included. Otherwise
    it is greedy, and exactly equal maxima share that probability equally.

    Args:
        q: One state's action values, shape (n_actions,). Left unchanged.
        epsilon: Exploration rate ε, in [0, 1].

    Returns:
        Probabilities, shape (n_actions,).
    """
    greedy = q == q.max()
    return epsilon / len(q) + greedy * ((1 - epsilon) / np.count_nonzero(greedy))


def epsilon_greedy(q: Array, epsilon: float, rng: Rng) -> int:
    """Return one action drawn from the ε-greedy policy.

    Any way of drawing is right if the probabilities are, ties included.

    Args:
        q: One state's action values, shape (n_actions,). Left unchanged.
        epsilon: Exploration rate ε, in [0, 1].
        rng: A source of random numbers. Do not seed it again.

    Returns:
        The action's index.
    """
    return rng.choice(len(q), p=epsilon_greedy_probs(q, epsilon))


def glie_epsilon(k: int, epsilon0: float) -> float:
    """Return the exploration rate for episode k: min(1, ε₀ / √k).

    Args:
        k: The episode's number. The first episode is 1.
        epsilon0: The scale ε₀, which is not negative and may be above 1.
    """
    return min(1.0, epsilon0 / k**0.5)
