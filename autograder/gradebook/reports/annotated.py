"""A student's own notebook or script, with the feedback beside each answer."""

import contextlib
import importlib.util
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from autograder.common.results import Result
from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import DAYS_LATE, REVIEWED, TOTAL
from autograder.course.sheets.tables import points_text
from autograder.gradebook.grades.student_grade import StudentGrade
from autograder.gradebook.reports import wording
from autograder.gradebook.store.records import Outline

_MARKDOWN = re.compile(r"[\\`*\[\]<>$#|~&]|(?<![^\W_])_|_(?![^\W_])")


class Note(NamedTuple):
    title: str
    paragraphs: list[str]
    question: str = ""
    """The function that it is about."""
    landmarks: tuple[str, ...] = ()
    """For a written answer, its heading and its last line."""


def notes_for(s: StudentGrade, result: Result, outline: Outline, policy: Policy) -> list[Note]:
    """Return the summary, then a note for each question. `result` is cut to the hint level."""

    def from_staff(id: str) -> list[str]:
        if id not in s.marks or s.marks[id].dispute:
            return []
        mark = s.marks[id]
        items = [
            f"{'+' * (points > 0)}{points_text(points, 2)}: {text}" for text, points in mark.items
        ]
        return items + ([f"From the staff: {mark.comment}"] if mark.comment else [])

    def out_of(id: str, points: float | None, most: float) -> str:
        if id in s.held_questions or points is None:
            return "being checked" if id in s.held_questions else "not marked yet"
        return f"{points_text(points, 2)} / {points_text(most, 2)}"

    top = [outline.title, wording.held(s), s.remark]
    top += [f"{label}: {value}" for label, value in wording.breakdown(s, policy)]
    top += [*from_staff(DAYS_LATE), *from_staff(TOTAL), *from_staff(REVIEWED), *result.notes]
    notes = [Note(f"Feedback: {' '.join(wording.total(s, policy))}", list(filter(None, top)))]
    for q in result.questions:
        if q.id in s.marks or not s.is_unreadable:
            shown = q.criteria if q.status not in ("correct", "blank") and q.criteria[1:] else []
            verdicts = {True: "Met", False: "Not met", None: "Not judged"}
            lines = [f"{verdicts[each.passed]}: {each.title}" for each in shown]
            lines += [q.message] if q.message else []
            title = f"{q.id}: {out_of(q.id, q.score, q.max_score)}"
            notes.append(Note(title, lines + from_staff(q.id), q.id))
    for id, most in policy.written.items():
        if most and (id in s.marks or not s.is_unreadable):
            heading, last = outline.headings[id], result.written.get(id, "").rpartition("\n")[2]
            title = f"{heading}: {out_of(id, s.points(id), most)}"
            notes.append(Note(title, from_staff(id), landmarks=(heading, last[:200])))
    return notes


def annotated(data: bytes, suffix: str, notes: Sequence[Note]) -> bytes | None:
    """Return a file of the same kind, or None if that kind cannot hold feedback."""
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(data), dict) and isinstance(found.get("cells"), list):
            return _notebook(found, notes)
    if suffix == ".ipynb":  # it is damaged, so the feedback stands alone
        return _notebook({"cells": []}, notes)
    if suffix in (".py", ".txt", ".md"):
        try:
            return _script(importlib.util.decode_source(data), notes)
        except (SyntaxError, ValueError, LookupError):
            return _script("", notes)
    return None


def _notebook(notebook: dict[str, Any], notes: Sequence[Note]) -> bytes:
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, **notebook}
    cells = [cell for cell in notebook["cells"] if isinstance(cell, dict)]
    texts = [
        "".join(map(str, source)) if isinstance(source := cell.get("source"), list) else str(source)
        for cell in cells
    ]
    places = _placed(notes, texts, lambda at: cells[at].get("cell_type", "code") == "code")
    has_ids = isinstance(minor := notebook["nbformat_minor"], int) and minor >= 5

    def feedback(at: int) -> Iterator[dict[str, Any]]:
        if at in places:
            source = "\n\n".join(map(_markdown, places[at]))
            cell = {"cell_type": "markdown", "metadata": {"tags": ["feedback"]}, "source": source}
            yield cell | ({"id": f"feedback-{len(cells)}-{at + 1}"} if has_ids else {})

    notebook["cells"] = list(feedback(-1))
    for at, cell in enumerate(cells):
        notebook["cells"] += [cell, *feedback(at)]
    return json.dumps(notebook).encode()


def _script(text: str, notes: Sequence[Note]) -> bytes:
    """Comments go above a definition, where they cannot split it."""
    lines = text.split("\n")
    places = _placed(notes, lines, lambda at: True)
    written = [*map(_comment, places[-1])]
    for at, line in enumerate(lines):
        written += [*map(_comment, places.get(at, ())), line]
    return "\n".join(written).encode(errors="replace")


def _placed(
    notes: Sequence[Note], texts: Sequence[str], is_code: Callable[[int], bool]
) -> dict[int, list[Note]]:
    """Group the notes by the text that they belong beside. Those with no place go on top, at -1."""
    defined = {
        name: at
        for at, text in enumerate(texts)
        if is_code(at)
        for name in re.findall(r"(?m)^(?:def |class |(?=\w+ *=))(\w+)", text)
    }
    places: dict[int, list[Note]] = {}
    for note in notes:
        place = defined.get(note.question, -1)
        for landmark in filter(None, note.landmarks):
            later = range(max(place, 0), len(texts))
            place = next((at for at in later if landmark in texts[at]), place)
        places.setdefault(place, []).append(note)
    return places


def _markdown(note: Note) -> str:
    """A quotation, so that it stands apart from the student's own text."""

    def as_text(text: str) -> str:
        if "\n" not in text:
            return _MARKDOWN.sub(r"\\\g<0>", text)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}text\n{text}\n{fence}"

    whole = "\n\n".join([f"**{as_text(note.title)}**", *map(as_text, note.paragraphs)])
    return "\n".join(f"> {line}" for line in whole.splitlines())


def _comment(note: Note) -> str:
    lines = "\n".join([note.title, "", *note.paragraphs]).rstrip().splitlines()
    return "\n".join(["#", "#", *(f"# | {line}".rstrip() for line in lines)])
