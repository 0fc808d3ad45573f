"""The files of a folder or an archive. No link is followed."""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from autograder.common.errors import InputError
from bellmark.reading.notebooks import MAX_FILE_BYTES, Empty, Unreadable


class Limits(NamedTuple):
    files: int
    gigabytes: int


DOWNLOAD = Limits(files=200_000, gigabytes=50)
CHECKPOINTS = ".ipynb_checkpoints"
LINK = "It is a link or a device, not a file, so it was not opened."
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
"""The errors that reading a damaged zip can raise."""

_JUNK = {"__MACOSX", "__pycache__", ".DS_Store", "Thumbs.db", "desktop.ini"}
"""Files that the operating system writes."""
_NOT_OPENED = {".git", "site-packages", "node_modules"}


class File(NamedTuple):
    parts: tuple[str, ...]
    """Its path within the download. For an empty folder, the last part is empty."""
    load: Callable[[], bytes] = bytes
    problem: str = ""
    """Why it cannot be read, if that is known without reading."""
    path: Path | None = None
    empty: bool = False
    """Whether the problem is that there is no work in it."""

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.parts[-1])[1].lower()

    @property
    def stem(self) -> str:
        """Its name without a suffix, or without two such as .tar.gz and .ipynb.txt."""
        return re.sub(r"(?i)\.(tar|ipynb|py)$", "", os.path.splitext(self.parts[-1])[0])

    def read(self) -> bytes:
        if self.problem:
            raise (Empty if self.empty else Unreadable)(self.problem)
        try:
            return self.load()
        except OSError as error:
            raise Unreadable(f"The file cannot be opened: {error.strerror}.") from error
        except DAMAGE as error:
            raise Unreadable("The zip that holds the file is damaged.") from error


def file_at(path: Path, folders: tuple[str, ...] = ()) -> File:
    status = path.lstat()
    problem = too_big(status.st_size) if stat.S_ISREG(status.st_mode) else LINK
    return File((*folders, printable(path.name)), path.read_bytes, problem, path)


def empty_folder(parts: tuple[str, ...]) -> File:
    return File((*parts, ""), problem="The folder holds no file to grade.", empty=True)


def files_in_folder(folder: Path, skip: Container[Path]) -> list[File]:
    files = list(islice(_walk(folder.resolve(), (), skip), DOWNLOAD.files + 1))
    if len(files) > DOWNLOAD.files:
        raise InputError(f"{folder} is over the limit of {DOWNLOAD.files:,} files.")
    return files


def _walk(folder: Path, parts: tuple[str, ...], skip: Container[Path]) -> Iterator[File]:
    names = sorted(name for name in os.listdir(folder) if not _is_junk(name))
    if parts and not names:
        yield empty_folder(parts)
    for path in (folder / name for name in names):
        if path in skip:
            continue
        if path.name in _NOT_OPENED:
            yield _unopened((*parts, path.name))
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path, (*parts, printable(path.name)), skip)
        else:
            yield file_at(path, parts)


def listed(members: Iterable[File]) -> list[File]:
    """Return an archive's members as its unpacked folder would be listed."""
    files, folders, unopened = [], set(), set()
    for file in members:
        parts = file.parts
        for at, part in enumerate(parts):
            if part in _NOT_OPENED:
                unopened.add(parts[: at + 1])
                break
            if not part or _is_junk(part):
                folders.add(parts[:at])
                break
        else:
            files.append(file)
    files += map(_unopened, unopened)
    held = {
        parts[:end] for parts in [*folders, *(f.parts for f in files)] for end in range(len(parts))
    }
    files += [empty_folder(parts) for parts in folders - held if parts]
    return sorted(files, key=lambda file: file.parts)


def _unopened(parts: tuple[str, ...]) -> File:
    return File(parts, problem="It is a tool's own folder, so it was not opened.", empty=True)


def is_clutter(name: str) -> bool:
    """Whether a file or a folder of this name seldom holds a student's work."""
    return name.startswith(".") or name == "bellmark" or name in _NOT_OPENED


def _is_junk(name: str) -> bool:
    return name.startswith("._") or name in _JUNK


def too_big(size: int) -> str:
    message = f"The file has {size >> 20} MB; the limit is {MAX_FILE_BYTES >> 20}."
    return message if size > MAX_FILE_BYTES else ""


def printable(name: str) -> str:
    return name.encode(errors="replace").decode()
