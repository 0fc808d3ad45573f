"""The marks, comments and overrides that people enter. The grader only ever reads them."""

import contextlib
import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from autograder.common.errors import InputError
from autograder.common.names import id_key, person_key
from autograder.course.rules.policy import Policy
from autograder.course.sheets.tables import Row, Table, as_text, number, read_table, title_key

HEADER = ("id", "question", "points", "comment", "name", "out_of", "version")
TOTAL, DAYS_LATE, REVIEWED = "total", "days_late", "reviewed"
_SHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


class Mark(NamedTuple):
    points: float | None
    comment: str
    version: str
    """A digest of the written answer that the row was made for."""
    place: str
    is_outdated: bool = False
    """Whether the student has handed in another file since it was made."""
    items: tuple[tuple[str, float], ...] = ()
    """The text and the points of each rubric item that it has."""
    file: str = ""
    """The key of the file that the marker was shown, if that is known."""
    dispute: str = ""
    """Why it has no points, though some were given. The total is held until a person chooses."""

    @property
    def is_blank(self) -> bool:
        return self.points is None and not (self.comment or self.dispute)


def version_of(answer: str) -> str:
    return "v" + hashlib.sha256(answer.encode()).hexdigest()[:6]


def read_marks(paths: Iterable[Path], policy: Policy) -> list[tuple[str, str, Mark]]:
    """Return each row's id, question and mark."""
    worth = policy.points | policy.written
    most = round(policy.max_total + policy.max_extra, 4)
    maxima = {TOTAL: most, DAYS_LATE: math.inf, REVIEWED: 0.0, **worth}
    marks = []
    for path in paths:
        table = read_table(path, _is_header, "the columns id, question and points")
        columns = [table.column(title) for title in ("id", "question", "points", "version")]
        name, out_of = table.column("name"), table.column("outof")
        comment = table.column("comment", "comments", "reason")
        for row in table.rows:
            id, question, points, version = map(row.at, columns)
            if not (points or row.at(comment) or (id and question)):
                continue
            question = _question(table, row, question, maxima)
            if question == REVIEWED and question not in worth and (points or not row.at(comment)):
                raise table.error(row, f"a {REVIEWED} row needs a comment, and empty points.")
            # Ignore an override's out_of: the row is often copied from a written question's.
            marked_out_of = number(row.at(out_of)) if question in policy.written else None
            value = _points(table, row, points, maxima[question], marked_out_of)
            if row.at(comment) and row.at(name) and len(row.cells) <= (out_of or 0):
                raise table.error(row, "its comment runs on into the name. Put quotes around it.")
            if not id:
                raise table.error(row, "it has no id.")
            if table.delimiter == "," and points.isdigit() and row.at(comment).isdigit():
                raise table.error(row, f"write {points}.{row.at(comment)}, with a point.")
            if value is not None and question not in policy.written and not row.at(comment):
                raise table.error(row, f"an override of {question} needs its reason as a comment.")
            place = f"{path.name}, line {row.line}"
            marks.append((id, question, Mark(value, row.at(comment), version.lower(), place)))
    return marks


def _is_header(cells: list[str]) -> bool:
    return set(HEADER[:3]) <= set(map(title_key, cells))


def looks_like_marks(path: Path) -> bool:
    """Whether the file's name or header suggests a sheet of marks, even if its rows are bad."""
    # Office programs keep a lock file beside an open sheet.
    if path.name.startswith(("~$", ".")) or not path.is_file():
        return False
    if path.suffix.lower() not in _SHEETS or path.name.casefold().startswith("marks"):
        return path.name.casefold().startswith("marks")
    verdicts = []

    def is_header(cells: list[str]) -> bool:
        verdicts.append(_is_header(cells))
        return verdicts[-1]

    with contextlib.suppress(InputError, OSError):
        read_table(path, is_header, "marks")
    return any(verdicts) or "marks" in path.name.casefold()


def _question(table: Table, row: Row, text: str, known: Iterable[str]) -> str:
    found = [text] if text in known else [q for q in known if title_key(q) == title_key(text)]
    if len(found) != 1:
        raise table.error(row, f"{text!r} is not a question. Use one of: {', '.join(known)}.")
    return found[0]


def _points(
    table: Table, row: Row, text: str, maximum: float, out_of: float | None
) -> float | None:
    """A row keeps its share of the points if the course changes what the question is worth."""
    value = number(text)
    if text and value is None:
        raise table.error(row, f"{text!r} is not a number of points. Leave it empty if unmarked.")
    most = out_of or maximum
    if value is not None and value > most:
        advice = f" To mark it out of {maximum:g}, change its out_of." * (most != maximum)
        raise table.error(row, f"{text} is more than the maximum of {most:g}.{advice}")
    return value if value is None or most == maximum else round(value * maximum / most, 4)


def by_owner(
    marks: Iterable[tuple[str, str, Mark]], ids: Iterable[str]
) -> tuple[Mapping[str, dict[str, Mark]], list[str]]:
    """Return the marks by id and question, and a warning for each that belongs to nobody."""
    exact, unpadded = {}, defaultdict(set)
    for id in ids:
        exact[person_key(id)] = exact[person_key(as_text(id))] = id
        if id.isdigit():
            unpadded[id_key(id)].add(id)  # a row for 7 may mean 007, but not the reverse
    found: dict[str, dict[str, Mark]] = defaultdict(dict)
    warnings = []
    for written, question, mark in marks:
        owners = unpadded.get(written, set())
        if person_key(written) in exact:
            owners = {exact[person_key(written)]}
        if len(owners) != 1:
            problem = f"{mark.place}: no one student has the id {written}, so it was not counted."
            warnings += [] if mark.is_blank else [problem]
            continue
        own = found[min(owners)]
        earlier = own.setdefault(question, mark)
        if earlier is not mark and len(unpadded.get(written, ())) > 1:
            twins = " and ".join(sorted(unpadded[written]))
            raise InputError(f"{mark.place}: {twins} now look alike. Restore the leading zeros.")
        if earlier.is_blank:
            own[question] = mark
        elif not mark.is_blank and earlier[:2] != mark[:2]:
            raise InputError(
                f"{earlier.place} and {mark.place} differ on {written}'s {question}. Keep one of "
                "the rows, or drop a file of an earlier run with --without FILE."
            )
    return found, warnings
