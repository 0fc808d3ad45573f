"""Give a wrong answer a lead: its smallest failing public case, worked through."""

import contextlib
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from bellmark.judging.diagnosis import Run
from bellmark.judging.explain import explain, explain_inputs
from bellmark.judging.probe import Observation
from bellmark.judging.showing import show
from bellmark.judging.working import comparison, quantities, worked_through

Failure: TypeAlias = tuple[dict[str, Any], Observation, str, list[str]]
"""A case, what the answer did on it, and a criterion that it missed, with that one's parts."""

MAX_CHARACTERS = 2500
PASSED_CASES = 2
"""How many cases that pass are used to tell which of the answer's values stands for which."""


def lead(
    name: str, question: dict[str, Any], failures: Sequence[Failure], run: Run
) -> tuple[int, str]:
    """Return the position of the smallest failing case, and what to say about it."""
    cases, worked = question["cases"], _worked_cases(question)
    position = {id(case): i for i, case in enumerate(cases)}

    def order(failure: Failure) -> tuple[bool, bool, int]:
        """A wrong result comes before a changed argument, and a worked case before any other."""
        case, _, _, parts = failure
        return parts == ["changed"], position[id(case)] not in worked, _size(case["arguments"])

    case, seen, _, parts = min(failures, key=order)
    at, text = position[id(case)], explain(name, case, seen, parts)
    if at not in worked or "error" in seen or parts == ["changed"]:
        return at, text
    failed = {position[id(failure[0])] for failure in failures}
    passed = [each for i, each in worked.items() if i not in failed]
    working = worked_through(quantities(worked[at]))
    with contextlib.suppress(Exception):  # the answer may crash or run out of time
        (compared,) = run([comparison(worked[at], passed[:PASSED_CASES])])
        if isinstance(compared.get("text"), str):
            working = compared["text"][:MAX_CHARACTERS]
    return at, f"{text}\n{working}".rstrip()


def lead_from_public_data(name: str, question: dict[str, Any], at: int) -> str:
    """Work a case through with nothing that came from the answer."""
    case = question["cases"][at]
    (outcome, _), *others = case["right"][0]
    results = [
        f"The expected {part.removesuffix('.value').replace('value', 'result')} is {show(value)}."
        for part, value in outcome.items()
        if part.rpartition(".")[2] == "value" and value is not None and not others
    ]
    working = worked_through(quantities(_worked_cases(question).get(at, {})))
    return "\n".join(filter(None, [explain_inputs(name, case), *results, working]))


def _worked_cases(question: dict[str, Any]) -> dict[int, dict[str, Any]]:
    pairs = zip(question["cases"], question.get("working", ()), strict=False)
    return {i: case | {"working": rows} for i, (case, rows) in enumerate(pairs) if rows}


def _size(value: Any) -> int:
    """Count the numbers that a reader would have to follow."""
    if isinstance(value, dict | list | tuple):
        return sum(map(_size, value.values() if isinstance(value, dict) else value))
    return int(np.size(value))
