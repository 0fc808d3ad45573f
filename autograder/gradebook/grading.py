"""Run student code. This module imports the engine, so an unchanged rerun does not import it."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial

from autograder.common.errors import InputError
from autograder.engine import grader as engine
from autograder.engine.hidden_tests import HiddenTests
from autograder.gradebook.class_work import FileToGrade
from autograder.gradebook.request import Request
from autograder.gradebook.store.cache_key import CacheKey
from autograder.gradebook.store.records import Record
from autograder.gradebook.store.result_cache import ResultCache, file_key
from autograder.homework.plots import plots_of
from autograder.sandbox.slots import Slot
from bellmark.reading.work import HandIn


def start_grader(request: Request, seed: str) -> engine.Grader:
    jobs = request.jobs or engine.default_jobs()
    if all(path.suffix in (".ipynb", ".py") for path in request.paths):
        jobs = min(jobs, len(request.paths))
    return engine.Grader(request.homework, seed, request.secrets, jobs, request.confined)


def grade_files(
    grader: engine.Grader, files: Sequence[FileToGrade], cache: ResultCache
) -> Generator[tuple[FileToGrade, Record], None, None]:
    """Store and yield each result as soon as it is ready. Identical files are graded once."""
    by_key = defaultdict(list)
    for file in files:
        by_key[file.key].append(file)
    groups = list(by_key.values())
    graded = grader.map(partial(_grade, cache.cache_key), (_read(group[0]) for group in groups))
    with closing(graded):  # type: ignore[type-var]
        for position, record in graded:
            cache.add(groups[position][0].key, record)
            yield from ((file, record) for file in groups[position])


def _read(file: FileToGrade) -> HandIn:
    hand_in = file.choice.hand_in()
    if file_key(hand_in) != file.key:
        raise InputError(
            f"The file of {file.submission.id} changed during grading. "
            "Finished grades are kept: run the same command again."
        )
    return hand_in


def _grade(cache_key: CacheKey, hidden_tests: HiddenTests, slot: Slot, file: HandIn) -> Record:
    work, result = engine.read_and_grade(hidden_tests, slot, file)
    if work is None:
        return Record(cache_key, result, [])
    given = set(hidden_tests.handed_out)
    code = [
        (number, cell.source)
        for number, cell in enumerate(work.cells, start=1)
        if cell.kind == "code" and cell not in given and cell.source.strip()
    ]
    return Record(
        cache_key, result, code, dict(work.modules), plots_of(work, hidden_tests.homework)
    )
