"""Random walks along a line, whose true values are easy to work out."""

from typing import Any

import numpy as np

from bellmark.envs.tabular import Tabular
from bellmark.types import Array, Model


class RandomWalk(Tabular):
    """A line of states 1 ... `length`, with terminal states 0 and `length + 1` at its ends.

    Every episode starts in the middle. Action 0 goes left and action 1 goes right, so the
    uniform policy makes the random walks of Sutton & Barto: `RandomWalk(5)` is Example 6.2,
    `RandomWalk(19, left_reward=-1)` is Example 7.1, and `RandomWalk(1000, -1, reach=100)` is
    Example 9.1.

    Args:
        length: How many states are not terminal.
        left_reward: The reward for leaving on the left. Leaving on the right pays 1.
        reach: A move covers from 1 to `reach` states, each as likely, and stops at the ends.
    """

    def __init__(self, length: int = 5, left_reward: float = 0.0, reach: int = 1) -> None:
        super().__init__(length + 2, 2, start=(length + 1) // 2)
        self.exits = {0: float(left_reward), length + 1: 1.0}
        self.reach = reach

    def _landing(self, s: int, a: int, distance: int) -> int:
        return min(max(s + (distance if a else -distance), 0), self.n_states - 1)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        distance = 1 + int(self.np_random.random() * self.reach)
        self.state = self._landing(self.state, action, distance)
        return self.state, self.exits.get(self.state, 0.0), self.state in self.exits, False, {}

    def true_values(self) -> Array:
        """Return the undiscounted values of the uniform policy, from the chances of each exit."""
        moves = self.model().P.mean(axis=1)
        # After 2^30 moves, every walk has left.
        leaving = np.linalg.matrix_power(moves, 2**30)
        values = leaving[:, list(self.exits)] @ list(self.exits.values())
        values[list(self.exits)] = 0.0
        return values

    def model(self) -> Model:
        """Return the dynamics."""
        P = np.zeros((self.n_states, self.n_actions, self.n_states))
        R = np.zeros((self.n_states, self.n_actions))
        terminal = np.array([s in self.exits for s in range(self.n_states)])
        for s, a in np.ndindex(R.shape):
            if terminal[s]:
                P[s, a, s] = 1.0
                continue
            for distance in range(1, self.reach + 1):
                s_next = self._landing(s, a, distance)
                P[s, a, s_next] += 1 / self.reach
                R[s, a] += self.exits.get(s_next, 0.0) / self.reach
        return Model(P, R, terminal)
