"""The networks and batches of the homeworks that use torch."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from torch import Tensor, nn


class Batch(NamedTuple):
    """B transitions, in no particular order."""

    states: Tensor
    """Float, shape (B, n_features)."""
    actions: Tensor
    """Integer, shape (B,). Continuous actions are float, shape (B, n_dimensions)."""
    rewards: Tensor
    """Float, shape (B,)."""
    next_states: Tensor
    """Float, shape (B, n_features)."""
    terminated: Tensor
    """Bool, shape (B,). True where the next state is terminal."""


class Rollout(NamedTuple):
    """B steps in the order they were taken. After either kind of ending, a new episode begins."""

    states: Tensor
    actions: Tensor
    rewards: Tensor
    next_states: Tensor
    """Where each step led. At an ending, this is not the state that the next row starts from."""
    terminated: Tensor
    truncated: Tensor
    """Bool, shape (B,). True where the episode was cut off after this step."""


class Squeeze(nn.Module):
    """Turn a column (B, 1) into a vector (B,), so that it cannot broadcast against one."""

    def forward(self, column: Tensor) -> Tensor:
        return column.squeeze(-1)


def mlp(sizes: Sequence[int], activation: type[nn.Module] = nn.Tanh) -> nn.Sequential:
    """Return a network from (B, sizes[0]) to (B, sizes[-1]), with a linear last layer."""
    layers: list[nn.Module] = []
    for n_in, n_out in pairwise(sizes):
        layers += [nn.Linear(n_in, n_out), activation()]
    return nn.Sequential(*layers[:-1])


def scalar_mlp(sizes: Sequence[int], activation: type[nn.Module] = nn.Tanh) -> nn.Sequential:
    """Return a network from (B, sizes[0]) to (B,). The other sizes are its hidden layers."""
    return mlp([*sizes, 1], activation).append(Squeeze())


def table(n_states: int, n_columns: int | None = None) -> nn.Sequential:
    """Return a table of zeros as a network, from one-hot states to (B, n_columns), or to (B,)."""
    layer = nn.Linear(n_states, n_columns or 1, bias=False)
    nn.init.zeros_(layer.weight)
    return nn.Sequential(layer) if n_columns else nn.Sequential(layer, Squeeze())
