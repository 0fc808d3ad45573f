"""Turn a question into its public cases: data that holds outcomes and hints, but no code."""

import json
from functools import cache
from typing import Any

from autograder.cases.case import Case
from autograder.cases.versions import Version
from autograder.common.seeds import PUBLIC_SEED
from autograder.homework.case_sets import CaseSet
from autograder.homework.lesson import pieces
from autograder.homework.questions import Homework, Question
from autograder.kinds.value import Answer
from autograder.scoring.scorer import quietly
from autograder.scoring.stored_tables import store_table, stored_table, table_key
from autograder.scoring.table import build_table
from autograder.scoring.worked_cases import working_of
from bellmark.judging.plain import dumps, loads, readable

DIGITS = 8
"""Far finer than any tolerance, and coarse enough to hide most rounding between machines."""

_published: dict[Question, dict[str, Any]] = {}


def publish(question: Question) -> dict[str, Any]:
    """Return what `bellmark.judging.public` needs to judge the question and to name mistakes."""
    if question not in _published:
        cases, published = _work_out(question)
        if "form" not in published:
            published = published | {"table": _table(question, cases, published["cases"])}
        _published[question] = published
    return _published[question]


def publish_without_hints(question: Question) -> dict[str, Any]:
    """Return enough to show where an answer goes wrong."""
    published = _published.get(question) or _work_out(question)[1]
    return {key: value for key, value in published.items() if key != "table"}


def _table(question: Question, cases: list[Case], published: list[Any]) -> dict[str, Any]:
    """A table takes seconds to make, so it is kept."""
    key = table_key(question, published)
    if (table := stored_table(question.id, key, published)) is None:
        with quietly():
            table = build_table(question, cases, published) | {"key": key}
        table = loads(dumps(readable(table)))
        store_table(table, published)
    return table


def use_published(homework: Homework, text: str) -> None:
    """Take the public cases from a build, since working them out again takes seconds."""
    for name, published in loads(text)["questions"].items():
        _published[homework.by_id[name]] = published


@cache
def _work_out(question: Question) -> tuple[list[Case], dict[str, Any]]:
    case_set = CaseSet(question, PUBLIC_SEED)
    criteria: dict[Case, dict[str, Any]] = {}
    for criterion in question.criteria:
        parts = list(question.kind.public_parts(criterion.parts))
        for generator in case_set.generators(criterion):
            for case in case_set.cases(generator):
                criteria.setdefault(case, {})[criterion.title] = parts

    if isinstance(question.kind, Answer):
        case = next(iter(criteria))
        return [case], {"cases": [_inputs(case)], "form": question.kind.form(case)}

    cases = []
    for case, titles in criteria.items():
        right = [_outcomes(case, version) for version in question.right_versions]
        expected = {
            "criteria": titles,
            "tolerance": list(case.tolerance),
            "right": [loads(outcomes) for outcomes in dict.fromkeys(right)],
        }
        cases.append(_inputs(case) | expected)
    return list(criteria), {"cases": cases, "working": list(map(working_of, criteria, cases))}


def _inputs(case: Case) -> dict[str, Any]:
    call = case.question.kind.public_call(case)
    return {"harness": call.harness, "options": call.options, "arguments": case.arguments}


def _outcomes(case: Case, version: Version) -> str:
    with quietly():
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
    written = compact([(each.id, each.heading, each.points) for each in homework.written])
    cells = ",\n".join(compact(piece.cell) for piece in pieces(homework))
    questions = ",\n".join(lines)
    return f'{{"questions":{{\n{questions}\n}},"written":{written},"cells":[\n{cells}\n]}}\n'
