"""Feature vectors for linear value functions."""

import numpy as np
from numpy.typing import ArrayLike

from bellmark.types import Array


def aggregation(n_states: int, n_groups: int) -> Array:
    """Return a row of features for each state: a 1 for its group of neighbours, and 0 elsewhere.

    With as many groups as states, the weights are a table.
    """
    return np.eye(n_groups)[np.arange(n_states) * n_groups // n_states]


def cosines(n_states: int, n_features: int) -> Array:
    """Return a row of features for each state: cos(π k u), as u goes from 0 to 1 along the line."""
    return np.cos(np.pi * np.outer(np.linspace(0, 1, n_states), np.arange(n_features)))


class Tiles:
    """Tile coding (Sutton & Barto, section 9.5.4): several offset grids over a box of states.

    Calling it on a state returns a vector with a 1 for the cell of each grid that holds the state.
    """

    def __init__(self, low: ArrayLike, high: ArrayLike, n_grids: int = 8, n_cells: int = 8) -> None:
        self.low = np.asarray(low, float)
        self.width = (np.asarray(high) - self.low) / n_cells
        dimensions = np.arange(len(self.low))
        # Odd multiples keep the grids' corners off one diagonal.
        self.offsets = np.outer(np.arange(n_grids), 2 * dimensions + 1) % n_grids / n_grids
        self.strides = (n_cells + 1) ** dimensions
        grid_size = (n_cells + 1) ** len(dimensions)
        self.firsts = grid_size * np.arange(n_grids)
        self.n_features = grid_size * n_grids

    def __call__(self, state: Array) -> Array:
        cells = ((state - self.low) / self.width + self.offsets).astype(int)
        x = np.zeros(self.n_features)
        x[self.firsts + cells @ self.strides] = 1.0
        return x
