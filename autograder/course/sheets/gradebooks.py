"""Fill in one column of a gradebook from Canvas, Moodle, Blackboard or Brightspace."""

import csv
import io
import re
from collections.abc import Container, Mapping
from pathlib import Path
from typing import NamedTuple

from autograder.common.errors import InputError
from autograder.course.sheets.deadlines import moodle_pair
from autograder.course.sheets.rosters import IDENTITY, is_canvas, is_moodle, student_rows
from autograder.course.sheets.tables import Row, Table, number, points_text, read_table, title_key

_TITLES = {
    "Canvas": re.compile(r"(?P<title>.+?)\s*\(\d+\)"),
    "Blackboard": re.compile(r"(?P<title>.+?)\s*(?:\[[^\]:]*:(?P<max>[^\]]*)\])?\s*\|\d+"),
    "Brightspace": re.compile(
        r"(?P<title>.+?) Points Grade\s*(?:<.*?MaxPoints:(?P<max>[\d.,]+).*>)?", re.IGNORECASE
    ),
}
_ANOTHER_HOMEWORK = re.compile(r"(hw|homework)[\W_]*\d", re.IGNORECASE)
_REQUIRED = {*IDENTITY, "integrationid", "rootaccount", "section", "endoflineindicator"}


class Column(NamedTuple):
    at: int
    title: str
    maximum: str


class Gradebook(NamedTuple):
    platform: str
    table: Table
    column: Column

    @property
    def maximum(self) -> float | None:
        """None if the file does not say."""
        # In 1.000,5 or 1 000,5 the last separator is the decimal point.
        text = re.sub(r"\s|[.,](?=.*[.,])", "", self.column.maximum)
        if text and (number(text) is None or re.fullmatch(r"\d+[.,]000", text)):
            raise InputError(
                f"{self.table.path}: the maximum of {self.column.title!r} is "
                f"{self.column.maximum!r}. Write it as a plain number, such as 100."
            )
        return number(text) or None

    @property
    def file_name(self) -> str:
        is_tabbed = self.platform == "Blackboard" and self.table.delimiter == "\t"
        return "upload.xls" if is_tabbed else "upload.csv"

    def excused(self) -> set[int]:
        return {row.line for row in self.table.rows if row.at(self.column.at).upper() == "EX"}

    def n_graded(self, lines: Container[int]) -> int:
        """Return how many of these lines hold a grade already."""
        cells = (row.at(self.column.at) for row in self.table.rows if row.line in lines)
        return sum(number(cell) is not None for cell in cells)

    def filled(self, totals: Mapping[int, float], out_of: float) -> bytes:
        """Return an upload of these lines' totals, scaled to the column's own maximum.

        It holds no other grade, since the platform's may have changed since the download.
        """
        table, at = self.table, self.column.at
        scale = self.maximum / out_of if self.maximum and out_of else 1.0
        # Keep a format that the platform writes. Any other format came from a spreadsheet.
        own = {"Canvas": ";", "Blackboard": "\t"}.get(self.platform)
        delimiter = own if own and table.delimiter == own else ","
        mark = "," if self.platform == "Canvas" and "," in self.column.maximum else "."
        text = io.StringIO()
        dialect = "unix" if self.platform == "Blackboard" else "excel"  # "unix" quotes every cell
        writer = csv.writer(text, dialect, delimiter=delimiter, lineterminator="\r\n")
        kept = self._uploaded_columns()
        writer.writerow(table.header[column] for column in kept)
        for row in table.rows:
            cells = row.cells + [""] * (len(table.header) - len(row.cells))
            if row.line in totals:
                cells[at] = points_text(totals[row.line] * scale, 2).replace(".", mark)
            elif not (self.platform == "Canvas" and _is_maxima(row)):
                continue  # not even a blank, which Canvas takes for a grade to be removed
            writer.writerow(cells[column] for column in kept)
        keeps_encoding = delimiter == "\t" or table.encoding == "utf-8-sig"
        return text.getvalue().encode(table.encoding if keeps_encoding else "utf-8")

    def _uploaded_columns(self) -> list[int]:
        header = self.table.header
        if self.platform == "Moodle":
            # The comments come after the time of grading. Nothing before it is written back.
            last = max(moodle_pair(header) or [len(header)])
            return [at for at in range(len(header)) if at <= max(last, self.column.at)]
        return [
            at
            for at, title in enumerate(header)
            if at == self.column.at or title_key(title) in _REQUIRED
        ]


def _is_maxima(row: Row) -> bool:
    return any(title_key(cell) == "pointspossible" for cell in row.cells)


def _platform(header: list[str]) -> str | None:
    keys = set(map(title_key, header))
    if is_canvas(header):
        return "Canvas"
    if "endoflineindicator" in keys:
        return "Brightspace"
    if "username" in keys and any(_TITLES["Blackboard"].fullmatch(c.strip()) for c in header):
        return "Blackboard"
    return "Moodle" if is_moodle(header) else None


def read_gradebook(path: Path, homework: str, wanted: str | None = None) -> Gradebook:
    """`wanted` is the title of the column to fill, where the homework's name does not tell."""
    expected = "the columns of a Canvas, Moodle, Blackboard or Brightspace gradebook"
    table = read_table(path, lambda cells: _platform(cells) is not None, expected)
    platform = _platform(table.header) or ""
    if platform == "Moodle":
        return Gradebook(platform, table, _moodle_column(table, wanted))
    column = _chosen(table, _columns(table, platform), homework, wanted)
    if platform == "Blackboard" and column.maximum:
        points, _, shown_as = column.maximum.strip().partition(" ")
        if not points[:1].isdigit() or title_key(shown_as) in ("percentage", "letter", "text"):
            raise InputError(f"{path}: {table.header[column.at]!r} does not hold plain scores.")
        column = column._replace(maximum=points)
    return Gradebook(platform, table, column)


def _columns(table: Table, platform: str) -> list[Column]:
    maxima = list(filter(_is_maxima, table.rows)) if platform == "Canvas" else []
    return [
        Column(
            at, found["title"], maxima[0].at(at) if maxima else found.groupdict().get("max") or ""
        )
        for at, cell in enumerate(table.header)
        if (found := _TITLES[platform].fullmatch(cell.strip()))
    ]


def _chosen(table: Table, columns: list[Column], homework: str, wanted: str | None) -> Column:
    if wanted:
        key = title_key(wanted)
        fits = [c for c in columns if key in (title_key(c.title), title_key(table.header[c.at]))]
    else:
        short = homework.partition("_")[0]
        numbered = re.fullmatch(r"hw0*(\d+)", short)
        name = rf"(hw|homework)[\W_]*0*{numbered[1]}" if numbered else re.escape(short)
        pattern = re.compile(rf"(?<![^\W_]){name}(?![^\W_]|\.\d)", re.IGNORECASE)
        fits = [column for column in columns if pattern.search(column.title)]
        # A lone column under another name is taken only if no grade in it would be lost.
        if not fits and len(columns) == 1 and not _ANOTHER_HOMEWORK.search(columns[0].title):
            graded = [row for row in table.rows if number(row.at(columns[0].at)) is not None]
            fits = columns if all(map(_is_maxima, graded)) else []
    if len(fits) != 1:
        titles = ", ".join(repr(table.header[column.at]) for column in fits or columns)
        advice = f"Give --column with one of: {titles}" if titles else "It has no assignments"
        raise InputError(f"{table.path}: which column is for {wanted or homework}? {advice}.")
    return fits[0]


def _moodle_column(table: Table, wanted: str | None) -> Column:
    """Titles may be translated. The grade is just before the maximum, equal in every row."""
    table = table._replace(rows=[row for row, _ in student_rows(table)])
    maximum = table.column("maximumgrade")
    if maximum is None:
        values = [{number(row.at(at)) for row in table.rows} for at in range(len(table.header))]
        maximum = max((at for at, v in enumerate(values) if len(v) == 1 and all(v)), default=None)
    at = table.column(title_key(wanted or "grade"))
    if at is None and maximum and not wanted:
        at = maximum - 1
    if at is None or maximum is None or not table.rows:
        raise InputError(
            f"{table.path} has no {wanted or 'grade'} column with a maximum in points."
        )
    return Column(at, table.header[at], table.rows[0].at(maximum))
