"""Read `lesson.md` with jupytext.

Importing jupytext would slow every start of grading, so the cells are cached in `__pycache__`.
"""

import contextlib
import hashlib
import json
import re
from functools import cache
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.files import read_text, replace_file
from bellmark.reading.notebooks import Cell

TaggedCell = tuple[Cell, tuple[str, ...]]
_OTHER_LANGUAGE = re.compile(r"^(```+ *)(?!python\b)(?=\w)", re.MULTILINE)


@cache
def read_lesson(path: Path) -> list[TaggedCell]:
    text = read_text(path)
    key = hashlib.sha256(text.encode() + Path(__file__).read_bytes()).hexdigest()
    cached = path.parent / "__pycache__" / "lesson.json"
    with contextlib.suppress(OSError, ValueError, KeyError):
        return [(Cell(*cell), tuple(tags)) for cell, tags in json.loads(cached.read_bytes())[key]]
    cells = _parse(path, text)
    with contextlib.suppress(OSError):  # the folder may be read-only
        replace_file(cached, json.dumps({key: cells}).encode())
    return cells


def _parse(path: Path, text: str) -> list[TaggedCell]:
    import jupytext

    # jupytext would make a code cell of a ```sh example. A NUL hides the language's name from it.
    try:
        notebook = jupytext.reads(_OTHER_LANGUAGE.sub("\\1\0", text), "md:markdown")
    except Exception as error:
        raise InputError(f"jupytext cannot read {path}: {error}") from error
    cells = []
    for cell in notebook.cells:
        kind = "code" if cell.cell_type == "code" else "markdown"
        source = cell.source.replace("\0", "").strip("\n")
        if options := cell.metadata.get("incorrectly_encoded_metadata"):
            raise InputError(f'{path}: {options} cannot be read. Write tags as tags=["a", "b"].')
        if kind == "code" and "\n```python" in source:
            start = source.partition("\n")[0]
            raise InputError(f"{path}: the code block at {start!r} has an unclosed ``` or string.")
        if source.strip():
            cells.append((Cell(kind, source), tuple(cell.metadata.get("tags", ()))))
    return cells
