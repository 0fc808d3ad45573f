"""The names that the homeworks' signatures use."""

from typing import Any, NamedTuple, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Env: TypeAlias = gymnasium.Env[Any, Any]
Rng: TypeAlias = np.random.Generator


class Transition(NamedTuple):
    """One step of experience."""

    s: int
    a: int
    r: float
    s_next: int
    terminated: bool
    truncated: bool


class Model(NamedTuple):
    """The dynamics of a finite task."""

    P: Array
    """P[s, a, s'], the chance of moving to s'."""
    R: Array
    """R[s, a], the expected reward."""
    terminal: Array
    """terminal[s], True where the episode is over."""
