"""Read the cells of a notebook or a script, as editors really save them."""

import importlib.util
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

MAX_FILE_BYTES = 200 * 2**20
MAX_SOURCE_CHARACTERS = 2**20

# Colab's download as .py turns a whole %%time cell into comments.
_COMMENTED_CELL = re.compile(
    r"^# Commented out IPython magic.*\n# %%(?:time|capture)\b.*\n((?:#.*\n?)+)", re.MULTILINE
)


class Unreadable(Exception):
    """The file cannot be graded. The message names the cause, in words for its author."""


class Empty(Unreadable):
    """There is no work to read, so no score can be in doubt."""


class Cell(NamedTuple):
    kind: str
    """"code", "markdown" or "raw"."""
    source: str


def read_cells(path: Path) -> list[Cell]:
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise Unreadable(f"The file has {size >> 20} MB; the limit is {MAX_FILE_BYTES >> 20}.")
        return parse_cells(path.read_bytes(), path.suffix)
    except OSError as error:
        raise Unreadable(f"The file cannot be opened: {error.strerror}.") from error


def parse_cells(data: bytes, suffix: str) -> list[Cell]:
    """A notebook is known by its content, so that renaming it changes nothing."""
    if not data.strip():
        raise Empty("The file is empty.")
    try:
        cells = _notebook_cells(json.loads(data))
    except (ValueError, RecursionError) as error:
        cells = _script_cells(data, suffix, error)
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MAX_SOURCE_CHARACTERS:
        raise Unreadable(
            f"Its code is longer than the limit of {MAX_SOURCE_CHARACTERS} characters."
        )
    return cells


def _notebook_cells(notebook: Any) -> list[Cell]:
    if isinstance(notebook, dict) and "worksheets" in notebook:
        notebook = _upgraded(notebook)
    # No schema is enforced: editors break it in ways that do no harm to the answers.
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Unreadable("The file is JSON, but not a notebook: it has no list of cells.")
    cells = []
    for cell in notebook["cells"]:
        fields = cell if isinstance(cell, dict) else {}
        source = fields.get("source")
        lines = source if isinstance(source, list) else [source]
        text = "".join(line for line in lines if isinstance(line, str))
        cells.append(Cell(str(fields.get("cell_type", "code")), _tidy(text)))
    return cells


def _upgraded(notebook: dict[str, Any]) -> Any:
    import nbformat  # slow to import, and only the formats before 4 need it

    try:
        return nbformat.convert(nbformat.reader.reads(json.dumps(notebook)), 4)
    except Exception as error:
        raise Unreadable(f"The notebook is in an old format, and damaged: {error}") from error


def _script_cells(data: bytes, suffix: str, not_json: Exception) -> list[Cell]:
    if data[:64].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        raise Unreadable(f"The notebook is damaged or cut short. Its JSON is invalid: {not_json}.")
    try:
        text = importlib.util.decode_source(data)
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable("The file is neither a notebook nor Python text in UTF-8.") from error
    if suffix.lower() != ".py" and not re.search(r"^def \w+\(", text, re.MULTILINE):
        raise Unreadable("The file is not a notebook. Save it from Jupyter as .ipynb.")
    text = _COMMENTED_CELL.sub(lambda cell: re.sub(r"(?m)^# ?", "", cell[1]), text)
    return [Cell("code", _tidy(text))]


def _tidy(text: str) -> str:
    """Even out line ends, and replace what is not valid Unicode."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(errors="replace").decode()
