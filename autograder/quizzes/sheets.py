"""Read who sits a quiz, and what they answered."""

import re
from pathlib import Path
from statistics import median_high

from autograder.common.errors import InputError
from autograder.common.names import id_key
from autograder.course.downloads.matching import Person
from autograder.course.sheets import rosters
from autograder.course.sheets.tables import Row, Table, read_table, title_key
from autograder.quizzes.owners import Owners
from autograder.quizzes.papers import LETTERS, Paper, Quiz
from autograder.quizzes.scoring import Response

_ANSWER_TITLE = re.compile(r"(?:q|question|problem)?0*(\d+)")
_ANSWER = re.compile(rf"\(?([{LETTERS}])[.)]?")


def read_roster(path: Path) -> list[Person]:
    people = rosters.read_roster(path)
    lines: dict[str, int] = {}
    for person in people:
        if (line := lines.setdefault(id_key(person.id), person.line)) != person.line:
            raise InputError(
                f"{path}, lines {line} and {person.line}: both are {person.id!r}, apart from "
                "letter case and leading zeros. Give each student an id of their own."
            )
    return people


def blank_sheet(quiz: Quiz) -> list[list[str]]:
    questions = [f"q{number}" for number in range(1, len(quiz.problems) + 1)]
    if not quiz.personal:
        return [["id", "name", "version", *questions]]
    rows = [[paper.id, paper.name, *[""] * len(questions)] for paper in quiz.papers]
    return [["id", "name", *questions], *rows]


def read_responses(path: Path, quiz: Quiz) -> list[Response]:
    """Return each row's response, and an empty one for each student on the roster who has none."""
    table = read_table(path, lambda cells: 1 in dict(_numbered(cells)), "a column q1")
    numbered, n = sorted(_numbered(table.header)), len(quiz.problems)
    if [number for number, _ in numbered] != list(range(1, n + 1)):
        found = ", ".join(table.header[column] for _, column in numbered)
        raise InputError(f"{path} has the columns {found}, but this quiz needs q1 to q{n}.")
    version = table.column("version")
    if version is None and not quiz.personal:
        raise InputError(f"{path} needs a column 'version', to say which paper each student had.")

    papers, owners = {id_key(paper.id): paper for paper in quiz.papers}, Owners(quiz.papers)
    rows = list(rosters.student_rows(table))
    full = _full_length(table, [row for row, _ in rows], max(at for _, at in numbered) + 1)
    responses: dict[str, Response] = {}
    for row, person in rows:
        student, name = person.id, person.name
        if not student:
            raise table.error(row, "it needs a student's id or name.")
        letters = [_letter(table, row, column) for _, column in numbered]
        paper: Paper | None
        if quiz.personal:
            try:
                paper = owners.of_response(person)
            except InputError as error:
                raise table.error(row, str(error)) from error
            student, name = paper.id, paper.name
        else:
            number = re.sub(r"[.,]0+$", "", row.at(version))
            if (paper := papers.get(id_key(number))) is None and any(letters):
                raise table.error(row, f"version {number!r} is not one of 1 to {len(papers)}.")
        if len(row.cells) < full and any(letters):
            raise table.error(
                row, "it is shorter than other rows. Is a cell missing? Write - for a blank."
            )
        if id_key(student) in responses:
            raise table.error(row, f"{person.id!r} has an earlier row too.")
        responses[id_key(student)] = Response(student, name, paper, letters)
    for key, paper in papers.items() if quiz.personal else ():
        responses.setdefault(key, Response(paper.id, paper.name, paper, [""] * n))
    return list(responses.values())


def _full_length(table: Table, rows: list[Row], to_last_answer: int) -> int:
    """Return how many cells a row must have. In a shorter one, answers may have moved left."""
    n_titles = max(n for n, title in enumerate(table.header, start=1) if title.strip())
    lengths = [min(len(row.cells), n_titles) for row in rows] or [0]
    return max(median_high(lengths), to_last_answer) if max(lengths) >= to_last_answer else 0


def _numbered(header: list[str]) -> list[tuple[int, int]]:
    """Return each answer column's problem number and position."""
    titles = (_ANSWER_TITLE.fullmatch(title_key(cell)) for cell in header)
    return [(int(title[1]), column) for column, title in enumerate(titles) if title]


def _letter(table: Table, row: Row, column: int) -> str:
    cell = row.at(column)
    if found := _ANSWER.fullmatch(cell.lower()):
        return found[1]
    if cell in ("", "-"):
        return ""
    raise table.error(
        row, f"{table.header[column]} is {cell!r}. Write one of {', '.join(LETTERS)}, or nothing."
    )
