"""Find each answer in a student's stored code, for the staff to read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from autograder.common.results import QuestionResult, Result
from autograder.gradebook.reports.excerpts import definition_in
from autograder.gradebook.store.records import Record

MAX_SAMPLE = 4000


class Part(NamedTuple):
    title: str
    code: str
    question: QuestionResult | None
    """The question whose answer it begins with."""


def _sources(record: Record) -> dict[int | str, str]:
    """Return the cells by their numbers, and then the modules by their paths."""
    return dict([*record.code, *record.modules.items()])


def _definition(record: Record, question: QuestionResult) -> tuple[int | str, re.Match[str]] | None:
    """Return the cell or module with the definition that was graded, and the definition."""
    cells = [(number, code) for number, code in record.code if question.cell in (number, None)]
    sources: list[tuple[int | str, str]] = [*record.modules.items(), *cells]
    found = [(at, each) for at, code in sources if (each := definition_in(question.id, code))]
    return found[-1] if found else None


def answer_to(record: Record, id: str) -> str:
    """Return the student's definition, without the docstring that everybody has."""
    found = _definition(record, next(q for q in record.result.questions if q.id == id))
    code = re.sub(r'\n +r?"""(?s:.*?)"""', "", found[1][0], count=1) if found else ""
    return code.strip()[:MAX_SAMPLE]


def listing(result: Result, record: Record) -> Iterator[Part]:
    """Yield all of the code, cut so that each question has one part for links to land on."""
    sources, unplaced = _sources(record), []
    starts: dict[int | str, dict[int, QuestionResult | None]] = {at: {0: None} for at in sources}
    for question in result.questions:
        if found := _definition(record, question):
            starts[found[0]][found[1].start()] = question
        else:
            unplaced.append(question)
    for at, code in sources.items():
        cuts = sorted(starts[at])
        if cuts[1:] and not re.search(r"(?m)^(def|class) ", code[: cuts[1]]) and not starts[at][0]:
            starts[at][0] = starts[at][cuts.pop(1)]  # imports and comments stay with their answer
        for start, end in zip(cuts, [*cuts[1:], len(code)], strict=True):
            title = f"Cell {at}" if isinstance(at, int) else at
            yield Part(title + ", continued" * bool(start), code[start:end], starts[at][start])
    for question in unplaced:
        if question.status not in ("correct", "unreadable"):
            yield Part("No definition to show", "", question)
