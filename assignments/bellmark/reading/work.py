"""One student's work: the file to grade, and the modules that it imports from beside it."""

import importlib.util
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias

from bellmark.reading.notebooks import Cell, Empty, Unreadable, parse_cells, read_cells


class HandIn(NamedTuple):
    """The files as they were handed in."""

    name: str
    data: bytes
    beside: Mapping[str, bytes] = {}
    """The other .py files, by their path from the file's own folder, such as "lib/mine.py"."""
    problem: str = ""
    """Why the file cannot be read, if that is known already."""
    empty: bool = False
    """Whether the problem is that there is no work, as in an empty folder."""


class Work(NamedTuple):
    cells: Sequence[Cell]
    modules: Mapping[str, str] = {}
    """The source of each file beside it that it imports, directly or not, by its path."""


Source: TypeAlias = Work | HandIn | Path | Sequence[Cell]


def read_work(source: Source) -> Work:
    """Raises `Unreadable`. A path stands for that file alone."""
    if isinstance(source, Work):
        return source
    if isinstance(source, Path):
        return Work(read_cells(source))
    if not isinstance(source, HandIn):
        return Work(source)
    if source.problem:
        raise (Empty if source.empty else Unreadable)(source.problem)
    cells = parse_cells(source.data, PurePosixPath(source.name).suffix)
    return Work(cells, _imported(cells, source.beside))


def _imported(cells: Sequence[Cell], beside: Mapping[str, bytes]) -> dict[str, str]:
    found: dict[str, str] = {}
    pending = [cell.source for cell in cells if cell.kind == "code"]
    while pending and beside:
        lines = re.findall(r"(?m)^[^#\n]*\bimport.*", pending.pop())
        words = set(re.findall(r"\w+", " ".join(lines)))
        for path in beside.keys() - found.keys():
            if PurePosixPath(path.removesuffix("/__init__.py")).stem in words:
                found[path] = importlib.util.decode_source(beside[path])
                pending.append(found[path])
    return found
