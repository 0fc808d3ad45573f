"""List the files of a folder or a zip. Nothing is unpacked, and no link is followed."""

import contextlib
import io
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Container, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from autograder.errors import InputError
from bellmark.reading.notebooks import MAX_FILE_BYTES, Unreadable


class Limits(NamedTuple):
    files: int
    gigabytes: int


DOWNLOAD = Limits(files=200_000, gigabytes=50)
STUDENT_ZIP = Limits(files=50_000, gigabytes=2)

_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "bellmark", "Thumbs.db", "desktop.ini"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_LINK = "It is a link or a device, not a file, so it was not opened."
_EMPTY = "The folder holds no file to grade."
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


class File(NamedTuple):
    parts: tuple[str, ...]
    """Its path within the download."""
    load: Callable[[], bytes] = bytes
    problem: str = ""
    """Why it cannot be read, if that is known without reading."""
    path: Path | None = None

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.parts[-1])[1].lower()

    @property
    def stem(self) -> str:
        return os.path.splitext(self.parts[-1])[0]

    def read(self) -> bytes:
        if self.problem:
            raise Unreadable(self.problem)
        try:
            return self.load()
        except OSError as error:
            raise Unreadable(f"The file cannot be opened: {error.strerror}.") from error
        except _ZIP_ERRORS as error:
            raise Unreadable("The zip that holds the file is damaged.") from error


def file_at(path: Path, folders: tuple[str, ...] = ()) -> File:
    status = path.lstat()
    problem = _too_big(status.st_size) if stat.S_ISREG(status.st_mode) else _LINK
    return File((*folders, _printable(path.name)), path.read_bytes, problem, path)


def files_in_folder(folder: Path, skip: Container[Path]) -> list[File]:
    files = list(islice(_walk(folder.resolve(), (), skip), DOWNLOAD.files + 1))
    if len(files) > DOWNLOAD.files:
        raise InputError(f"{folder} is over the limit of {DOWNLOAD.files:,} files.")
    return files


def _walk(folder: Path, parts: tuple[str, ...], skip: Container[Path]) -> Iterator[File]:
    names = sorted(name for name in os.listdir(folder) if not _is_clutter(name))
    if parts and not names:
        yield File((*parts, ""), problem=_EMPTY)
    for path in (folder / name for name in names):
        if path in skip:
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path, (*parts, _printable(path.name)), skip)
        else:
            yield file_at(path, parts)


def files_in_download(path: Path, keep_open: contextlib.ExitStack) -> list[File]:
    try:
        archive = keep_open.enter_context(zipfile.ZipFile(path))
        return _listing(archive, DOWNLOAD, partial(_member, archive))
    except _ZIP_ERRORS as error:
        raise InputError(f"{path} is not a readable zip. Download it again. ({error})") from error
    except Unreadable as cause:
        raise InputError(f"{path}: {cause}") from cause


def files_in_upload(upload: File) -> list[File]:
    """Look into a student's own zip. A bad one stands for itself, with its problem."""

    def load(info: zipfile.ZipInfo) -> bytes:
        # Opened anew, so that a class's zips are not all in memory at once.
        with zipfile.ZipFile(io.BytesIO(upload.read())) as archive:
            return _member(archive, info)

    try:
        with zipfile.ZipFile(io.BytesIO(upload.read())) as archive:
            files = _listing(archive, STUDENT_ZIP, load)
    except _ZIP_ERRORS:
        return [upload._replace(problem="The zip is damaged or cut short.")]
    except Unreadable as cause:
        return [upload._replace(problem=str(cause))]
    inside = [file._replace(parts=upload.parts + file.parts) for file in files]
    return inside or [upload._replace(problem="The zip is empty.")]


def _listing(
    archive: zipfile.ZipFile, limits: Limits, load: Callable[[zipfile.ZipInfo], bytes]
) -> list[File]:
    members = archive.infolist()
    if len(members) > limits.files:
        raise Unreadable(f"The zip is over the limit of {limits.files:,} files.")
    if sum(info.file_size for info in members) > limits.gigabytes * 2**30:
        raise Unreadable(f"Unpacked, the zip is over the limit of {limits.gigabytes} GB.")
    files, folders = [], set()
    for info in members:
        parts = tuple(p for p in _name(info).replace("\\", "/").split("/") if p.strip("."))
        kept = next((i for i, part in enumerate(parts) if _is_clutter(part)), len(parts))
        if kept < len(parts) or info.is_dir():
            folders.add(parts[:kept])
        elif parts:
            files.append(File(parts, partial(load, info), _problem(info)))
    held = {
        parts[:end] for parts in [*folders, *(f.parts for f in files)] for end in range(len(parts))
    }
    files += [File((*parts, ""), problem=_EMPTY) for parts in folders - held if parts]
    return sorted(files, key=lambda file: file.parts)


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as stream:
        return stream.read(info.file_size)  # so a header that lies cannot fill the memory


def _name(info: zipfile.ZipInfo) -> str:
    # macOS and Info-ZIP write names in UTF-8 without saying so.
    if not info.flag_bits & _UTF8_NAME:
        with contextlib.suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _problem(info: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return _LINK
    if info.flag_bits & _ENCRYPTED:
        return "The zip has a password."
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "The zip uses an unusual compression. Zip it again with the default settings."
    return _too_big(info.file_size)


def _too_big(size: int) -> str:
    message = f"The file has {size >> 20} MB; the limit is {MAX_FILE_BYTES >> 20}."
    return message if size > MAX_FILE_BYTES else ""


def _is_clutter(name: str) -> bool:
    hidden = name.startswith(".") and not name.endswith(".ipynb")
    return hidden or name.startswith("._") or name in _CLUTTER


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()
