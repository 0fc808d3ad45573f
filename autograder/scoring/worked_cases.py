"""Keep the names and values of the reference's variables on a small public case, but no code."""

import ast
import numbers
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.cases.case import Case
from bellmark.judging.diagnosis import call_of
from bellmark.judging.probe import Call
from bellmark.judging.tracing import Note, trace
from bellmark.judging.working import RESULT
from bellmark.types import Array

MAX_QUANTITIES = 30
MAX_ENTRIES = 12
DIGITS = 6

_RETURNED = ""
"""The scope in which a helper's name stands for what it last returned."""


def working_of(case: Case, published: dict[str, Any]) -> list[Any]:
    """Return the fields of each `Quantity`, or nothing if they depend on chance."""
    if any(len(outcomes) > 1 for outcomes in published["right"]):
        return []
    first, *others = (_working(case, call_of(published, seed)) for seed in range(2))
    return first if all(other == first for other in others) else []


def _working(case: Case, call: Call) -> list[Any]:
    question = case.question
    fn = question.function(question.right_versions[0])
    with np.errstate(all="ignore"):
        notes, whole = trace(fn, call, question.definition.standalone)
    given = list(_arrays_in(case.arguments))
    rows: list[Any] = []
    # For each function and each name in it, the latest quantities that the name stands for.
    scopes: dict[str, dict[str, set[int]]] = defaultdict(dict)
    tables: set[str] = set()  # the names that are being filled entry by entry
    for note in notes:
        if note.site.role == "expression":
            continue
        variable, label = _names(note, question.id)
        known = scopes[_RETURNED] | scopes[note.site.function]
        used: set[int] = set().union(*(known.get(name, ()) for name in _read(note, tables)))
        behind = scopes[_RETURNED if note.site.role == "returned" else note.site.function]
        is_entry = note.site.role == "assigned" and isinstance(note.site.node, ast.Subscript)
        kept = behind.get(variable, set()) if is_entry else set()
        (tables.add if is_entry else tables.discard)(variable)
        behind[variable] = kept | used
        if note.value is None or not label or not _is_worth_showing(note, note.value, given):
            continue
        value = np.vectorize(lambda x: float(f"{x:.{DIGITS}g}") + 0.0)(note.value).tolist()
        at = next((i for i in sorted(used) if rows[i][1] == value), len(rows))
        if at == len(rows):
            rows.append([label, value, sorted(used)])
        elif at == len(rows) - 1 and note.site.function == question.id and label != RESULT:
            rows[at][0] = label  # it was only passed on, and this is its more familiar name
        behind[variable] = kept | {at}
    has_steps = any(label != RESULT for label, _, _ in rows)
    return rows if whole and has_steps and len(rows) <= MAX_QUANTITIES else []


def _read(note: Note, tables: set[str]) -> list[str]:
    """Return the names that the value is made from. One entry of a table is not made from all."""
    nodes = list(ast.walk(note.site.source))
    indexed = [node.value for node in nodes if isinstance(node, ast.Subscript)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    return [name.id for name in names if not (name in indexed and name.id in tables)]


def _names(note: Note, question: str) -> tuple[str, str]:
    """Return the name by which later code reads the value, and the name to show, if any."""
    node, function = note.site.node, note.site.function
    if note.site.role == "returned":
        label = RESULT if function == question else function
        return function, "" if isinstance(node, ast.Name) and label == RESULT else label
    if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name):
        entry = note.entry if isinstance(note.entry, tuple) else (note.entry,)
        is_plain = all(isinstance(index, numbers.Integral) for index in entry)
        return node.value.id, f"{node.value.id}{[int(i) for i in entry]}" if is_plain else ""
    name = getattr(node, "id", "")
    return name, "" if name.startswith("_") else name


def _is_worth_showing(note: Note, value: Array, given: list[Array]) -> bool:
    """Leave out large arrays, starting values and copies of the arguments."""
    is_start = isinstance(note.site.source, ast.Constant) or (value.ndim and not value.any())
    is_copy = any(np.array_equal(value, array) for array in given)
    is_small = value.size <= MAX_ENTRIES and bool(np.isfinite(value).all())
    return is_small and not (is_start or is_copy)


def _arrays_in(value: Any) -> Iterator[Array]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _arrays_in(item)
