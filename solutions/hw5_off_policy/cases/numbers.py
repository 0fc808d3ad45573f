"""Draws that several of the homework's questions share."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.random import RandomState

from bellmark import Array
from bellmark.harnesses.specs import Spec

Drawn: TypeAlias = Iterator[dict[str, Any]]

LARGE = 1000
"""A factor that takes rewards and values past any round cap."""


def rate(rng: RandomState) -> float:
    """Return a γ or a λ that is well away from 0, ½ and 1."""
    return round(rng.uniform(0.62, 0.93), 3)


def signed(rng: RandomState, size: int | tuple[int, ...], low: float, high: float) -> Array:
    """Return numbers of either sign whose sizes lie between `low` and `high`."""
    return (rng.choice([-1, 1], size) * rng.uniform(low, high, size)).round(3)


def flags(size: int, *positions: int) -> Array:
    return np.isin(np.arange(size), positions)


def make_zero_at(net: Spec, state: Array) -> None:
    """Shift a linear network's first output, so that it is 0 in this state."""
    net["biases"][0][0] = -net["weights"][0][0] @ state
