"""Cases for the one-step updates, and for learning from stored transitions."""

from typing import Any

import numpy as np
from numpy.random import RandomState

from autograder.cases.numbers import (
    Cases,
    between,
    discount,
    reward,
    step_size,
    table,
    tied_row,
    two_tables,
)
from bellmark import Transition


def _step(
    rng: RandomState, n_states: int, n_actions: int, size: float = 1.0, shift: float = 0.0
) -> dict[str, Any]:
    """A step between two states in which no action is a greedy one or equals another."""
    while True:
        Q, Q_other = ((Q + shift).round(2) * size for Q in two_tables(rng, n_states, n_actions))
        s, s_next = rng.permutation(n_states)[:2].tolist()
        a, a_next = rng.permutation(n_actions)[:2].tolist()
        here, there = Q[s].argmax(), Q[s_next].argmax()
        if n_actions == 2 or (
            there not in (a, a_next, here) and here != a and Q[s_next].max() < Q.max()
        ):
            break
    return {
        **{"Q": Q, "Q_other": Q_other, "s": s, "a": a, "s_next": s_next, "a_next": a_next},
        **{"r": reward(rng) * size, "terminated": False},
        **{"alpha": step_size(rng), "gamma": discount(rng), "epsilon": between(rng, 0.1, 0.4)},
    }


def ordinary_steps(rng: RandomState) -> Cases:
    yield _step(rng, 2, 3)
    yield _step(rng, 3, 4, shift=-5)
    yield _step(rng, rng.randint(5, 9), rng.randint(5, 8), size=10)
    yield _step(rng, 4, 2, size=0.01)
    for lift in (5, -5):  # which of two tables is the larger must not be left to chance
        step = _step(rng, 2, 3)
        yield step | {"Q_other": (step["Q_other"] + lift).round(2)}
    back = _step(rng, 3, 3)
    yield back | {"s_next": back["s"]}
    single = _step(rng, 3, 4)
    yield single | {name: single[name].astype(np.float32) for name in ("Q", "Q_other")}
    yield _step(rng, 2, 3) | {"r": -1, "gamma": 1.0, "epsilon": between(rng, 0.6, 0.9)}
    yield _step(rng, 2, 3) | {"gamma": 0.0}
    untried = _step(rng, 2, 3)  # as in a table that began at zero, and has met only costs
    untried["Q"] = (untried["Q"] - untried["Q"][untried["s_next"]].max()).round(2)
    yield untried


def large_steps(rng: RandomState) -> Cases:
    for shift in (5, -5):
        yield _step(rng, 2, 3, size=10_000, shift=shift)


def terminal_steps(rng: RandomState) -> Cases:
    yield _step(rng, 2, 3, shift=3) | {"terminated": True}
    yield _step(rng, rng.randint(3, 7), 4, size=10, shift=-3) | {"terminated": True}


def steps_into_ties(rng: RandomState) -> Cases:
    for n_actions, n_tied in ((3, 2), (5, 3)):
        step = _step(rng, 2, n_actions)
        step["Q"][step["s_next"]] = tied_row(rng, n_actions, n_tied)
        yield step


def _stored(rng: RandomState, steps: list[tuple[Any, ...]], n_sweeps: int) -> dict[str, Any]:
    """The last state is never left, and its row is zero."""
    n_states = max(step[1] for step in steps) + 1
    n_actions = 2 if n_sweeps == 1 else rng.randint(3, 6)
    Q = table(rng, n_states, n_actions)
    Q[-1] = 0.0
    # Large rewards make each updated entry its row's best, so that later steps depend on it.
    transitions = [
        Transition(s, rng.randint(n_actions), between(rng, 20, 40), s_next, *flags)
        for s, s_next, *flags in steps
    ]
    rates = {"n_sweeps": n_sweeps, "alpha": step_size(rng), "gamma": discount(rng)}
    return {"Q": Q, "transitions": transitions, **rates}


def stored_steps(rng: RandomState) -> Cases:
    yield _stored(rng, [(0, 1, False, False), (1, 0, False, False), (0, 2, False, False)], 1)
    yield _stored(rng, [(1, 0, False, False), (0, 1, False, False), (1, 2, False, False)], 2)
    pairs = rng.randint(5, size=(rng.randint(15, 25), 2)).tolist()
    steps = [(s, s_next, False, False) for s, s_next in [*pairs, (1, 1)]]
    steps.insert(7, (2, 5, False, False))
    # This γ keeps the values under 100: large ones have a criterion of their own.
    yield _stored(rng, steps, rng.randint(2, 5)) | {"gamma": between(rng, 0.53, 0.59)}


def stored_repeats(rng: RandomState) -> Cases:
    """A small step leaves the table far from settled, so that every update shows."""
    case = _stored(rng, [(0, 1, False, False), (1, 0, False, False), (1, 2, False, False)], 1)
    yield case | {"transitions": case["transitions"] * 2}
    yield case | {"n_sweeps": rng.randint(110, 130), "alpha": 0.02}


def stored_plenty(rng: RandomState) -> Cases:
    pairs = rng.randint(5, size=(rng.randint(260, 300), 2)).tolist()
    steps = [(s, s_next, False, False) for s, s_next in pairs]
    yield _stored(rng, [*steps, (0, 5, False, False)], 1) | {"alpha": 0.05}


def stored_extremes(rng: RandomState) -> Cases:
    """Over a thousand sweeps, to values in the thousands. The step is too small to settle them."""
    case = _stored(rng, [(0, 1, False, False)], 1)
    for sign, n_sweeps in ((1, rng.randint(1020, 1050)), (-1, 50)):
        steps = [step._replace(r=sign * 200 * step.r) for step in case["transitions"]]
        yield case | {"transitions": steps, "n_sweeps": n_sweeps, "alpha": 0.002}


def stored_endings(rng: RandomState) -> Cases:
    for truncated in (True, False):
        case = _stored(rng, [(0, 2, True, False), (1, 2, True, truncated)], 1)
        case["Q"][-1] = table(rng, 1, 2) + 5
        yield case


def stored_truncations(rng: RandomState) -> Cases:
    yield _stored(rng, [(0, 1, False, True), (1, 2, False, False)], 1)
    yield _stored(rng, [(1, 0, False, True), (0, 1, False, True), (1, 2, False, False)], 1)
