"""Grade many submissions at once: one judge process, with its own slot, for each job."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, TypeVar

from autograder.common.errors import GraderFault
from autograder.common.kit import kit_secrets
from autograder.common.results import Result
from autograder.engine.hidden_tests import HiddenTests
from autograder.homework.finding import uses_torch
from autograder.loading.load import load_homework
from autograder.sandbox.slots import ConfinementUnavailable, ForkServer, Slot, UnconfinedSlot
from bellmark.reading.notebooks import Empty, Unreadable, Work
from bellmark.reading.work import Source, read_work

T = TypeVar("T")

_judge: tuple[HiddenTests, Slot]
"""In a judge process, what it grades with."""


def default_jobs() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1


class Grader:
    """The engine's front door. Use it in a `with` block.

    Args:
        folder: The homework's folder.
        seed: The course's private seed.
        secrets: Files and folders that student code must not read, besides the kit's own.
        jobs: How many submissions to grade at once.
        confined: None means "where that is possible", for code that is trusted.
    """

    def __init__(
        self,
        folder: Path,
        seed: str,
        secrets: Iterable[Path] = (),
        jobs: int = 1,
        confined: bool | None = True,
    ) -> None:
        with contextlib.ExitStack() as stack:
            server = None
            tolerated = [ConfinementUnavailable] if confined is None else []
            if confined is not False:
                with contextlib.suppress(*tolerated):
                    server = ForkServer(jobs, uses_torch(folder))
                    stack.callback(server.close)
            self.homework = load_homework(folder)
            self.hidden_tests = HiddenTests(self.homework, seed)
            if torch := sys.modules.get("torch"):
                torch.set_num_threads(1)
            harnesses = {question.kind.harness for question in self.homework.questions}
            self.slots: Sequence[Slot] = [UnconfinedSlot(uses_torch(folder), harnesses)]
            if server:
                with contextlib.suppress(*tolerated):
                    server.seal([*kit_secrets(), folder, *secrets], harnesses)
                    self.slots = server.slots
            self._stack = stack.pop_all()

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *exception: Any) -> None:
        self._stack.close()

    def grade(self, source: Source) -> Result:
        """Grade one file, or its cells. A fault of the grader is in the result's `fault`."""
        return grade_source(self.hidden_tests, self.slots[0], source)

    def map(
        self, task: Callable[[HiddenTests, Slot, Any], T], items: Iterable[Any]
    ) -> Iterator[tuple[int, T]]:
        """Yield each item's position and what `task`, a top-level function, returns for it."""
        if len(self.slots) == 1:
            yield from (
                (i, task(self.hidden_tests, self.slots[0], item)) for i, item in enumerate(items)
            )
            return
        context = multiprocessing.get_context("fork")
        tickets = context.Value("i", 0)
        pool = ProcessPoolExecutor(
            len(self.slots), context, _become_judge, (self.hidden_tests, self.slots, tickets)
        )
        # Only a few are handed out ahead, so that memory does not grow with the class.
        running: dict[Future[T], int] = {}
        queue = enumerate(items)
        try:
            while True:
                for position, item in queue:
                    running[pool.submit(_run_in_judge, task, item)] = position
                    if len(running) >= 2 * len(self.slots):
                        break
                if not running:
                    break
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except BrokenProcessPool as error:
            raise GraderFault("A judge process died.") from error
        finally:
            if running:  # hanging up on the server is what ends a judge's wait for a worker
                self._stack.close()
            pool.shutdown(cancel_futures=True)


def grade_source(hidden_tests: HiddenTests, slot: Slot, source: Source) -> Result:
    return read_and_grade(hidden_tests, slot, source)[1]


def read_and_grade(
    hidden_tests: HiddenTests, slot: Slot, source: Source
) -> tuple[Work | None, Result]:
    """Never raises: an unreadable file and a fault of the grader are both told in the result."""
    work = None
    try:
        work = read_work(source)
        return work, hidden_tests.grade(work, slot)
    except Unreadable as cause:
        return work, hidden_tests.unreadable(str(cause), isinstance(cause, Empty))
    except GraderFault as fault:
        return work, hidden_tests.fault(str(fault))
    except Exception:
        return work, hidden_tests.fault(traceback.format_exc())


def _become_judge(hidden_tests: HiddenTests, slots: Sequence[Slot], tickets: Any) -> None:
    from autograder.sandbox.confinement import die_with_parent

    global _judge
    die_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with tickets.get_lock():
        _judge = (hidden_tests, slots[tickets.value])
        tickets.value += 1
    gc.freeze()


def _run_in_judge(task: Callable[[HiddenTests, Slot, Any], T], item: Any) -> T:
    return task(*_judge, item)
