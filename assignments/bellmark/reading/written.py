"""Find written answers by their headings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from bellmark.reading.notebooks import Cell

MAX_CHARACTERS = 20_000
_OTTER_CALLS = ("grader.check(", "grader.export(")


@dataclass(frozen=True)
class Written:
    """A question that is answered in prose, under its heading, and marked by a person."""

    id: str
    heading: str
    points: float


def written_answers(
    cells: Sequence[Cell], questions: Sequence[Written], handed_out: Sequence[Cell]
) -> dict[str, str]:
    """Return the student's own lines between each heading and the lesson's next one."""
    given, headings = _lines_and_headings(tuple(handed_out))
    ids = {_words(question.heading): question.id for question in questions}
    answers: dict[str, list[str]] = {question.id: [] for question in questions}
    current = None
    for cell in cells:
        for line in cell.source.splitlines():
            if line.lstrip("\"' ").startswith("#") and (words := _words(line)) in headings:
                current = ids.get(words)
            elif line.startswith(_OTTER_CALLS):
                continue
            elif current and line.strip().strip('"') not in given:
                answers[current].append(line)
        if current:
            answers[current].append("")
    return {
        name: re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip('"\n ')[:MAX_CHARACTERS]
        for name, lines in answers.items()
    }


@lru_cache(maxsize=4)
def _lines_and_headings(cells: tuple[Cell, ...]) -> tuple[set[str], set[str]]:
    lines = [(cell.kind, line) for cell in cells for line in cell.source.splitlines()]
    headings = {_words(line) for kind, line in lines if kind == "markdown" and line[:1] == "#"}
    return {line.strip() for _, line in lines} - {""}, headings


def _words(line: str) -> str:
    return " ".join(re.findall(r"\w+", line.casefold()))
