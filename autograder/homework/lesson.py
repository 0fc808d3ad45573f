"""Expand a lesson into the cells of a notebook."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from autograder.cases.sources import Definition
from autograder.common.errors import InputError
from autograder.homework.framing import last_cells, set_up_cell
from autograder.homework.lesson_file import read_lesson
from autograder.homework.questions import Homework, Question
from bellmark.reading.notebooks import Cell

PLACEHOLDER = "*Write your answer here.*"
_DIRECTIVE = re.compile(r"# (question|written|given): *(\w+)")


class Piece(NamedTuple):
    """A cell, and what it is for."""

    cell: Cell
    role: str
    """One of "text", "code", "answer", "check", "written" and "saved", the last cell."""
    id: str = ""
    """The question that an answer, a check or a written answer belongs to."""
    tags: tuple[str, ...] = ()


def pieces(
    homework: Homework, answers: Mapping[str, str] | None = None, points: Mapping[str, float] = {}
) -> list[Piece]:
    """Return the notebook's cells.

    `answers` replaces the stubs, and `points` the declared points. Both are keyed by question id.
    """
    answers = answers or {}
    written = {question.id: question for question in homework.written}
    result = []
    for cell, tags in read_lesson(homework.folder / "lesson.md"):
        found = _DIRECTIVE.fullmatch(cell.source.strip()) if cell.kind == "code" else None
        if not found:
            result.append(Piece(cell, "code" if cell.kind == "code" else "text", tags=tags))
        elif found[1] == "question" and (question := homework.by_id.get(name := found[2])):
            source = answers.get(name, question.definition.stub).rstrip()
            worth = _points(question, points.get(name, question.points))
            result += [
                Piece(Cell("markdown", worth), "text"),
                Piece(Cell("code", source), "answer", name, tags),
                Piece(Cell("code", f"check({name})"), "check", name),
            ]
        elif found[1] == "written" and (name := found[2]) in written:
            worth = f"{_count(points.get(name, written[name].points))}, marked by the staff"
            if points.get(name, written[name].points) == written[name].points:
                result.append(Piece(Cell("markdown", f"*{worth}.*"), "text"))
            else:
                # A new line under the heading would be read as the student's answer.
                _add_to_heading(result, written[name].heading, f" ({worth})")
            answer = Cell("markdown", answers.get(name, PLACEHOLDER))
            result.append(Piece(answer, "written", name, tags))
        elif found[1] == "given" and (given := _given(homework, found[2])):
            result.append(Piece(Cell("code", given.source.rstrip()), "code", tags=tags))
        else:
            raise InputError(f"{homework.name}/lesson.md: nothing is declared for {found[0]!r}.")
    placed = [piece.id for piece in result if piece.role in ("answer", "written")]
    for name in [*homework.by_id, *written]:
        if placed.count(name) != 1:
            raise InputError(f"{homework.name}/lesson.md must place {name} exactly once.")
    first_code = next((at for at, piece in enumerate(result) if piece.role != "text"), 0)
    result.insert(first_code, Piece(set_up_cell(homework), "code", "set-up"))
    heading, last = last_cells(homework)
    return [*result, Piece(heading, "text", "saved"), Piece(last, "saved", tags=("otter_ignore",))]


def solutions(homework: Homework) -> dict[str, str]:
    """Return the reference's answer to each question, for `pieces`."""
    return {question.id: question.definition.source for question in homework.questions}


def _given(homework: Homework, name: str) -> Definition | None:
    needed = (d for question in homework.questions for d in question.definition.closure)
    return next((d for d in needed if d.name == name and name not in homework.by_id), None)


def _add_to_heading(cells: list[Piece], heading: str, text: str) -> None:
    words = r"\W+".join(re.findall(r"\w+", heading))
    line = re.compile(rf"^(?:#|\*\*).*{words}.*", re.MULTILINE | re.IGNORECASE)
    for at, piece in reversed(list(enumerate(cells))):
        if piece.role == "text" and (found := list(line.finditer(source := piece.cell.source))):
            end = found[-1].end()
            cells[at] = piece._replace(cell=Cell("markdown", source[:end] + text + source[end:]))
            return
    raise InputError(f"lesson.md has no heading {heading!r} above the place for its answer.")


def _count(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def _points(question: Question, points: float) -> str:
    if len(question.criteria) == 1:
        return f"*{_count(points)}.*"
    scale = points / question.points if question.points else 0.0
    lines = [f"- {each.title} ({round(each.points * scale, 4):g})" for each in question.criteria]
    return "\n".join([f"*{_count(points)}; the first item is needed for any:*\n", *lines])
