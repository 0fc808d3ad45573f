"""Baird's counterexample, on which off-policy semi-gradient TD diverges."""

from typing import Any

import numpy as np

from bellmark.envs.tabular import Tabular
from bellmark.types import Array


class Baird(Tabular):
    """Sutton & Barto's Figure 11.1: six upper states, one lower state, no reward and no end.

    The dashed action leads to a random upper state, and the solid one to the lower state. Every
    true value is 0, which weights of zero represent exactly.
    """

    DASHED, SOLID = range(2)
    LOWER = 6

    def __init__(self) -> None:
        super().__init__(n_states=7, n_actions=2)

    def features(self) -> Array:
        """Return a row of eight features for each state. The last feature is shared by all."""
        return np.column_stack([np.diag([2.0] * 6 + [1.0]), [1.0] * 6 + [2.0]])

    def initial_weights(self) -> Array:
        """Return the book's starting weights."""
        return np.array([1.0] * 6 + [10.0, 1.0])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        return int(self.np_random.integers(self.n_states)), {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        s_next = self.LOWER if action == self.SOLID else int(self.np_random.integers(self.LOWER))
        return s_next, 0.0, False, False, {}
