"""Find the file to grade in whatever a student uploaded."""

import os
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.grading import Exam
from bellmark.reading.notebooks import MAX_FILE_BYTES, Cell, Unreadable, parse_cells, read_cells
from bellmark.reading.program import Program

MAX_CANDIDATES = 200
_SUFFIXES = (".ipynb", ".py", ".json", ".txt")
"""Browsers add the last two to a notebook's name."""
_CLUTTER = ("__MACOSX", "site-packages")


class Upload(NamedTuple):
    cells: list[Cell] | None
    """None if there is nothing to grade."""
    message: str
    """Tells the student what was graded, or what to do."""


def choose_upload(folder: Path, exam: Exam) -> Upload:
    """Take the file with the most answers in it."""
    homework = exam.homework
    expected, readable, problems = f"{homework.name}.ipynb", {}, []
    for name, content in islice(_candidates(folder), MAX_CANDIDATES):
        if isinstance(content, list):
            readable[name] = content
        elif name.lower().endswith((".ipynb", ".zip")):
            problems.append(f"{name} could not be read. {content}")
    counts = {name: _count_answers(cells, exam) for name, cells in readable.items()}
    fitting = [name for name in readable if any(counts[name])]
    if not fitting:
        other = next((name for name in readable if name.lower().endswith(_SUFFIXES[:2])), None)
        cause = f"{other} has none of the functions of {homework.name}. Is it another homework?"
        causes = problems or [cause if other else "No notebook was found in the upload."]
        return Upload(None, "\n".join([*causes, f"Save {expected} and upload it again."]))

    best = max(fitting, key=lambda n: (counts[n], Path(n).name == expected, n.endswith(".ipynb")))
    lines = [f"Graded {best}."]
    if others := [name for name in fitting if readable[name] != readable[best]]:
        lines.append(
            f"Not graded: {', '.join(others[:10])}. None of these has more answers. "
            "If you meant one of them, upload it alone."
        )
    if 2 * counts[best][1] < len(homework.questions):
        lines.append(f"It lacks most of the functions of {homework.name}. Is it another homework?")
    return Upload(readable[best], "\n".join(lines + problems[:10]))


def _count_answers(cells: list[Cell], exam: Exam) -> tuple[int, int]:
    """Return how many of the functions are written, and how many are there at all."""
    names = list(exam.homework.by_id)
    program = Program(cells, names, exam.kit)
    broken = {name for name in names if program.syntax_error_in(name)}
    present = {name for name in names if program.binders.get(name)}
    written = {name for name in present if not all(s.is_stub for s in program.binders[name])}
    return len(written | broken), len(present | broken)


def _candidates(folder: Path) -> Iterator[tuple[str, list[Cell] | Exception]]:
    paths = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
    for path in sorted(paths, key=lambda path: (path.suffix != ".ipynb", path)):
        name = path.relative_to(folder).as_posix()
        # A link could lead to the reference, which this process is allowed to read.
        if path.is_symlink() or not _wanted(name, (*_SUFFIXES, ".zip")):
            continue
        name = name.encode(errors="replace").decode()
        try:
            if path.suffix.lower() == ".zip":
                yield from _zipped(path, name)
            else:
                yield name, read_cells(path)
        except Exception as error:  # a damaged or encrypted zip raises errors of many types
            yield name, error


def _zipped(path: Path, name: str) -> Iterator[tuple[str, list[Cell] | Exception]]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if _wanted(member.filename, _SUFFIXES)]
        if sum(member.file_size for member in members) > MAX_FILE_BYTES:
            raise Unreadable(f"It unpacks to over {MAX_FILE_BYTES >> 20} MB.")
        for member in sorted(members, key=lambda each: not each.filename.endswith(".ipynb")):
            inner = f"{name}/{member.filename}"
            try:
                yield inner, parse_cells(archive.read(member), PurePosixPath(inner).suffix)
            except Unreadable as error:
                yield inner, error


def _wanted(name: str, suffixes: tuple[str, ...]) -> bool:
    path = PurePosixPath(name)
    in_library = "bellmark" in path.parts and path.suffix != ".ipynb" and len(path.parts) > 1
    hidden = any(part[0] == "." or part in _CLUTTER for part in path.parts)
    return path.suffix.lower() in suffixes and not hidden and not in_library
