"""Read the cells of a notebook or a script, as editors really save them."""

import importlib.util
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from bellmark.reading.formats import has_git_conflict, script_format, unread_format

MAX_FILE_BYTES = 200 * 2**20
MAX_SOURCE_CHARACTERS = 2**20

# Colab's download as .py turns a whole %%time cell into comments.
_COMMENTED_CELL = re.compile(
    r"^# Commented out IPython magic.*\n# %%(?:time|capture)\b.*\n((?:#.*\n?)+)", re.MULTILINE
)
# How `check` and otter's `grader.check` say so.
_PASSED = re.compile(r"(?m)^(\w+) (?:passes the public checks|results: All test cases passed)")


class Unreadable(Exception):
    """The file cannot be graded. The message names the cause, in words for its author."""


class Empty(Unreadable):
    """There is no work to read, so no score can be in doubt."""


class Cell(NamedTuple):
    kind: str
    """"code", "markdown" or "raw"."""
    source: str


class Work(NamedTuple):
    """What a student handed in, once it has been read."""

    cells: Sequence[Cell]
    modules: Mapping[str, str] = {}
    """The source of each file beside it that it imports, directly or not, by its path."""
    passed: frozenset[str] = frozenset()
    """The questions that passed `check`, by the saved outputs. Students can forge these."""
    pictures: Mapping[int, list[str]] = {}
    """The data: address of each picture among the saved outputs, by its cell's position."""
    foreign_format: str = ""
    """Its format, if that is one which may have been read only in part."""


def read_file(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise Unreadable(f"The file has {size >> 20} MB; the limit is {MAX_FILE_BYTES >> 20}.")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"The file cannot be opened: {error.strerror}.") from error


def read_cells(path: Path) -> list[Cell]:
    return parse_cells(read_file(path), path.suffix)


def parse_cells(data: bytes, suffix: str) -> list[Cell]:
    return list(parse_work(data, suffix).cells)


def parse_work(data: bytes, suffix: str) -> Work:
    """A notebook is known by its content, so that renaming it changes nothing."""
    if not data.strip():
        raise Empty("The file is empty.")
    try:
        work = _notebook(json.loads(data))
    except (ValueError, RecursionError) as error:
        work = _script(data, suffix, error)
    if sum(len(cell.source) for cell in work.cells if cell.kind == "code") > MAX_SOURCE_CHARACTERS:
        raise Unreadable(
            f"Its code is longer than the limit of {MAX_SOURCE_CHARACTERS} characters."
        )
    return work


def _notebook(notebook: Any) -> Work:
    if isinstance(notebook, dict) and "worksheets" in notebook:
        notebook = _upgraded(notebook)
    # No schema is enforced: editors break it in ways that do no harm to the answers.
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Unreadable("The file is JSON, but not a notebook: it has no list of cells.")
    cells, passed, pictures = [], set(), defaultdict(list)
    for fields in map(_mapping, notebook["cells"]):
        text = _with_attachments(_text(fields.get("source")), _mapping(fields.get("attachments")))
        cells.append(Cell(str(fields.get("cell_type", "code")), _tidy(text)))
        outputs = fields.get("outputs")
        for output in map(_mapping, outputs if isinstance(outputs, list) else ()):
            data = _mapping(output.get("data"))
            passed.update(_PASSED.findall(_text(data.get("text/plain") or output.get("text"))))
            for kind in data.keys() & {"image/png", "image/jpeg"}:
                pictures[len(cells) - 1].append(_address(kind, data[kind]))
    return Work(cells, passed=frozenset(passed), pictures=dict(pictures))


def _address(kind: str, content: Any) -> str:
    return _tidy(f"data:{kind};base64,{_text(content)}").replace("\n", "")


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    return "".join(line for line in lines if isinstance(line, str))


def _with_attachments(text: str, attachments: dict[str, Any]) -> str:
    """Put each attached picture where the text first refers to it."""
    unused = dict(attachments)

    def address(reference: re.Match[str]) -> str:
        bundle = unused.pop(reference[1], None) or unused.pop(unquote(reference[1]), None)
        for kind, content in _mapping(bundle).items():
            return _address(kind, content)
        return reference[0]

    return (
        re.sub(r"""attachment:(.{1,200}?\.\w+|[\w-]+)(?=[)"' ])""", address, text)
        if unused
        else text
    )


def _upgraded(notebook: dict[str, Any]) -> Any:
    import nbformat  # slow to import, and only the formats before 4 need it

    try:
        return nbformat.convert(nbformat.reader.reads(json.dumps(notebook)), 4)
    except Exception as error:
        raise Unreadable(f"The notebook is in an old format, and damaged: {error}") from error


def _script(data: bytes, suffix: str, not_json: Exception) -> Work:
    if name := unread_format(data, suffix):
        raise Unreadable(f"The file is {name}, not a notebook. Save it from Jupyter as .ipynb.")
    if has_git_conflict(data):
        raise Unreadable(
            "The file holds an unresolved git merge conflict, between <<<<<<< and >>>>>>> lines."
        )
    if data[:64].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        raise Unreadable(f"The notebook is damaged or cut short. Its JSON is invalid: {not_json}.")
    try:
        text = importlib.util.decode_source(data)
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable("The file is neither a notebook nor Python text in UTF-8.") from error
    if suffix.lower() != ".py" and not re.search(r"^def \w+\(", text, re.MULTILINE):
        raise Unreadable("The file is not a notebook. Save it from Jupyter as .ipynb.")
    text = _COMMENTED_CELL.sub(lambda cell: re.sub(r"(?m)^# ?", "", cell[1]), text)
    return Work([Cell("code", _tidy(text))], foreign_format=script_format(text))


def _tidy(text: str) -> str:
    """Even out line ends, and replace what is not valid Unicode."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(errors="replace").decode()
