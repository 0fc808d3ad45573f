"""The values of a fixed policy when the model is known, and how V, Q and A are related."""

import numpy as np

from bellmark import Array, Model


def q_from_v(model: Model, V: Array, gamma: float) -> Array:
    """Return the action values that look one step ahead to V (Sutton & Barto, section 3.5).

        Q(s, a) = R(s, a) + γ Σ_s' P(s' | s, a) V(s')

    Nothing follows a terminal state. Its V counts as 0 in the sum, whatever V holds there, and
    its row of Q is 0, whatever its rows of P and R hold.

    Args:
        model: `model.P[s, a, s']`, shape (n_states, n_actions, n_states); `model.R[s, a]`,
            shape (n_states, n_actions); `model.terminal`, bool, shape (n_states,). Left unchanged.
        V: State values, shape (n_states,). Left unchanged.
        gamma: Discount γ, in [0, 1].

    Returns:
        Q, shape (n_states, n_actions).
    """
    future = np.where(model.terminal, 0.0, V)
    Q = model.R + gamma * (model.P @ future)
    return np.where(model.terminal[:, None], 0.0, Q)


def v_from_q(Q: Array, policy: Array) -> Array:
    """Return the value of each state under a policy.

        V(s) = Σ_a π(a | s) Q(s, a)

    Args:
        Q: Action values, shape (n_states, n_actions). Left unchanged.
        policy: π(a | s), of the same shape. Each row sums to 1. Left unchanged.

    Returns:
        V, shape (n_states,).
    """
    return (policy * Q).sum(axis=1)


def advantages(Q: Array, policy: Array) -> Array:
    """Return how much better each action is than following the policy.

        A(s, a) = Q(s, a) − V(s),    where V is the policy's value

    Args:
        Q: Action values, shape (n_states, n_actions). Left unchanged.
        policy: π(a | s), of the same shape. Each row sums to 1. Left unchanged.

    Returns:
        A, shape (n_states, n_actions).
    """
    return Q - v_from_q(Q, policy)[:, None]


def policy_evaluation(model: Model, policy: Array, gamma: float) -> Array:
    """Return a policy's state values, by dynamic programming (Sutton & Barto, section 4.1).

    They are the solution of the Bellman equation

        V(s) = Σ_a π(a | s) [R(s, a) + γ Σ_s' P(s' | s, a) V(s')]

    with V(s) = 0 at a terminal state, whatever its rows of P, R and π hold. Either sweep until
    no value moves by more than 1e-8, in any order, or solve the linear system.

    Args:
        model: `model.P[s, a, s']`, shape (n_states, n_actions, n_states); `model.R[s, a]`,
            shape (n_states, n_actions); `model.terminal`, bool, shape (n_states,). Left unchanged.
        policy: π(a | s), shape (n_states, n_actions). Left unchanged.
        gamma: Discount γ, in [0, 1]. It is 1 only if the policy is sure to reach a terminal state.

    Returns:
        V, shape (n_states,).
    """
    V = np.zeros(len(policy))
    while True:
        V_new = v_from_q(q_from_v(model, V, gamma), policy)
        change = np.abs(V_new - V).max()
        V = V_new
        if change <= 1e-8:
            return V
