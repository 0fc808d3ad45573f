"""Tasks whose noisy rewards mislead a learner: the two-armed bandit and maximisation bias."""

from typing import Any

import numpy as np

from bellmark.envs.tabular import Tabular
from bellmark.types import Array


class Bandit(Tabular):
    """One pull an episode, from state 0 to terminal state 1. Arm `a` pays N(means[a], std²)."""

    def __init__(self, means: tuple[float, ...] = (1.0, 1.5), std: float = 1.0) -> None:
        super().__init__(n_states=2, n_actions=len(means))
        self.means, self.std = means, std

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        return 1, float(self.np_random.normal(self.means[action], self.std)), True, False, {}


class MaximisationBias(Tabular):
    """Sutton & Barto's Figure 6.5, with five actions at B.

    At A, action 0 goes left to B and action 1 goes right, which ends the episode; neither pays.
    Every action at B ends it with a reward from N(-0.1, 1).

    A table's rows are all five long, so A has three spare actions. Each tosses a coin between
    left and right, as exploring between the two would, and `initial_table` keeps them from ever
    being greedy. The least that an ε-greedy learner goes left is then ε / 2, as in the book.
    """

    A, B, END = range(3)
    LEFT, RIGHT = range(2)

    def __init__(self) -> None:
        super().__init__(n_states=3, n_actions=5)

    def initial_table(self) -> Array:
        """Return action values of zero, except far below that for A's spare actions."""
        Q = np.zeros((self.n_states, self.n_actions))
        Q[self.A, self.RIGHT + 1 :] = -1e9
        return Q

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self.state == self.B:
            self.state = self.END
            return self.END, float(self.np_random.normal(-0.1, 1.0)), True, False, {}
        direction = action if action <= self.RIGHT else self.np_random.integers(2)
        self.state = self.B if direction == self.LEFT else self.END
        return self.state, 0.0, self.state == self.END, False, {}
