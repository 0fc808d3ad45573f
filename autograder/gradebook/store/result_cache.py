"""Stored results, so that a rerun grades only the files that have changed."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.common.errors import InputError
from autograder.gradebook.class_work import FileToGrade
from autograder.gradebook.store.cache_key import CacheKey, digest
from autograder.gradebook.store.folder import OutputFolder
from autograder.gradebook.store.records import Outline, Record
from bellmark.reading.work import HandIn


class ResultCache(NamedTuple):
    """Anything that was stored under another cache key is out of date, and counts as missing."""

    out: OutputFolder
    cache_key: CacheKey

    def outline(self) -> Outline | None:
        outline = self.out.cached("outline", Outline)
        return outline if outline and outline.cache_key == self.cache_key else None

    def record(self, key: str) -> Record | None:
        record = self.out.cached(f"results/{key}", Record)
        return record if record and record.cache_key == self.cache_key else None

    def records(self, files: Iterable[FileToGrade]) -> Iterator[tuple[FileToGrade, Record]]:
        for file in files:
            if not (record := self.record(file.key)):
                raise InputError(
                    f"{file.submission.id} has no stored result. Grade the class again."
                )
            yield file, record

    def add(self, key: str, record: Record) -> None:
        """A fault of the grader is not stored, so the next run tries that file again."""
        if not record.result.fault:
            self.out.cache(f"results/{key}", record)


def file_key(file: HandIn) -> str:
    """Return a digest of the file. Stored histories use it, so its formula must not change."""
    suffix = "" if file.problem else PurePosixPath(file.name).suffix.lower()
    beside = (part for path, data in sorted(file.beside.items()) for part in (path.encode(), data))
    return digest(file.data, suffix.encode(), file.problem.encode(), *beside)
