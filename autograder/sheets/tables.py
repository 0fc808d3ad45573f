"""Read a table as spreadsheets save it, and write one that they cannot take for formulas."""

import contextlib
import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.errors import InputError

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
    """Find the header among any title rows, under whichever separator gives it most columns."""
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook. Save it as CSV UTF-8.")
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
                    titled = sum(bool(cell.strip()) for cell in cells)
                    headers.append((titled, -reader.line_num, delimiter == ",", delimiter))
    if not headers:
        raise InputError(f"{path} has no header row with {expected}.")
    _, line, _, delimiter = max(headers)
    header, *rows = _rows(path, text, delimiter, first=-line)
    titles = [title_key(cell) for cell in header.cells]
    rows = [row for row in rows if [title_key(cell) for cell in row.cells] != titles]
    table = Table(path, header.cells, rows, delimiter, encoding)
    for row in rows:
        if any(cell.strip() for cell in row.cells[len(titles) :]):
            raise table.error(row, f"it has more cells than the header. Quote a {delimiter!r}.")
    return table


def _rows(path: Path, text: str, delimiter: str, first: int) -> list[Row]:
    lines = io.StringIO(text, newline="").readlines()[first - 1 :]
    # Strict, because one unclosed quote would otherwise swallow every row below it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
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
