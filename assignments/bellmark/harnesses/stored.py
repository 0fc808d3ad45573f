"""Harnesses for functions of stored experience."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from bellmark.judging.compare import as_numbers
from bellmark.judging.plain import plain
from bellmark.judging.probe import Arguments, Function, Observation, call
from bellmark.types import Array, Transition

MAX_TRACED_STEPS = 7
EXTRA_FRAMES = 2500


def returns(fn: Function, arguments: Arguments) -> Observation:
    """Run a function of one episode's rewards. Parts: as for the default harness."""
    with _room_to_recurse():
        return call(fn, arguments)


def learn(fn: Function, arguments: Arguments) -> Observation:
    """Run a function of a table, `V` or `Q`, and of `episodes` or a list of `transitions`.

    Parts: "value", the table returned, with terminal states' entries set to 0 since those are
    not graded; "changed", which names the experience if it was altered. A short case also gets
    one part for each entry learned, in order, so that feedback points at the first wrong step.
    """
    name = "Q" if "Q" in arguments else "V"
    returned, steps, changed = _run(fn, arguments)
    table, shape = _table(returned, arguments[name].shape)
    table[np.array([step.s_next for step in steps if step.terminated], int)] = 0.0
    traced = _entries(name, table, steps) if len(steps) <= MAX_TRACED_STEPS else {}
    return traced | {"value": table.reshape(shape), "changed": changed}


def estimate(fn: Function, arguments: Arguments) -> Observation:
    """Run a function of `episodes` and `n_states` that returns a value for every state.

    Parts: "value", with 0 for the states from which no step was taken; "the unvisited states",
    what it gave for those; "the type of the result", since a dictionary's values are judged too;
    "changed", as for `learn`.
    """
    returned, steps, changed = _run(fn, arguments)
    states = range(arguments["n_states"])
    is_dictionary = isinstance(returned, dict)
    values = [returned.get(s, 0.0) for s in states] if is_dictionary else returned
    table, shape = _table(values, (len(states),))
    visited = np.isin(states, [step.s for step in steps])
    return {
        "value": np.where(visited, table, 0.0).reshape(shape),
        "the unvisited states": table[~visited],
        "the type of the result": "a dictionary" if is_dictionary else "an array",
        "changed": changed,
    }


@contextlib.contextmanager
def _room_to_recurse() -> Iterator[None]:
    """A right answer may recurse once for each step, and some episodes have over 1,000."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + EXTRA_FRAMES)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _run(fn: Function, arguments: Arguments) -> tuple[Any, list[Transition], list[str]]:
    name = "episodes" if "episodes" in arguments else "transitions"
    episodes = arguments[name] if name == "episodes" else [arguments[name]]
    original = [list(episode) for episode in episodes]
    with _room_to_recurse():
        returned = fn(*arguments.values())
    changed = [] if episodes == original else [name]
    return returned, [step for episode in original for step in episode], changed


def _table(returned: Any, shape: tuple[int, ...]) -> tuple[Array, tuple[int, ...]]:
    """Return the result in this shape, and its own shape, which may add dimensions of size 1."""
    table = as_numbers(returned := plain(returned))
    if table is None or [n for n in table.shape if n != 1] != [n for n in shape if n != 1]:
        found = repr(returned)[:40] if table is None else f"shape {table.shape}"
        raise TypeError(f"The function should return an array of shape {shape}, not {found}.")
    return table.reshape(shape), table.shape


def _entries(name: str, table: Array, steps: list[Transition]) -> Observation:
    entries = [(step.s, step.a)[: table.ndim] for step in steps]
    return {
        f"{name}{list(entry)}, last updated for step {t + 1}, {step},": float(table[entry])
        for t, (entry, step) in enumerate(zip(entries, steps, strict=True))
        if entry not in entries[t + 1 :]
    }
