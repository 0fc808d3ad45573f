"""Find written answers by their headings."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from bellmark.reading.notebooks import Cell, Work
from bellmark.reading.prose import Line, lines_of

MAX_CHARACTERS = 20_000_000
"""Of one answer, with its pictures."""
PICTURE = re.compile(
    r"(?:!\[[^\]\n]{0,500}\]\(|<img\b[^<>]{0,500}?src=[\"'])"
    r"(?P<address>data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]+)(?:[^)>\n]{0,500}[)>])"
)
"""A picture in a written answer. Attached ones are given in this form too."""
_HEADING = re.compile(r"\s*(#|\*\*|<h\d)")
_PASSAGE_WORDS = 15
_TELLING_WORDS = 6
"""A shorter line of the lesson, such as `$$`, could be the student's own as well."""


@dataclass(frozen=True)
class Written:
    """A question that is answered in prose, under its heading, and marked by a person."""

    id: str
    heading: str
    points: float


class _Lesson(NamedTuple):
    """The notebook as it was handed out."""

    headings: set[str]
    """Each in the form that `_words` gives."""
    lines: set[str]
    openings: list[set[str]]
    """The words of each cell's first line, if there are enough to know it by."""
    asking: dict[str, list[str]]
    """By id, the lines between a written question's heading and the next heading."""


def written_answers(
    cells: Sequence[Cell],
    questions: Sequence[Written],
    handed_out: Sequence[Cell],
    pictures: Mapping[int, list[str]] = {},
) -> dict[str, str]:
    """Return what the student wrote between each question and the lesson's next part."""
    lesson = _lesson(tuple(handed_out), tuple(questions))
    lines = lines_of(Work(cells, pictures=pictures))
    ends = _lessons_headings(lines, lesson)
    answers: dict[str, list[Line]] = {question.id: [] for question in questions}
    current, asking, was_asking = None, Counter[str](), False
    for at, line in enumerate(lines):
        text = _without_points(line.text)
        if line.is_prose and (question := headed_by(text, questions)):
            current, asking, was_asking = question.id, Counter(lesson.asking[question.id]), True
        elif not current:
            continue
        elif at in ends or _opens_a_later_cell(lines, at, lesson, current):
            current = None
        elif asking[text] and (was_asking or len(text.split()) > 2):
            asking[text] -= 1
            was_asking = True
        else:
            answers[current].append(line)
            was_asking = was_asking and not text
    return {id: _joined(own) for id, own in answers.items()}


def stray_passage(
    cells: Sequence[Cell], question: Written, handed_out: Sequence[Cell], answers: Iterable[str]
) -> int | None:
    """Return the number of a text cell that is in no answer, and that could be this question's."""
    known = {_without_points(line) for cell in handed_out for line in cell.source.split("\n")}
    known |= {line.strip() for answer in answers for line in answer.split("\n")}
    heading = _telling_words(question.heading)
    for number, (kind, source) in enumerate(cells, start=1):
        lines = source.split("\n") if kind != "code" else []
        own = [line for line in lines if _without_points(line) not in known]
        text = " ".join(line for line in own if not headed_by(line, [question]))
        is_about_it = len(heading & _telling_words(text)) >= 4
        if is_about_it or len(text[:2000].split()) >= _PASSAGE_WORDS or PICTURE.search(text):
            return number
    return None


def without_heading(cells: Sequence[Cell], questions: Sequence[Written]) -> list[Written]:
    """Return the questions whose heading is gone from a notebook that does have text."""
    texts = [cell.source for cell in cells if cell.kind != "code"]
    found = {headed_by(line, questions) for text in texts for line in text.splitlines()}
    return [question for question in questions if texts and question not in found]


def _lessons_headings(lines: list[Line], lesson: _Lesson) -> set[int]:
    """Return where the lesson's headings stand. A student may use the same words for their own.

    The lesson's is one that the lesson's text follows. Failing that, it is the last that opens a
    cell, unless it is only bold text.
    """
    followed: dict[str, list[int]] = {}
    last: dict[str, int] = {}
    for at, line in enumerate(lines):
        if line.is_prose and _HEADING.match(line.text) and _words(line.text) in lesson.headings:
            following = _next_text(lines, at)
            if following in lesson.lines and re.search(r"\w\W+\w", following):
                followed.setdefault(_words(line.text), []).append(at)
            elif line.opens_cell and not line.text.lstrip().startswith("**"):
                last[_words(line.text)] = at
    alone = {at for words, at in last.items() if words not in followed}
    return alone.union(*followed.values())


def _opens_a_later_cell(lines: list[Line], at: int, lesson: _Lesson, current: str) -> bool:
    """Know another part of the lesson by its text, in case its heading was changed or deleted."""
    if not lines[at].opens_cell:
        return False
    text = lines[at].text.strip()
    is_heading = _HEADING.match(text) or text == "```python"
    opening = _without_points(_next_text(lines, at) if is_heading else text)
    if opening in lesson.asking[current] or not lesson.lines:
        return False
    return opening.startswith("*N point") or _is_like_any(opening, lesson.openings)


def _is_like_any(line: str, known: list[set[str]]) -> bool:
    words = _telling_words(line)
    return any(len(words & each) >= 0.75 * len(words | each) for each in known)


def _telling_words(line: str) -> set[str]:
    """A definition is known by its name, since its parameters may have been changed."""
    defined = re.match(r"(?:def|class) \w+", line)
    return {defined[0]} if defined else set(_words(line).split())


def _next_text(lines: list[Line], at: int) -> str:
    return next(filter(None, (line.text.strip() for line in lines[at + 1 : at + 9])), "")


def _joined(lines: list[Line]) -> str:
    """Code counts only beside prose. Alone, it is a scratch cell."""
    if not any(line.is_prose and line.text.strip() for line in lines):
        return ""
    text = "\n".join(line.text for line in lines)
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n ")


def headed_by(line: str, questions: Sequence[Written]) -> Written | None:
    """A student may have added to the heading."""
    if not _HEADING.match(line):
        whole = (each for each in questions if len(line) < len(each.heading) + 5)
        return next((each for each in whole if _words(line) == _words(each.heading)), None)
    fits = [each for each in questions if f" {_words(each.heading)} " in f" {_words(line)} "]
    return max(fits, key=lambda each: len(each.heading), default=None)


@lru_cache(maxsize=4)
def _lesson(cells: tuple[Cell, ...], questions: tuple[Written, ...]) -> _Lesson:
    lesson = _Lesson(set(), set(), [], {question.id: [] for question in questions})
    current = None
    for kind, source in cells:
        lines = [line.strip() for line in source.splitlines() if line.strip()]
        lesson.lines.update(map(_without_points, lines))
        for line in lines:
            if kind == "markdown" and line[0] == "#":
                lesson.headings.add(_words(line))
                current = headed_by(line, questions)
            elif current:
                lesson.asking[current.id].append(_without_points(line))
        body = [line for line in lines if kind == "code" or line[0] != "#"]
        for line in body[:1]:
            if len(line.split()) >= _TELLING_WORDS or line.startswith(("def ", "class ")):
                lesson.openings.append(_telling_words(line))
    return lesson


def _without_points(line: str) -> str:
    """A course may hand the notebook out with points of its own."""
    line = re.sub(r"^(- .{,200}) \([\d.]+\)$", r"\1", line.strip())
    return re.sub(r"^\*[\d.]+ points?(?=[.,;])", "*N points", line)


def _words(line: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub(r"</?h\d>", "", line[:500]).casefold()))
