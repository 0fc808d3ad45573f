"""Turn a question into its public cases: data that holds outcomes and hints, but no code."""

import dataclasses
import json
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from autograder.cases.case import Case
from autograder.cases.versions import Mistake, Version
from autograder.common.seeds import PUBLIC_SEED
from autograder.homework.case_sets import CaseSet
from autograder.homework.lesson import pieces
from autograder.homework.questions import Homework, Question
from autograder.kinds.value import Answer
from bellmark.judging.plain import dumps, loads, readable

DIGITS = 8
"""Far finer than any tolerance, and coarse enough to hide most rounding between machines."""

_published: dict[Question, dict[str, Any]] = {}


def publish(question: Question) -> dict[str, Any]:
    """Return what `bellmark.judging.public` needs to judge the question."""
    if question not in _published:
        _published[question] = _work_out(question, question.mistakes)
    return _published[question]


@cache
def publish_without_hints(question: Question) -> dict[str, Any]:
    """Return enough to show where an answer goes wrong. The mistakes take most of the time."""
    return _published.get(question) or _work_out(question, ())


def use_published(homework: Homework, text: str) -> None:
    """Take the public cases from a build, since working them out again takes seconds."""
    for name, published in loads(text)["questions"].items():
        _published[homework.by_id[name]] = published


def _work_out(question: Question, mistakes: Sequence[Mistake]) -> dict[str, Any]:
    case_set = CaseSet(question, PUBLIC_SEED)
    criteria: dict[Case, dict[str, Any]] = {}
    for criterion in question.criteria:
        parts = list(question.kind.public_parts(criterion.parts))
        for generator in case_set.generators(criterion):
            for case in case_set.cases(generator):
                criteria.setdefault(case, {})[criterion.title] = parts

    if isinstance(question.kind, Answer):
        case = next(iter(criteria))
        return {"cases": [_inputs(case)], "form": question.kind.form(case)}

    cases = []
    for case, titles in criteria.items():
        right = [_outcomes(case, version) for version in question.right_versions]
        wrong = {m.id: _outcomes(case, m) for m in mistakes if not m.symptom}
        expected = {
            "criteria": titles,
            "tolerance": list(case.tolerance),
            "right": [loads(outcomes) for outcomes in dict.fromkeys(right)],
            "mistakes": {name: loads(text) for name, text in wrong.items() if text != right[0]},
        }
        cases.append(_inputs(case) | expected)
    shown = {name for case in cases for name in case["mistakes"]}
    return {"cases": cases, "hints": {m.id: m.hint for m in mistakes if m.id in shown}}


def _inputs(case: Case) -> dict[str, Any]:
    call = case.question.kind.public_call(case)
    return {"harness": call.harness, "options": call.options, "arguments": case.arguments}


def _outcomes(case: Case, version: Version) -> str:
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        outcomes = case.question.kind.outcomes(case, version)
    # An error's message could quote the code that raised it.
    without_text = [
        [{"error": {"type": seen["error"]["type"]}} if "error" in seen else seen, p]
        for seen, p in outcomes
    ]
    return dumps(readable(without_text, DIGITS))


def public_cases_text(homework: Homework) -> str:
    """One line for each question, so that a change shows where it is.

    The cells as handed out come too: the reader of a saved notebook tells experiments by them.
    """
    compact = json.JSONEncoder(separators=(",", ":")).encode
    lines = [f"{compact(q.id)}:{compact(readable(publish(q)))}" for q in homework.questions]
    written = compact([dataclasses.astuple(question) for question in homework.written])
    cells = ",\n".join(compact(piece.cell) for piece in pieces(homework))
    questions = ",\n".join(lines)
    return f'{{"questions":{{\n{questions}\n}},"written":{written},"cells":[\n{cells}\n]}}\n'
