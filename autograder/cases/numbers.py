"""Random numbers that are easy to read, and that no rounding can reorder."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.random import RandomState

from bellmark import Array

Cases: TypeAlias = Iterator[dict[str, Any]]


def between(rng: RandomState, low: float, high: float) -> float:
    return round(rng.uniform(low, high), 2)


def step_size(rng: RandomState) -> float:
    """Away from 0, 0.5 and 1, where swapped or missing weights would not show."""
    return between(rng, 0.2, 0.4) if rng.randint(2) else between(rng, 0.6, 0.7)


def discount(rng: RandomState) -> float:
    return between(rng, 0.75, 0.92)


def reward(rng: RandomState) -> float:
    return between(rng, 0.3, 2) * (1 if rng.randint(2) else -1)


def table(rng: RandomState, n_states: int, n_actions: int) -> Array:
    """Values within ±2, none near zero and no two of a row near each other."""
    Q = np.zeros((n_states, n_actions))
    while (unfit := ~_well_spaced(Q)).any():
        Q[unfit] = rng.uniform(-2, 2, (unfit.sum(), n_actions)).round(2)
    return Q


def two_tables(rng: RandomState, n_states: int, n_actions: int) -> tuple[Array, Array]:
    """Tables that disagree on the best action everywhere, and whose sum is well spaced too."""
    Q1, Q2 = np.zeros((2, n_states, n_actions))
    while (unfit := ~_well_spaced(Q1 + Q2) | (Q1.argmax(axis=1) == Q2.argmax(axis=1))).any():
        Q1[unfit], Q2[unfit] = (table(rng, unfit.sum(), n_actions) for _ in range(2))
    return Q1, Q2


def tied_row(rng: RandomState, n_actions: int, n_tied: int) -> Array:
    """Quarters, which single precision holds exactly. The maximum is positive."""
    row = np.full(n_actions, rng.randint(3, 12) / 4)
    row[n_tied:] -= rng.randint(1, 3, n_actions - n_tied) / 4
    return rng.permutation(row)


def nearly_tied_row(rng: RandomState, n_actions: int) -> Array:
    """One maximum, too near the next for rounding or noise, yet apart for `np.isclose`."""
    row = tied_row(rng, n_actions, 2)
    row[rng.choice(np.flatnonzero(row == row.max()))] += 2**-12
    return row


def _well_spaced(Q: Array) -> Array:
    with_zero = np.column_stack([Q, np.zeros(len(Q))])
    return np.diff(np.sort(with_zero, axis=1), axis=1).min(axis=1) > 0.025
