"""List the files of a zip or a tar. Nothing is unpacked to disk."""

import contextlib
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import IO

from autograder.common.errors import InputError
from autograder.course.downloads import files
from autograder.course.downloads.files import LINK, File, Limits, listed, printable, too_big
from bellmark.reading.notebooks import Unreadable

STUDENT_ARCHIVE = Limits(files=50_000, gigabytes=2)
"""The limits for one archive, including the archives inside it."""
MAX_DEPTH = 3
MAX_TAR_GIGABYTES = 4
"""A compressed tar can only be read from its start, so its files are kept in memory."""

_READ = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|tar(-\d+| ?\(\d+\))*\.(gz|bz2|xz))$", re.IGNORECASE)
_NOT_READ = re.compile(
    r"(\.(rar|7z|zipx|sitx|dmg)|(^[^.]*|\.(tar|ipynb|py)[^.]*)\.(gz|bz2|xz|zst))$", re.IGNORECASE
)
_ERRORS = (*files.DAMAGE, tarfile.TarError, lzma.LZMAError, OSError)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@dataclass
class _Allowance:
    limits: Limits
    files: int = 0
    size: int = 0

    def spend(self, size: int) -> None:
        self.files += 1
        self.size += size
        if self.files > self.limits.files:
            raise Unreadable(f"The archive is over the limit of {self.limits.files:,} files.")
        if self.size > self.limits.gigabytes * 2**30:
            limit = self.limits.gigabytes
            raise Unreadable(f"Unpacked, the archive is over the limit of {limit} GB.")


def can_open(name: str) -> bool:
    return bool(_READ.search(name))


def is_archive(file: File) -> bool:
    return can_open(file.parts[-1]) or bool(_NOT_READ.search(file.parts[-1]))


def files_in_download(path: Path, keep_open: contextlib.ExitStack) -> list[File]:
    try:
        if path.suffix.lower() == ".zip":
            archive = keep_open.enter_context(zipfile.ZipFile(path))
            return listed(_in_zip(archive, _Allowance(files.DOWNLOAD), partial(_member, archive)))
        with path.open("rb") as stream:
            limits = files.DOWNLOAD._replace(gigabytes=MAX_TAR_GIGABYTES)
            return listed(_in_tar(stream, _Allowance(limits)))
    except _ERRORS as error:
        raise InputError(
            f"{path} is not a readable zip or tar. Download it again. ({error})"
        ) from error
    except Unreadable as cause:
        raise InputError(f"{path}: {cause}") from cause


def opened(upload: File, deeply: bool = True) -> list[File]:
    """Return the file, or an archive's files. A bad archive is returned with its problem."""
    return _opened(upload, _Allowance(STUDENT_ARCHIVE), 1, deeply)


def _opened(upload: File, allowance: _Allowance, depth: int, deeply: bool) -> list[File]:
    if upload.problem or not is_archive(upload) or (depth > 1 and not deeply):
        return [upload]
    kind = "zip" if upload.suffix == ".zip" else "tar"
    try:
        if not can_open(upload.parts[-1]):
            raise Unreadable(f"It is a {upload.suffix} archive, which is not read. Zip the work.")
        if depth > MAX_DEPTH:
            raise Unreadable(f"It is an archive inside {MAX_DEPTH} others, which is the limit.")
        if kind == "zip":
            found = listed(_in_zip(_zip(upload), allowance, partial(_member_of, upload)))
        else:
            found = listed(_in_tar(io.BytesIO(upload.read()), allowance))
    except _ERRORS:
        return [upload._replace(problem=f"The {kind} archive is damaged or cut short.")]
    except Unreadable as cause:
        return [upload._replace(problem=str(cause))]
    inside = (file._replace(parts=upload.parts + file.parts) for file in found)
    every = [each for file in inside for each in _opened(file, allowance, depth + 1, deeply)]
    return every or [upload._replace(problem=f"The {kind} archive is empty.", empty=True)]


@lru_cache(maxsize=MAX_DEPTH)
def _zip(upload: File) -> zipfile.ZipFile:
    """Only recent zips stay open, so that a class's zips are not all in memory at once."""
    return zipfile.ZipFile(io.BytesIO(upload.read()))


def _member_of(upload: File, info: zipfile.ZipInfo) -> bytes:
    return _member(_zip(upload), info)


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as stream:
        return stream.read(info.file_size)  # so a header that lies cannot fill the memory


def _in_zip(
    archive: zipfile.ZipFile, allowance: _Allowance, load: Callable[[zipfile.ZipInfo], bytes]
) -> Iterator[File]:
    for info in archive.infolist():
        allowance.spend(info.file_size)
        yield File(_parts(_name(info), info.is_dir()), partial(load, info), _problem(info))


def _in_tar(stream: IO[bytes], allowance: _Allowance) -> Iterable[File]:
    with tarfile.open(fileobj=stream) as archive:
        for info in archive:
            allowance.spend(info.size)
            parts = _parts(printable(info.name), info.isdir())
            problem = too_big(info.size) if info.isfile() else LINK
            if problem or (member := archive.extractfile(info)) is None:
                yield File(parts, problem=problem)
            else:
                yield File(parts, partial(zlib.decompress, zlib.compress(member.read(), 1)))
        # tarfile does not notice an archive that is cut off between two members.
        if archive.fileobj and archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
            raise tarfile.ReadError("it is cut short")


def _parts(name: str, is_folder: bool) -> tuple[str, ...]:
    parts = tuple(part for part in name.replace("\\", "/").split("/") if part.strip("."))
    return (*parts, "") if is_folder or name.endswith("\\") or not parts else parts


def _name(info: zipfile.ZipInfo) -> str:
    # macOS and Info-ZIP write names in UTF-8 without saying so.
    if not info.flag_bits & _UTF8_NAME:
        with contextlib.suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _problem(info: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return LINK
    if info.flag_bits & _ENCRYPTED:
        return "The zip has a password."
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "The zip uses an unusual compression. Zip it again with the default settings."
    return too_big(info.file_size)
