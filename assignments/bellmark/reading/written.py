"""Find written answers by their headings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from bellmark.reading.notebooks import Cell

MAX_CHARACTERS = 20_000
PICTURE = re.compile(
    r"(?:!\[[^\]\n]{0,500}\]\(|<img\b[^<>]{0,500}?src=[\"'])"
    r"(?P<address>data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]+)(?:[^)>\n]{0,500}[)>])"
)
"""A picture in a written answer. Attached ones are given in this form too."""
_NOT_PROSE = ("grader.check(", "grader.export(", "# In[", "# %%")
_HEADING = re.compile(r"""["' ]*(#|\*\*)""")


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
    answers: dict[str, list[str]] = {question.id: [] for question in questions}
    current = None
    for cell in cells:
        for line in cell.source.splitlines():
            if _HEADING.match(line) and (
                (question := _headed_by(line, questions)) or _words(line) in headings
            ):
                current = question and question.id
            elif line.startswith(_NOT_PROSE):
                continue
            elif current:
                # Most exports to a script turn prose into comments.
                text = line.removeprefix("#").removeprefix(" ") if cell.kind == "code" else line
                answers[current] += [text] * given.isdisjoint(map(_bare, (line, text)))
        if current:
            answers[current].append("")
    return {
        name: re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip('"\n ')[:MAX_CHARACTERS]
        for name, lines in answers.items()
    }


def without_heading(cells: Sequence[Cell], questions: Sequence[Written]) -> list[Written]:
    """Return the questions whose heading is gone from a notebook that does have text."""
    texts = [cell.source for cell in cells if cell.kind != "code"]
    lines = (line for text in texts for line in text.splitlines() if _HEADING.match(line))
    found = {_headed_by(line, questions) for line in lines}
    return [question for question in questions if texts and question not in found]


def _headed_by(line: str, questions: Sequence[Written]) -> Written | None:
    """A student may have added to the heading."""
    fits = [each for each in questions if f" {_words(each.heading)} " in f" {_words(line)} "]
    return max(fits, key=lambda each: len(each.heading), default=None)


@lru_cache(maxsize=4)
def _lines_and_headings(cells: tuple[Cell, ...]) -> tuple[set[str], set[str]]:
    lines = [(cell.kind, line) for cell in cells for line in cell.source.splitlines()]
    headings = {_words(line) for kind, line in lines if kind == "markdown" and line[:1] == "#"}
    return {line.strip() for _, line in lines} - {""}, headings


def _bare(line: str) -> str:
    return line.strip().strip('"')


@lru_cache(maxsize=1024)
def _words(line: str) -> str:
    return " ".join(re.findall(r"\w+", line.casefold()))
