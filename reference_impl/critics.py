"""What a critic is fitted to, and the advantages that it gives the actor."""

import torch
from torch import Tensor


def reward_to_go(rewards: Tensor, terminated: Tensor, gamma: float) -> Tensor:
    """Return the discounted reward from each step to the end of its own episode.

        G_t = r_t + γ r_{t+1} + γ² r_{t+2} + ...     up to and including the episode's last step

    This is also the critic's Monte Carlo target. The batch holds whole episodes, end to end.

    Args:
        rewards: r_t, the reward for the action at step t. Float, shape (B,). Left unchanged.
        terminated: Bool, shape (B,). True at the last step of each episode, so also at step B − 1.
        gamma: Discount γ, in [0, 1].

    Returns:
        G_t for every step, shape (B,). Not normalised.
    """
    r, ends = rewards.tolist(), terminated.tolist()
    returns = [0.0] * len(r)
    G = 0.0
    for t in reversed(range(len(r))):
        G = r[t] if ends[t] else r[t] + gamma * G
        returns[t] = G
    return torch.tensor(returns, dtype=rewards.dtype)


def td_targets(rewards: Tensor, next_values: Tensor, terminated: Tensor, gamma: float) -> Tensor:
    """Return the critic's bootstrapped targets.

        y_t = r_t                   if step t terminated its episode
        y_t = r_t + γ V(s'_t)       otherwise

    A target is a constant: the result must carry no gradient, although `next_values` does.

    Args:
        rewards: Float, shape (B,), in no particular order. No argument may be changed.
        next_values: V(s'_t), shape (B,), straight from the critic. Where s'_t is terminal it is
            an arbitrary finite number.
        terminated: Bool, shape (B,). True where s'_t is terminal.
        gamma: Discount γ, in [0, 1].

    Returns:
        y_t for every step, shape (B,).
    """
    return torch.where(terminated, rewards, rewards + gamma * next_values.detach())


def n_step_targets(
    rewards: Tensor,
    next_values: Tensor,
    terminated: Tensor,
    truncated: Tensor,
    n: int,
    gamma: float,
) -> Tensor:
    """Return the critic's n-step targets for a rollout (Sutton & Barto, section 7.1).

        y_t = r_t + γ r_{t+1} + ... + γ^(m−1) r_{t+m−1} + γ^m V(s'_{t+m−1})

    The window holds m = n steps, or fewer if it reaches a step that is terminated, truncated or
    the last of the rollout: that step is then its last. If the window's last step is terminated,
    there is no V term. In every other case there is. When both flags are set, terminated wins.

    Args:
        rewards: Float, shape (B,), in the order of time. No argument may be changed.
        next_values: V(s'_t), the value of the state that step t led to, shape (B,). It arrives
            without gradient. Where s'_t is terminal it is an arbitrary finite number.
        terminated, truncated: Bool, shape (B,). True where the episode ended with step t.
        n: The most rewards to use, at least 1. It may exceed B.
        gamma: Discount γ, in [0, 1].

    Returns:
        y_t for every step, shape (B,).
    """
    r, ends = rewards.tolist(), (terminated | truncated).tolist()
    futures = torch.where(terminated, 0.0, next_values).tolist()
    targets = []
    for t in range(len(r)):
        last = t
        while last < min(t + n, len(r)) - 1 and not ends[last]:
            last += 1
        m = last - t + 1
        targets.append(sum(gamma**k * r[t + k] for k in range(m)) + gamma**m * futures[last])
    return torch.tensor(targets, dtype=rewards.dtype)


def value_loss(values: Tensor, targets: Tensor) -> Tensor:
    """Return the critic's loss: half of the mean squared error.

        L = ½ · mean over t of (V(s_t) − y_t)²

    Any loss with the same gradient is right.

    Args:
        values: V(s_t), shape (B,), straight from the critic. The gradient must reach it.
        targets: y_t, shape (B,). They arrive without gradient. No argument may be changed.

    Returns:
        A scalar tensor, to be minimised.
    """
    return ((values - targets.detach()) ** 2).mean() / 2


def td_advantages(
    rewards: Tensor, values: Tensor, next_values: Tensor, terminated: Tensor, gamma: float
) -> Tensor:
    """Return the one-step estimate of each action's advantage, which is the TD error.

        δ_t = r_t − V(s_t)                  if step t terminated its episode
        δ_t = r_t + γ V(s'_t) − V(s_t)      otherwise

    An advantage is a constant: the result must carry no gradient, although both values do.

    Args:
        rewards: Float, shape (B,), in no particular order. No argument may be changed.
        values, next_values: V(s_t) and V(s'_t), shape (B,), straight from the critic. Where s'_t
            is terminal its value is an arbitrary finite number.
        terminated: Bool, shape (B,). True where s'_t is terminal.
        gamma: Discount γ, in [0, 1].

    Returns:
        δ_t for every step, shape (B,). Not normalised.
    """
    return td_targets(rewards, next_values, terminated, gamma) - values.detach()


def gae(
    rewards: Tensor,
    values: Tensor,
    next_values: Tensor,
    terminated: Tensor,
    truncated: Tensor,
    gamma: float,
    lam: float,
) -> Tensor:
    """Return generalised advantage estimates for a rollout (Schulman et al., 2016).

        A_t = δ_t + (γλ) δ_{t+1} + (γλ)² δ_{t+2} + ...
        δ_t = r_t + γ V(s'_t) − V(s_t),     with no V(s'_t) term if step t is terminated

    The sum's last term is that of the first step, from t on, that is terminated, truncated or
    the last of the rollout. The δ of a step that is only truncated, or is an unfinished last
    step, still bootstraps. When both flags are set, terminated wins.

    Args:
        rewards: Float, shape (B,), in the order of time. No argument may be changed.
        values, next_values: V(s_t) and V(s'_t), shape (B,), where s'_t is the state that step t
            led to. They arrive without gradient. A terminal state's value is an arbitrary finite
            number.
        terminated, truncated: Bool, shape (B,). True where the episode ended with step t.
        gamma, lam: Discount γ and decay λ, each in [0, 1].

    Returns:
        A_t for every step, shape (B,). Not normalised.
    """
    # Plain numbers, because indexing a tensor costs a hundred times as much as the arithmetic.
    deltas = td_advantages(rewards, values, next_values, terminated, gamma).tolist()
    ends = (terminated | truncated).tolist()
    advantages = [0.0] * len(deltas)
    A = 0.0
    for t in reversed(range(len(deltas))):
        A = deltas[t] if ends[t] else deltas[t] + gamma * lam * A
        advantages[t] = A
    return torch.tensor(advantages, dtype=rewards.dtype)
