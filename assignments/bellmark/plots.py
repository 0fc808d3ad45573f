"""Pictures of tables, policies, episodes and learning curves."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Polygon, Rectangle
from numpy.typing import ArrayLike

from bellmark.envs.grids import MOVES, GridWorld
from bellmark.stepping import step_through, walk
from bellmark.types import Array, Transition

__all__ = [
    "action_values",
    "curves",
    "panels",
    "state_values",
    "step_through",
    "trajectory",
    "walk",
]

_SHADES = plt.get_cmap("YlGn")
_FIXED_CELLS = {"#": "0.35", "cliff": "#c98b7b"}


def panels(n: int, columns: int | None = None, height: float = 4.0) -> Any:
    """Return the axes of one new figure."""
    columns = columns or n
    rows = -(-n // columns)
    width = 5.0 * columns if rows == 1 else 9.0
    _, axes = plt.subplots(rows, columns, figsize=(width, height * rows), layout="constrained")
    return list(np.ravel(axes))


def curves(
    runs: Mapping[str, ArrayLike],
    x: str,
    y: str,
    smooth: int = 1,
    limits: tuple[float, float] | None = None,
    ax: Axes | None = None,
) -> None:
    """Draw each label's mean over its runs, an array (n_runs, n_points), with a band of two
    standard errors. `smooth` is the length of a moving average."""
    ax = ax or plt.subplots(figsize=(7, 3.6), layout="constrained")[1]
    for label, values in runs.items():
        windows = np.lib.stride_tricks.sliding_window_view(np.atleast_2d(values), smooth, axis=1)
        averaged = windows.mean(axis=2)
        steps, mean = np.arange(averaged.shape[1]) + smooth, averaged.mean(axis=0)
        ax.plot(steps, mean, label=label)
        if len(averaged) > 1:
            error = 2 * averaged.std(axis=0, ddof=1) / np.sqrt(len(averaged))
            ax.fill_between(steps, mean - error, mean + error, alpha=0.2, linewidth=0)
    ax.set(xlabel=x, ylabel=y, ylim=limits)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False)


def state_values(
    env: GridWorld, V: Array, policy: Array | None = None, title: str = "", ax: Axes | None = None
) -> None:
    """Draw V as a heat map, with an arrow for each action that the policy may take."""
    ax, cells = _grid(env, title, ax)
    shade = _shading(V[list(cells)])
    for s, (column, row) in cells.items():
        ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, color=shade(V[s]), zorder=0))
        below = 0.0 if policy is None else 0.38
        ax.text(column, row + below, f"{V[s]:.3g}", ha="center", va="center", fontsize=7)
    _arrows(ax, cells, policy, 0.24)


def action_values(
    env: GridWorld, Q: Array, policy: Array | None = None, title: str = "", ax: Axes | None = None
) -> None:
    """Draw Q as four triangles in each cell, one on the side that each action leads to."""
    ax, cells = _grid(env, title, ax)
    shade = _shading(Q[list(cells)])
    for s, (column, row) in cells.items():
        for a, (down, right) in enumerate(MOVES):
            edge = [
                (column + (right + side * down) / 2, row + (down + side * right) / 2)
                for side in (-1, 1)
            ]
            corners = [(column, row), *edge]
            ax.add_patch(Polygon(corners, facecolor=shade(Q[s, a]), edgecolor="white", zorder=0))
            where = (column + 0.33 * right, row + 0.36 * down)
            ax.text(*where, f"{Q[s, a]:.2f}", ha="center", va="center", fontsize=7)
    _arrows(ax, cells, policy, 0.17)


def trajectory(
    env: GridWorld, episode: Sequence[Transition], title: str = "", ax: Axes | None = None
) -> None:
    """Draw the path of one episode."""
    ax, _ = _grid(env, f"{title} ({len(episode)} steps)", ax)
    rows, columns = np.divmod([episode[0].s, *(step.s_next for step in episode)], env.shape[1])
    ax.plot(columns, rows, "-o", color="tab:orange", markersize=4, zorder=1)
    if wind := getattr(env, "wind", None):
        windy = np.flatnonzero(wind)
        ax.set_xticks(windy, [f"↑{wind[column]}" for column in windy])
        ax.set_xlabel("wind")


def _grid(env: GridWorld, title: str, ax: Axes | None) -> tuple[Axes, dict[int, tuple[int, int]]]:
    """Draw walls, exits and the start. Return where each state that can be acted in lies."""
    n_rows, n_columns = env.shape
    ax = ax or plt.subplots(figsize=(min(1.2 * n_columns, 9), 4.5), layout="constrained")[1]
    ax.set(xlim=(-0.5, n_columns - 0.5), ylim=(n_rows - 0.5, -0.5), xticks=[], yticks=[])
    ax.set(title=title, aspect="equal")
    cells = {}
    for s, label in enumerate(env.labels):
        row, column = divmod(s, n_columns)
        colour = "#f3d77b" if label in env.exits else _FIXED_CELLS.get(label, "none")
        ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fc=colour, ec="0.5", zorder=0.5))
        if label in env.exits:
            ax.text(column, row, label, ha="center", va="center", weight="bold")
        elif label not in _FIXED_CELLS:
            cells[s] = (column, row)
        if s == env.start:
            ax.text(column - 0.46, row - 0.46, "S", va="top", weight="bold", fontsize=8)
    return ax, cells


def _shading(values: Array) -> Any:
    scale = Normalize(values.min(), values.max())
    return lambda value: _SHADES(0.05 + 0.6 * float(scale(value)))


def _arrows(
    ax: Axes, cells: dict[int, tuple[int, int]], policy: Array | None, length: float
) -> None:
    for s, (column, row) in cells.items() if policy is not None else ():
        for a in np.flatnonzero(np.asarray(policy)[s]):
            down, right = length * np.array(MOVES[a])
            ax.arrow(
                column, row, right, down, head_width=0.08, length_includes_head=True, color="k"
            )
