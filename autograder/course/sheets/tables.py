"""Read a table as spreadsheets save it, and write one in which no text becomes a formula."""

import contextlib
import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from autograder.common.errors import InputError

_TITLE_ROWS = 30
# A spreadsheet that splits at semicolons starts a cell there too.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def at(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


class Table(NamedTuple):
    path: Path
    header: list[str]
    rows: list[Row]
    delimiter: str
    """Empty for a workbook."""
    encoding: str

    def column(self, *titles: str) -> int | None:
        """Return the position of the first of these titles, each in the form of `title_key`."""
        keys = [title_key(cell) for cell in self.header]
        for title in titles:
            if keys.count(title) > 1:
                raise InputError(f"{self.path} has two columns {self.header[keys.index(title)]!r}.")
            if title in keys:
                return keys.index(title)
        return None

    def error(self, row: Row, problem: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}: {problem}")


def title_key(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())


def read_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Read delimited text or an .xlsx workbook, from its header down."""
    data = path.read_bytes()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{path} is an old .xls workbook, or has a password. Save it as .xlsx or CSV UTF-8."
        )
    read = _from_workbook if data.startswith(b"PK\x03\x04") else _from_text
    if (table := read(path, data, is_header)) is None:
        raise InputError(f"{path} has no header row with {expected}.")
    titles = [title_key(cell) for cell in table.header]
    rows = [row for row in table.rows if [title_key(cell) for cell in row.cells] != titles]
    # A stray separator moves every cell after it, even if only an empty one falls off the end.
    width = max(len(titles), median_low([len(row.cells) for row in rows] or [0]))
    for row in rows:
        if len(row.cells) > width or _used(row.cells) > _used(table.header):
            advice = f"Quote a {table.delimiter!r} inside a cell, and give" * bool(table.delimiter)
            raise table.error(
                row, f"it has more cells than the header. {advice or 'Give'} each column a title."
            )
    return table._replace(rows=rows)


def _used(cells: Sequence[str | None]) -> int:
    """Return the number of cells up to the last that is not empty."""
    return max((n for n, cell in enumerate(cells, 1) if cell is None or cell.strip()), default=0)


def _n_titles(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _from_workbook(path: Path, data: bytes, is_header: Callable[[list[str]], bool]) -> Table | None:
    from autograder.course.sheets.workbooks import read_worksheets

    tables = {}
    for title, numbered in read_worksheets(path, data).items():
        rows = [Row(n, [c or "" for c in cells[: _used(cells)]]) for n, cells in numbered]
        if not (headers := [row for row in rows[:_TITLE_ROWS] if is_header(row.cells)]):
            continue
        first, header = max(headers, key=lambda row: _n_titles(row.cells))
        if unsaved := [n for n, cells in numbered if n >= first and None in cells]:
            raise InputError(
                f"{path}, line {unsaved[0]}: a formula has no saved value. "
                "Open the workbook in a spreadsheet program and save it."
            )
        below = [
            Row(n, cells + [""] * (len(header) - len(cells)))
            for n, cells in rows
            if n > first and cells
        ]
        tables[title] = Table(path, header, below, "", "utf-8")
    filled = {title: table for title, table in tables.items() if table.rows}
    if len(filled) > 1:
        raise InputError(
            f"{path}: the worksheets {' and '.join(map(repr, filled))} could each be meant. "
            "Hide all but one, or put their rows on one worksheet."
        )
    return next(iter((filled or tables).values()), None)


def _from_text(path: Path, data: bytes, is_header: Callable[[list[str]], bool]) -> Table | None:
    """Find the header among any title rows, under whichever separator gives it most columns."""
    encoding = json.detect_encoding(data)  # by the byte-order mark: Blackboard's .xls is UTF-16
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8. Save it as CSV UTF-8.") from None
    headers = []
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        with contextlib.suppress(csv.Error):
            for _, cells in zip(range(_TITLE_ROWS), reader, strict=False):
                if is_header(cells):
                    rank = _n_titles(cells), -reader.line_num, delimiter == ","
                    headers.append((*rank, delimiter))
    if not headers:
        return None
    _, line, _, delimiter = max(headers)
    lines = io.StringIO(text, newline="").readlines()
    header, *rows = _rows(path, lines, delimiter, first=-line)
    table = Table(path, header.cells, rows, delimiter, encoding)
    if delimiter == ",":
        _refuse_split_points(table, lines)
    return table


def _refuse_split_points(table: Table, lines: list[str]) -> None:
    """In `2,5 good` the comma may be a decimal mark, though the row has no cell too many."""
    for at, titles in enumerate(pairwise(map(title_key, table.header))):
        if titles[0] != "points" or titles[1] not in ("comment", "comments", "reason"):
            continue
        for row in table.rows:
            whole, part = row.at(at), re.match(r"\d+", row.at(at + 1))
            if not (part and whole.isdigit()) or len(row.cells) > len(table.header):
                continue
            if re.search(rf"(^|,) *{whole},{part[0]}", lines[row.line - 1]):
                raise table.error(
                    row,
                    f"{whole},{part[0]} is ambiguous. If it is one number, write "
                    f"{whole}.{part[0]}. If not, begin the comment with a word.",
                )


def _rows(path: Path, lines: list[str], delimiter: str, first: int) -> list[Row]:
    # Strict, because one unclosed quote would otherwise swallow every row below it.
    reader = csv.reader(lines[first - 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], first
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells) and not cells[0].startswith("```"):
                rows.append(Row(line, cells))
            line = first + reader.line_num
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: its quotes do not pair up ({error}).") from None
    return rows


def number(cell: str) -> float | None:
    """Points never reach thousands, so a single comma is a decimal mark."""
    is_number = re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)", cell.strip())
    return float(cell.replace(",", ".")) if is_number else None


def points_text(value: float | None, digits: int = 4) -> str:
    return "" if value is None else f"{round(value, digits) + 0.0:.12g}"


def as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", cell.replace("\0", ""))


def csv_text(rows: Iterable[Sequence[str | float | None]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(
        [as_text(cell) if isinstance(cell, str) else points_text(cell) for cell in row]
        for row in rows
    )
    return text.getvalue()
