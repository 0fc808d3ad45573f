"""Results for a class's files: from the store where nothing has changed, else from the grader."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from autograder.gradebook.store.cache_key import CacheKey, cache_key_of, digest
from autograder.gradebook.store.folder import OutputFolder
from autograder.gradebook.store.records import Outline, Record
from bellmark.reading.work import HandIn, read_work

if TYPE_CHECKING:
    from autograder.engine.grader import Grader
    from autograder.engine.hidden_tests import HiddenTests
    from autograder.sandbox.slots import Slot


class _Job(NamedTuple):
    cache_key: CacheKey
    hand_in: HandIn


class ResultCache:
    """Starts the grader only when something needs it."""

    def __init__(
        self,
        homework: Path,
        seed: str,
        out: OutputFolder,
        start: Callable[[], "Grader"],
        given: Iterable[Path] = (),
    ) -> None:
        """`given` are the run's other files, which may lie in the homework's folder."""
        self.out, self._start = out, start
        inside = frozenset(p for p in map(Path.resolve, given) if p.is_relative_to(homework))
        self.cache_key = cache_key_of(homework, seed, inside)
        self.n_graded = 0

    @cached_property
    def grader(self) -> "Grader":
        return self._start()

    @cached_property
    def outline(self) -> Outline:
        outline = self.out.kept("outline", Outline)
        if outline is None or outline.cache_key != self.cache_key:
            outline = Outline.of(self.grader.homework, self.cache_key)
            self.out.keep("outline", outline)
        return outline

    def record(self, key: str) -> Record | None:
        record = self.out.kept(f"results/{key}", Record)
        return record if record and record.cache_key == self.cache_key else None

    def grade(
        self, files: Iterable[HandIn], report: Callable[[int, str, Record], None], afresh: bool
    ) -> None:
        """Call `report` with each file's position, key and record, once the record is safe."""
        waiting: list[tuple[int, str]] = []

        def jobs() -> Iterator[_Job]:
            for position, file in enumerate(files):
                key = _key(file)
                if not afresh and (record := self.record(key)):
                    report(position, key, record)
                else:
                    waiting.append((position, key))
                    yield _Job(self.cache_key, file)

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


def _key(file: HandIn) -> str:
    """The history knows a student's file by this, so the key of a lone file must not change."""
    suffix = "" if file.problem else PurePosixPath(file.name).suffix.lower()
    beside = (part for path, data in sorted(file.beside.items()) for part in (path.encode(), data))
    return digest(file.data, suffix.encode(), file.problem.encode(), *beside)


def _grade(hidden_tests: "HiddenTests", slot: "Slot", job: _Job) -> Record:
    from autograder.engine.grader import grade_source

    try:
        work = read_work(job.hand_in)
    except Exception:  # the engine meets it too, and tells an unreadable file from a fault
        return Record(job.cache_key, grade_source(hidden_tests, slot, job.hand_in), [])
    given = set(hidden_tests.handed_out)
    code = [
        (number, cell.source)
        for number, cell in enumerate(work.cells, start=1)
        if cell.kind == "code" and cell not in given and cell.source.strip()
    ]
    return Record(job.cache_key, grade_source(hidden_tests, slot, work), code, dict(work.modules))
