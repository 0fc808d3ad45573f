"""Semi-gradient methods with values that are linear in a state's features."""

from collections.abc import Callable
from typing import Any

from bellmark import Array, Env


def linear_td_update(
    w: Array, x: Array, r: float, x_next: Array, terminated: bool, alpha: float, gamma: float
) -> Array:
    """Return the weights after one semi-gradient TD(0) step (Sutton & Barto, section 9.4).

        w + α [R + γ v(S') − v(S)] ∇v(S),    where v(S) = w · x(S)

    Args:
        w: Weights, shape (n_features,). Left unchanged.
        x: The features of S, shape (n_features,). They may be any real numbers. Left unchanged.
        r: The reward R.
        x_next: The features of S', shape (n_features,). Left unchanged.
        terminated: Whether S' is terminal. Its value is then 0, whatever its features are.
        alpha: Step size α.
        gamma: Discount γ.

    Returns:
        A new array, shape (n_features,).
    """
    future = 0.0 if terminated else w @ x_next
    error = r + gamma * future - w @ x
    return w + alpha * error * x


def linear_sarsa_update(
    W: Array,
    x: Array,
    a: int,
    r: float,
    x_next: Array,
    a_next: int,
    terminated: bool,
    alpha: float,
    gamma: float,
) -> Array:
    """Return the weights after one semi-gradient SARSA step (Sutton & Barto, section 10.1).

        W + α [R + γ q(S', A') − q(S, A)] ∇q(S, A),    where q(S, a) = W[a] · x(S)

    Args:
        W: One row of weights for each action, shape (n_actions, n_features). Left unchanged.
        x, x_next: The features of S and S', each of shape (n_features,). They may be any real
            numbers. Left unchanged.
        a, r, a_next: A, R and A'.
        terminated: Whether S' is terminal. Its value is then 0, whatever its features are.
        alpha: Step size α.
        gamma: Discount γ.

    Returns:
        A new array, shape (n_actions, n_features).
    """
    future = 0.0 if terminated else W[a_next] @ x_next
    error = r + gamma * future - W[a] @ x
    W_new = W.copy()
    W_new[a] += alpha * error * x
    return W_new


def linear_sarsa(
    env: Env,
    features: Callable[[Any], Array],
    policy: Callable[[Array], int],
    W: Array,
    n_episodes: int,
    alpha: float,
    gamma: float,
) -> Array:
    """Learn weights by episodic semi-gradient SARSA (Sutton & Barto, section 10.1).

    At each step choose A' with the current weights, update them, and then take that same A'. An
    episode ends when it is terminated or truncated. A step that is only truncated still
    bootstraps, from an A' that is chosen but never taken. If both flags are set, terminated wins.

    Args:
        env: A Gymnasium environment with integer actions.
        features: `features(s)` is x(s), shape (n_features,).
        policy: `policy(q)` is the action to take in a state whose action values are q, shape
            (n_actions,). It makes every choice, so add no exploration of your own.
        W: Starting weights, shape (n_actions, n_features). Change it or a copy, as you like.
        n_episodes: How many episodes to play.
        alpha, gamma: Step size α and discount γ.

    Returns:
        The learned weights.
    """
    for _episode in range(n_episodes):
        s, _ = env.reset()
        x = features(s)
        a = policy(W @ x)
        terminated = truncated = False
        while not (terminated or truncated):
            s_next, r, terminated, truncated, _ = env.step(a)
            x_next = features(s_next)
            a_next = policy(W @ x_next)
            W = linear_sarsa_update(W, x, a, float(r), x_next, a_next, terminated, alpha, gamma)
            x, a = x_next, a_next
    return W
