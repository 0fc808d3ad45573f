"""The parts of a deep Q-network. `bellmark.agents.dqn` puts them together."""

import torch
from torch import Tensor, nn

from bellmark import Array, Rng
from bellmark.deep import Batch


def dqn_action(q_net: nn.Module, state: Array, epsilon: float, rng: Rng) -> int:
    """Return one action, drawn ε-greedily from a network's action values.

    With probability ε the action is uniform over all actions, the greedy one included.
    Otherwise it is greedy. You may assume that no two values are equal. Any way of drawing is
    right if the probabilities are.

    Args:
        q_net: Maps a tensor of states (B, n_features) to action values (B, n_actions).
        state: One observation: a float32 NumPy array, shape (n_features,).
        epsilon: Exploration rate ε, in [0, 1].
        rng: A source of random numbers. Do not seed it again.

    Returns:
        The action's index.
    """
    with torch.no_grad():
        q = q_net(torch.as_tensor(state)[None])[0]
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(q.argmax())


def dqn_targets(target_net: nn.Module, batch: Batch, gamma: float) -> Tensor:
    """Return DQN's target for each transition of a batch (Mnih et al., 2015).

        y = r                                   if s' is terminal
        y = r + γ max_a' Q_target(s', a')       otherwise

    A target is a constant: the result must carry no gradient.

    Args:
        target_net: Q_target. Maps states (B, n_features) to action values (B, n_actions).
        batch: `batch.rewards`, shape (B,); `batch.next_states`, shape (B, n_features);
            `batch.terminated`, bool, shape (B,). B may be 1. Left unchanged.
        gamma: Discount γ.

    Returns:
        y, shape (B,).
    """
    with torch.no_grad():
        future = target_net(batch.next_states).amax(dim=1)
        return batch.rewards + gamma * torch.where(batch.terminated, 0.0, future)


def double_dqn_targets(
    q_net: nn.Module, target_net: nn.Module, batch: Batch, gamma: float
) -> Tensor:
    """Return Double DQN's target for each transition of a batch (van Hasselt et al., 2016).

        y = r                                           if s' is terminal
        y = r + γ Q_target(s', argmax_a' Q(s', a'))     otherwise

    A target is a constant: the result must carry no gradient.

    Args:
        q_net: Q, the network being trained. Maps states (B, n_features) to (B, n_actions). Left
            unchanged.
        target_net: Q_target, of the same shape.
        batch: `batch.rewards`, shape (B,); `batch.next_states`, shape (B, n_features);
            `batch.terminated`, bool, shape (B,). B may be 1. Left unchanged.
        gamma: Discount γ.

    Returns:
        y, shape (B,).
    """
    with torch.no_grad():
        best = q_net(batch.next_states).argmax(dim=1, keepdim=True)
        future = target_net(batch.next_states).gather(1, best).squeeze(1)
        return batch.rewards + gamma * torch.where(batch.terminated, 0.0, future)


def dqn_loss(q_net: nn.Module, batch: Batch, targets: Tensor) -> Tensor:
    """Return half of the mean squared error of the actions that were taken.

        L = ½ · mean over the batch of (Q(s, a) − y)²

    Args:
        q_net: Q. Maps states (B, n_features) to action values (B, n_actions). The gradient must
            reach its parameters.
        batch: `batch.states`, shape (B, n_features); `batch.actions`, integer, shape (B,).
            B may be 1. Left unchanged.
        targets: y, shape (B,). They arrive without gradient. Left unchanged.

    Returns:
        A scalar tensor, to be minimised.
    """
    taken = q_net(batch.states).gather(1, batch.actions[:, None]).squeeze(1)
    return ((taken - targets) ** 2).mean() / 2


def update_target(
    q_net: nn.Module, target_net: nn.Module, step: int, period: int, tau: float
) -> None:
    """Move the target network towards the trained one, if `step` is a multiple of `period`.

        θ_target ← (1 − τ) θ_target + τ θ        for every weight and bias

    With τ = 1 this is DQN's periodic copy, and with period 1 it is Polyak averaging. At any
    other step, do nothing. The two networks must stay separate: training `q_net` afterwards
    must not move `target_net`.

    Args:
        q_net: The network being trained, with parameters θ. Left unchanged.
        target_net: A network of the same shape. Change it in place.
        step: How many steps have been taken, at least 1.
        period: How many steps there are from one update to the next, at least 1.
        tau: The share τ that comes from `q_net`, in (0, 1].
    """
    if step % period != 0:
        return
    with torch.no_grad():
        for target, trained in zip(target_net.parameters(), q_net.parameters(), strict=True):
            target.copy_((1 - tau) * target + tau * trained)
