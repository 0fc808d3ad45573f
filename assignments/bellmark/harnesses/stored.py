"""Harnesses for loops that learn a table from stored experience."""

import numpy as np

from bellmark.judging.compare import as_numbers
from bellmark.judging.plain import plain
from bellmark.judging.probe import Arguments, Function, Observation
from bellmark.types import Array, Transition

MAX_TRACED_STEPS = 7


def learn(fn: Function, arguments: Arguments) -> Observation:
    """Run a function of a table, `V` or `Q`, and of `episodes` or a list of `transitions`.

    Parts: "value", the table returned, with terminal states' entries set to 0 since those are
    not graded; "changed", which names the experience if it was altered. A short case also gets
    one part for each entry learned, in order, so that feedback points at the first wrong step.
    """
    name = "Q" if "Q" in arguments else "V"
    table, steps, changed = _run(fn, arguments, arguments[name].shape)
    table[np.array([step.s_next for step in steps if step.terminated], int)] = 0.0
    traced = _entries(name, table, steps) if len(steps) <= MAX_TRACED_STEPS else {}
    return traced | {"value": table, "changed": changed}


def estimate(fn: Function, arguments: Arguments) -> Observation:
    """Run a function of `episodes` and `n_states` that returns a value for every state.

    Parts: "value", with 0 for the states from which no step was taken; "the unvisited states",
    what it gave for those; "changed", as for `learn`.
    """
    table, steps, changed = _run(fn, arguments, (arguments["n_states"],))
    visited = np.isin(np.arange(len(table)), [step.s for step in steps])
    return {
        "value": np.where(visited, table, 0.0),
        "the unvisited states": table[~visited],
        "changed": changed,
    }


def _run(
    fn: Function, arguments: Arguments, shape: tuple[int, ...]
) -> tuple[Array, list[Transition], list[str]]:
    name = "episodes" if "episodes" in arguments else "transitions"
    episodes = arguments[name] if name == "episodes" else [arguments[name]]
    original = [list(episode) for episode in episodes]
    returned = plain(fn(*arguments.values()))
    table = as_numbers(returned)
    if table is None or table.shape != shape:
        found = repr(returned)[:40] if table is None else f"shape {table.shape}"
        raise TypeError(f"The function should return an array of shape {shape}, not {found}.")
    changed = [] if episodes == original else [name]
    return table, [step for episode in original for step in episode], changed


def _entries(name: str, table: Array, steps: list[Transition]) -> Observation:
    entries = [(step.s, step.a)[: table.ndim] for step in steps]
    return {
        f"{name}{list(entry)}, last updated for step {t + 1}, {step},": float(table[entry])
        for t, (entry, step) in enumerate(zip(entries, steps, strict=True))
        if entry not in entries[t + 1 :]
    }
