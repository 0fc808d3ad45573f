"""Results for a class's files: from the store where nothing has changed, else from the grader."""

import contextlib
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autograder.classwork.basis import Basis, basis_of, digest
from autograder.classwork.folder import OutputFolder
from autograder.classwork.records import Outline, Record
from autograder.intake.files import File
from bellmark.reading.notebooks import Unreadable, parse_cells

if TYPE_CHECKING:
    from autograder.batch import Grader
    from autograder.grading import Exam
    from autograder.sandbox.slots import Slot


class _Job(NamedTuple):
    basis: Basis
    data: bytes
    suffix: str
    problem: str = ""


class Engine:
    """Starts the grader only when something needs it."""

    def __init__(
        self, homework: Path, seed: str, out: OutputFolder, start: Callable[[], "Grader"]
    ) -> None:
        self.out, self._start = out, start
        self.basis = basis_of(homework, seed)
        self.n_graded = 0

    @cached_property
    def grader(self) -> "Grader":
        return self._start()

    @cached_property
    def outline(self) -> Outline:
        outline = self.out.kept("outline", Outline)
        if outline is None or outline.basis != self.basis:
            outline = Outline.of(self.grader.homework, self.basis)
            self.out.keep("outline", outline)
        return outline

    def record(self, key: str) -> Record | None:
        record = self.out.kept(f"results/{key}", Record)
        return record if record and record.basis == self.basis else None

    def grade(
        self, files: Iterable[File], report: Callable[[int, str, Record], None], afresh: bool
    ) -> None:
        """Call `report` with each file's position, key and record, once the record is safe."""
        waiting: list[tuple[int, str]] = []

        def jobs() -> Iterator[_Job]:
            for position, file in enumerate(files):
                job = self._job(file)
                key = digest(job.data, job.suffix.encode(), job.problem.encode())
                if not afresh and (record := self.record(key)):
                    report(position, key, record)
                else:
                    waiting.append((position, key))
                    yield job

        queue = jobs()
        if (first := next(queue, None)) is None:
            return
        graded = self.grader.map(_grade, chain([first], queue))
        with contextlib.closing(graded):  # type: ignore[type-var]
            for index, record in graded:
                position, key = waiting[index]
                if not record.result.fault:
                    self.out.keep(f"results/{key}", record)
                self.n_graded += 1
                report(position, key, record)

    def _job(self, file: File) -> _Job:
        try:
            return _Job(self.basis, file.read(), file.suffix)
        except Unreadable as cause:
            return _Job(self.basis, b"", "", str(cause))


def _grade(exam: "Exam", slot: "Slot", job: _Job) -> Record:
    from autograder.batch import grade_source

    try:
        if job.problem:
            raise Unreadable(job.problem)
        cells = parse_cells(job.data, job.suffix)
    except Unreadable as cause:
        return Record(job.basis, exam.unreadable(str(cause)), [])
    except Exception:
        return Record(job.basis, exam.fault(traceback.format_exc()), [])
    given = set(exam.handed_out)
    code = [
        (number, cell.source)
        for number, cell in enumerate(cells, start=1)
        if cell.kind == "code" and cell not in given and cell.source.strip()
    ]
    return Record(job.basis, grade_source(exam, slot, cells), code)
