"""One student's work: the file to grade, and the modules that it imports from beside it."""

import importlib.util
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias

from bellmark.reading.modules import imported_by
from bellmark.reading.notebooks import (
    MAX_SOURCE_CHARACTERS,
    Cell,
    Empty,
    Unreadable,
    Work,
    parse_work,
    read_file,
)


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


Source: TypeAlias = Work | HandIn | Path | Sequence[Cell]


def read_work(source: Source) -> Work:
    """Raises `Unreadable`. A path stands for that file alone."""
    if isinstance(source, Work):
        return source
    if isinstance(source, Path):
        return parse_work(read_file(source), source.suffix)
    if not isinstance(source, HandIn):
        return Work(source)
    if source.problem:
        raise (Empty if source.empty else Unreadable)(source.problem)
    work = parse_work(source.data, PurePosixPath(source.name).suffix)
    return work._replace(modules=_modules(work.cells, source.beside))


def _modules(cells: Sequence[Cell], beside: Mapping[str, bytes]) -> dict[str, str]:
    found: dict[str, str] = {}
    pending = [cell.source for cell in cells if cell.kind == "code"]
    while pending and beside:
        for path in imported_by(pending.pop(), beside.keys() - found.keys()):
            try:
                found[path] = importlib.util.decode_source(beside[path])
            except (SyntaxError, ValueError, LookupError) as error:
                raise Unreadable(f"It imports {path}, which is not text in UTF-8.") from error
            pending.append(found[path])
    if sum(map(len, found.values())) > MAX_SOURCE_CHARACTERS:
        raise Unreadable(f"Its modules are over the limit of {MAX_SOURCE_CHARACTERS} characters.")
    return dict(sorted(found.items()))
