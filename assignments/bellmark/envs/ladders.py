"""Two climbs, small enough that their values and policy gradients can be worked out by hand."""

from typing import Any

import numpy as np

from bellmark.envs.tabular import Tabular
from bellmark.types import Array

CLIMB = 1


class Ladder(Tabular):
    """Rungs 0 ... `height`. Action 1 climbs one rung and action 0 stays put. Each step costs 1.

    Every episode starts on rung 0 and terminates on the top one.
    """

    def __init__(self, height: int) -> None:
        self.height = height
        super().__init__(height + 1, 2)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        self.state += int(action == CLIMB)
        return self.state, -1.0, self.state == self.height, False, {}

    def policy(self, p: float) -> Array:
        """Return the table π(a | s) that climbs with probability p on every rung."""
        return np.tile([1 - p, p], (self.n_states, 1))

    def values(self, p: float) -> Array:
        """Return that policy's undiscounted values: a rung takes 1 / p steps on average."""
        return (np.arange(self.n_states) - self.height) / p


class Rope(Ladder):
    """A climb with a sparse reward: reaching the top pays 1, and a fall ends it with nothing.

    Action 0 always falls. Action 1 climbs with probability `grip`, and otherwise falls too.
    """

    def __init__(self, height: int, grip: float) -> None:
        super().__init__(height)
        self.grip = grip

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if action != CLIMB or self.np_random.random() >= self.grip:
            return self.state, 0.0, True, False, {}
        self.state += 1
        at_top = self.state == self.height
        return self.state, float(at_top), at_top, False, {}

    def values(self, p: float) -> Array:
        """Return the chance of reaching the top from each rung below it."""
        return np.append((p * self.grip) ** np.arange(self.height, 0, -1), 0.0)
