"""feedback.zip, laid out as the platform that gave the download takes it back."""

import contextlib
import io
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from autograder.course.downloads.files import File
from autograder.gradebook.reports import annotated as annotating
from autograder.gradebook.reports.annotated import Note, annotated
from autograder.gradebook.store.cache_key import digest
from autograder.gradebook.store.folder import OutputFolder
from bellmark.reading.notebooks import Unreadable

NAME = "feedback.zip"
_MOST_TO_COMPRESS = 2**17
"""A larger file is mostly pictures, which take long to compress and hardly shrink."""


class Parcel(NamedTuple):
    """The feedback for one student, or for one group."""

    id: str
    name: str
    """Its path in the zip."""
    page: Path
    file: File | None = None
    """For Canvas, which shows the parcel under the name of the student's own file."""
    notes: Sequence[Note] = ()
    key: str = ""
    """Changes with the file's content."""


def write_feedback_zip(out: OutputFolder, parcels: Sequence[Parcel]) -> list[str]:
    """Return the ids of those who are left out, as their kind of file cannot hold feedback."""
    stamp = digest(*(digest(part).encode() for part in _ingredients(parcels))).encode()
    with (
        contextlib.suppress(FileNotFoundError, zipfile.BadZipFile),
        zipfile.ZipFile(out.path / NAME) as archive,
    ):
        if archive.comment == stamp:
            return _left_out(parcels, archive)
    with out.replacing(NAME) as stream, zipfile.ZipFile(stream, "w", compresslevel=1) as archive:
        archive.comment = stamp
        for parcel in parcels:
            if (content := _content(parcel)) is not None:
                is_small = len(content) <= _MOST_TO_COMPRESS
                method = zipfile.ZIP_DEFLATED if is_small else zipfile.ZIP_STORED
                archive.writestr(parcel.name, content, method)
        return _left_out(parcels, archive)


def _ingredients(parcels: Sequence[Parcel]) -> Iterator[bytes]:
    yield from (Path(source).read_bytes() for source in (__file__, annotating.__file__))
    for parcel in parcels:
        yield msgspec.json.encode([parcel.name, parcel.key, parcel.notes])
        yield parcel.page.read_bytes()


def _left_out(parcels: Sequence[Parcel], archive: zipfile.ZipFile) -> list[str]:
    names = set(archive.namelist())
    return [parcel.id for parcel in parcels if parcel.name not in names]


def _content(parcel: Parcel) -> bytes | None:
    kind = PurePosixPath(parcel.name).suffix.lower()
    if parcel.file is None or kind in (".html", ".htm"):
        return parcel.page.read_bytes()
    try:
        data = parcel.file.read()
    except Unreadable:
        data = b""
    own = annotated(data, parcel.file.suffix, parcel.notes)
    if kind != ".zip":
        return None if parcel.file.parts[1:] else own  # it came in another kind of archive
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.write(parcel.page, "feedback.html")
        if own:
            archive.writestr(parcel.file.parts[-1], own)
    return packed.getvalue()
