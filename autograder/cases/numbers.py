"""Random numbers for cases: easy to read, and far enough apart that rounding keeps their order."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.random import RandomState

from bellmark import Array

Cases: TypeAlias = Iterator[dict[str, Any]]


def between(rng: RandomState, low: float, high: float) -> float:
    return round(rng.uniform(low, high), 2)


def step_size(rng: RandomState) -> float:
    """Return an α that is not near 0, 0.5 or 1. Those values would hide a swapped weight."""
    return between(rng, 0.2, 0.4) if rng.randint(2) else between(rng, 0.6, 0.7)


def discount(rng: RandomState) -> float:
    return between(rng, 0.75, 0.92)


def reward(rng: RandomState) -> float:
    return between(rng, 0.3, 2) * (1 if rng.randint(2) else -1)


def table(rng: RandomState, n_states: int, n_actions: int) -> Array:
    """Return values within ±2. None is near zero, or near another in its row."""
    Q = np.zeros((n_states, n_actions))
    while (unfit := ~_well_spaced(Q)).any():
        Q[unfit] = rng.uniform(-2, 2, (unfit.sum(), n_actions)).round(2)
    return Q


def two_tables(rng: RandomState, n_states: int, n_actions: int) -> tuple[Array, Array]:
    """Return two tables whose best actions differ in every state. Their sum has no near ties."""
    Q1, Q2 = np.zeros((2, n_states, n_actions))
    while (unfit := ~_well_spaced(Q1 + Q2) | (Q1.argmax(axis=1) == Q2.argmax(axis=1))).any():
        Q1[unfit], Q2[unfit] = (table(rng, unfit.sum(), n_actions) for _ in range(2))
    return Q1, Q2


def tied_row(rng: RandomState, n_actions: int, n_tied: int) -> Array:
    """Return a row with `n_tied` equal, positive maxima. Its quarters are exact in float32."""
    row = np.full(n_actions, rng.randint(3, 12) / 4)
    row[n_tied:] -= rng.randint(1, 3, n_actions - n_tied) / 4
    return rng.permutation(row)


def nearly_tied_row(rng: RandomState, n_actions: int) -> Array:
    """Return a row whose maximum is only just above the next value.

    An answer that rounds or adds noise takes the two for a tie. `np.isclose` does not.
    """
    row = tied_row(rng, n_actions, 2)
    row[rng.choice(np.flatnonzero(row == row.max()))] += 2**-12
    return row


def _well_spaced(Q: Array) -> Array:
    with_zero = np.column_stack([Q, np.zeros(len(Q))])
    return np.diff(np.sort(with_zero, axis=1), axis=1).min(axis=1) > 0.025
