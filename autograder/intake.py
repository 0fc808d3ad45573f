"""Find the submissions among the paths that were given."""

import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from autograder.errors import InputError

SUFFIXES = (".ipynb", ".py")
MAX_UNPACKED_BYTES = 20 * 2**30
MAX_FILES = 100_000


class Submission(NamedTuple):
    id: str
    path: Path


def find_submissions(paths: Iterable[Path], unpack_into: Path) -> list[Submission]:
    """A file's stem is its id, and a folder within a given folder holds one student's work."""
    found: list[Submission] = []
    for number, path in enumerate(paths):
        if path.is_dir():
            found += _in_folder(path)
        elif not path.exists():
            raise InputError(f"{path} does not exist.")
        elif path.suffix.lower() == ".zip":
            found += _in_folder(_unpacked(path, unpack_into / str(number)), unwrap=True)
        else:
            found.append(Submission(path.stem, path))
    if not found:
        raise InputError("No submissions were found.")
    return list(_with_distinct_ids(dict.fromkeys(found)))


def _entries(folder: Path) -> list[Path]:
    clutter = ("__MACOSX", "__pycache__", "bellmark")
    return sorted(p for p in folder.iterdir() if p.name[0] != "." and p.name not in clutter)


def _in_folder(folder: Path, unwrap: bool = False) -> Iterator[Submission]:
    entries = _entries(folder)
    if unwrap and len(entries) == 1 and entries[0].is_dir():
        entries = _entries(entries[0])
    for entry in entries:
        if entry.is_dir():
            files = [each.path for each in _in_folder(entry) if each.path.suffix in SUFFIXES]
            notebooks = [file for file in files if file.suffix == ".ipynb"] or files
            yield from (Submission(entry.name, file) for file in notebooks)
        else:
            yield Submission(entry.stem, entry)


def _unpacked(archive: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(archive) as opened:
            members = opened.infolist()
            if len(members) > MAX_FILES or sum(m.file_size for m in members) > MAX_UNPACKED_BYTES:
                raise InputError(f"{archive} is over the limit of {MAX_FILES} files or 20 GB.")
            folder.mkdir(parents=True)
            opened.extractall(folder)
    except zipfile.BadZipFile as error:
        raise InputError(f"{archive} is not a readable zip file: {error}") from error
    return folder


def _with_distinct_ids(submissions: Iterable[Submission]) -> Iterator[Submission]:
    taken: set[str] = set()
    for submission in submissions:
        name, copy = submission.id, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{submission.id} ({copy})"
        taken.add(name.casefold())
        yield submission._replace(id=name)
