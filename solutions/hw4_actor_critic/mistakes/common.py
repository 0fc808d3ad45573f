"""Mistakes that several questions share: a broadcast, a needless normalising, and a round cap."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from autograder.authoring import SLIP, Mistake
from autograder.cases.case import Trial
from autograder.cases.versions import REFERENCE
from bellmark import Array

BROADCAST = (
    "Every step is paired with every other. Has a column of shape (B, 1) broadcast against a row "
    "of shape (B,), into a (B, B) matrix? Print the shape of each operand."
)
_CLAMPED = "It is right on small numbers, and wrong on large ones. Is something clamped or clipped?"
_CUT_SHORT = (
    "It is right on short batches, and wrong on a long one. Does it stop after a fixed number of "
    "steps, or split the batch into minibatches?"
)
_NORMALISED = """
def normalised(x, correction):
    return (x - x.mean()) / (x.std(correction=correction) + 1e-8)
"""


def normalising(id: str, hint: str, text: str, keeps: float = SLIP) -> list[Mistake]:
    """Return the mistake of standardising `text`, with torch's spread and with NumPy's."""
    return [
        Mistake(
            id + suffix,
            hint,
            edits={text: f"normalised({text}, {correction})"},
            above=_NORMALISED,
            keeps=keeps,
        )
        for suffix, correction in (("", 1), ("-by-b", 0))
    ]


def clamping(text: str, parts: Sequence[str]) -> list[Mistake]:
    """Return the mistake of clamping `text`. The last stands for every other bound."""
    on_large_numbers = _fails_only(parts, lambda array: np.abs(array).max() > 100)
    return [
        *(
            Mistake(id, _CLAMPED, edits={text: f"({text}).clamp(-{cap}, {cap})"})
            for id, cap in (("clamps-values", 10), ("clamps-large-values", 100))
        ),
        Mistake(
            "clamps",
            _CLAMPED,
            edits={text: f"({text}).clamp(-200, 200)"},
            symptom=on_large_numbers,
        ),
    ]


def cutting_short(edits: dict[str, str], parts: Sequence[str]) -> Mistake:
    """Return the mistake of a cap on the number of steps. It stands for every such cap."""
    on_long_batches = _fails_only(parts, lambda array: len(array) > 64)
    return Mistake("caps-the-steps", _CUT_SHORT, edits=edits, symptom=on_long_batches)


def _fails_only(
    parts: Sequence[str], is_unusual: Callable[[Array], bool]
) -> Callable[[list[Trial]], bool]:
    """Return a test that `parts` are wrong only in cases that have an unusual array."""

    def symptom(trials: list[Trial]) -> bool:
        failed = [each for each in trials if each.case.question.kind.doubt(each, REFERENCE, parts)]
        return bool(failed) and all(
            "error" not in each.observation and any(map(is_unusual, _arrays(each.case.arguments)))
            for each in failed
        )

    return symptom


def _arrays(arguments: dict[str, Any]) -> Iterator[Array]:
    for value in arguments.values():
        if isinstance(value, dict):
            yield from _arrays(value)
        elif isinstance(value, np.ndarray):
            yield value
