"""Read who sits a quiz, and what they answered."""

import re
import unicodedata
from pathlib import Path

from autograder.errors import InputError
from autograder.names import person_key
from autograder.quizzes.papers import LETTERS, Quiz
from autograder.quizzes.scoring import Response
from autograder.sheets import rosters
from autograder.sheets.tables import Row, Table, as_text, read_table, title_key

_ANSWER_TITLE = re.compile(r"(?:q|question|problem)?0*(\d+)")
_ANSWER = re.compile(rf"\(?([{LETTERS}])[.)]?")


def id_key(text: str) -> str:
    """Equal for ids that a spreadsheet may turn into one another, as it does 007 into 7."""
    return unicodedata.normalize("NFC", as_text(text)).casefold().lstrip("'0")


def read_roster(path: Path) -> dict[str, str]:
    """Return each student's name by id."""
    people = rosters.read_roster(path)
    lines: dict[str, int] = {}
    for person in people:
        if (line := lines.setdefault(id_key(person.id), person.line)) != person.line:
            raise InputError(
                f"{path}, lines {line} and {person.line}: both are {person.id!r}, apart from "
                "letter case and leading zeros. Give each student an id of their own."
            )
    return {person.id: "" if person.name == person.id else person.name for person in people}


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

    papers = {id_key(paper.id): paper for paper in quiz.papers}
    known_names = {person_key(paper.name) for paper in quiz.papers if paper.name}
    responses: dict[str, Response] = {}
    for row in table.rows:
        student, name = _who(table, row)
        if id_key(student) in responses:
            raise table.error(row, f"{student!r} has an earlier row too.")
        letters = [_letter(table, row, column) for _, column in numbered]
        if quiz.personal:
            if (paper := papers.get(id_key(student))) is None:
                raise table.error(row, f"no paper was made for {student!r}.")
            if _ANSWER.fullmatch(name.lower()) and name != paper.name:
                raise table.error(row, f"{name!r} stands under the name. Is a cell missing?")
            if person_key(name) != person_key(paper.name) and person_key(name) in known_names:
                raise table.error(row, f"{student!r} is {paper.name}, not {name}.")
            student, name = paper.id, paper.name
        else:
            number = re.sub(r"[.,]0+$", "", row.at(version))
            if (paper := papers.get(id_key(number))) is None and any(letters):
                raise table.error(row, f"version {number!r} is not one of 1 to {len(papers)}.")
        responses[id_key(student)] = Response(student, name, paper, letters)
    for key, paper in papers.items() if quiz.personal else ():
        responses.setdefault(key, Response(paper.id, paper.name, paper, [""] * n))
    return list(responses.values())


def _numbered(header: list[str]) -> list[tuple[int, int]]:
    """Return each answer column's problem number and position."""
    titles = (_ANSWER_TITLE.fullmatch(title_key(cell)) for cell in header)
    return [(int(title[1]), column) for column, title in enumerate(titles) if title]


def _who(table: Table, row: Row) -> tuple[str, str]:
    try:
        (person,) = rosters.people_in(table._replace(rows=[row]))
    except InputError as error:
        raise table.error(row, f"it needs a student's id or name. ({error})") from error
    return person.id, person.name


def _letter(table: Table, row: Row, column: int) -> str:
    cell = row.at(column)
    if found := _ANSWER.fullmatch(cell.lower()):
        return found[1]
    if cell in ("", "-"):
        return ""
    raise table.error(
        row, f"{table.header[column]} is {cell!r}. Write one of {', '.join(LETTERS)}, or nothing."
    )
