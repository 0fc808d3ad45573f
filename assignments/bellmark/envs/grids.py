"""Gridworlds: the maze, the windy gridworld and the cliff."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bellmark.envs.tabular import Tabular
from bellmark.types import Model

UP, RIGHT, DOWN, LEFT = range(4)
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))


class GridWorld(Tabular):
    """A grid with deterministic moves. A state is `row * n_columns + column`, row 0 on top.

    Args:
        layout: One string for each row, with a word for each cell. `#` is a wall, `.` is
            floor, and any other word labels its cell.
        start: The label of the cell where every episode begins.
        exits: The reward for entering each terminal cell, by label.
        step_reward: The reward for any other move.
    """

    def __init__(
        self, layout: Sequence[str], start: str, exits: dict[str, float], step_reward: float
    ) -> None:
        self.labels = [word for row in layout for word in row.split()]
        self.shape = (len(layout), len(self.labels) // len(layout))
        super().__init__(len(self.labels), len(MOVES), self.labels.index(start))
        self.exits, self.step_reward = exits, step_reward

    def neighbour(self, s: int, down: int, right: int) -> int:
        """Return the cell at that offset from `s`, stopping at the edge; `s` if it is a wall."""
        n_rows, n_columns = self.shape
        row = min(max(s // n_columns + down, 0), n_rows - 1)
        column = min(max(s % n_columns + right, 0), n_columns - 1)
        cell = row * n_columns + column
        return s if self.labels[cell] == "#" else cell

    def move(self, s: int, a: int) -> tuple[int, float]:
        """Return the next state and the reward."""
        s_next = self.neighbour(s, *MOVES[a])
        return s_next, self.exits.get(self.labels[s_next], self.step_reward)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        self.state, reward = self.move(self.state, action)
        return self.state, reward, self.labels[self.state] in self.exits, False, {}

    def model(self) -> Model:
        """Return the dynamics. Walls are never entered, and are marked terminal."""
        P = np.zeros((self.n_states, self.n_actions, self.n_states))
        R = np.zeros((self.n_states, self.n_actions))
        terminal = np.array([label == "#" or label in self.exits for label in self.labels])
        for s, a in np.ndindex(R.shape):
            s_next, R[s, a] = (s, 0.0) if terminal[s] else self.move(s, a)
            P[s, a, s_next] = 1.0
        return Model(P, R, terminal)


class Maze(GridWorld):
    """The two-exit maze. The only rewards are for entering an exit.

    From the University of Technology Nuremberg's introductory RL course
    (vernadelab/intro-rl, CC BY 4.0).
    """

    def __init__(self) -> None:
        layout = [
            "s11 s12 #  +5",
            "s8  s9  #  s10",
            "s5  +1  s6 s7",
            "s1  s2  s3 s4",
        ]
        super().__init__(layout, start="s1", exits={"+1": 1.0, "+5": 5.0}, step_reward=0.0)


class WindyGridworld(GridWorld):
    """Sutton & Barto's Example 6.5: the column that you leave blows you upwards."""

    wind = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)

    def __init__(self) -> None:
        layout = [". " * 10] * 3 + ["S . . . . . . G . ."] + [". " * 10] * 3
        super().__init__(layout, start="S", exits={"G": -1.0}, step_reward=-1.0)

    def move(self, s: int, a: int) -> tuple[int, float]:
        down, right = MOVES[a]
        return self.neighbour(s, down - self.wind[s % self.shape[1]], right), -1.0


class Cliff(GridWorld):
    """Sutton & Barto's Example 6.6: a fall costs 100 and leads to the start, but ends nothing."""

    def __init__(self) -> None:
        layout = [". " * 12] * 3 + ["S " + "cliff " * 10 + "G"]
        super().__init__(layout, start="S", exits={"G": -1.0}, step_reward=-1.0)

    def move(self, s: int, a: int) -> tuple[int, float]:
        s_next, reward = super().move(s, a)
        return (self.start, -100.0) if self.labels[s_next] == "cliff" else (s_next, reward)
