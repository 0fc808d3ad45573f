"""Where judges get their workers: from the fork server, or unconfined as new processes."""

import contextlib
import itertools
import multiprocessing
import os
import pickle
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from autograder.common.errors import GraderFault, InputError
from autograder.sandbox import limits, windows_drives, wire
from autograder.sandbox.forks import Fork, Stopped
from autograder.sandbox.readable import Access

START_SECONDS = 120.0
_KEPT_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "TMPDIR", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_ENVIRONMENT = {
    **limits.ONE_THREAD,
    "LANG": "C.UTF-8",
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "USER": "student",
}
_FILES_PER_SURVEY = 20_000
_ELSEWHERE = "Grade on Linux, under WSL 2, or with the project's Dockerfile"


class ConfinementUnavailable(InputError):
    def __init__(self, cause: str, remedy: str = _ELSEWHERE) -> None:
        super().__init__(
            f"Student code cannot be confined here: {cause}. {remedy}. "
            "If you trust every submission, pass --unconfined."
        )


class Slot(Protocol):
    """Gives one judge one worker at a time."""

    def start(self) -> Fork: ...


class ForkServer:
    """Starts at once, and warms up while the caller loads the homework."""

    def __init__(self, n_slots: int, with_torch: bool) -> None:
        if sys.platform != "linux":
            raise ConfinementUnavailable("this is not Linux")
        ours, theirs = zip(*(socket.socketpair() for _ in range(n_slots)), strict=True)
        descriptors = [end.fileno() for end in theirs]
        path = [os.path.abspath(entry) for entry in sys.path]
        boot = (
            f"import sys; sys.path[:] = {path!r}; from autograder.sandbox import server; "
            f"server.main({with_torch}, {descriptors})"
        )
        kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        self._process = subprocess.Popen(
            [sys.executable, "-c", boot],
            stdin=subprocess.DEVNULL,
            env=kept | _ENVIRONMENT,
            cwd="/",
            pass_fds=descriptors,
            start_new_session=True,  # Ctrl-C is for the command, which then hangs up on the server
        )
        for end in theirs:
            end.close()
        self.slots = [_ServerSlot(end) for end in ours]
        self._held = contextlib.ExitStack()

    def seal(self, secrets: Sequence[Path], harnesses: Iterable[str]) -> None:
        """Finish starting, and prove with a real fork that no file of `secrets` can be read."""
        control = self.slots[0].control
        access = Access(secrets)
        self._held.enter_context(windows_drives.held_open([*access.readable, *access.listable]))
        try:
            wire.send(control, pickle.dumps((access.readable, access.listable, sorted(harnesses))))
            if problem := wire.receive(control).decode():
                raise ConfinementUnavailable(problem)
        except (EOFError, ConnectionError):
            raise GraderFault("The fork server ended while starting.") from None

        forbidden = access.forbidden()
        libraries = [os.__file__, sys.modules["numpy"].__file__, sys.modules["bellmark"].__file__]
        with contextlib.closing(self.slots[0].start()) as fork:
            while files := list(itertools.islice(forbidden, _FILES_PER_SURVEY)):
                fork.send(START_SECONDS, "survey", files, libraries)
                survey = fork.receive(START_SECONDS)["done"]
                if survey["allowed"]:
                    raise _too_open(survey["allowed"][0])
                if survey["unreadable"]:
                    raise _too_closed(survey["unreadable"][0])

    def close(self) -> None:
        for slot in self.slots:
            with contextlib.suppress(OSError):
                slot.control.shutdown(socket.SHUT_RDWR)
            slot.control.close()
        self._process.wait()
        self._held.close()


def _too_open(deed: str) -> ConfinementUnavailable:
    if _has_landlock():
        remedy = "Keep the homework, the submissions and the output apart from Python's libraries"
    else:
        remedy = (
            "Without Landlock, every secret must lie in a folder that only root can enter "
            "(chmod 700)"
        )
    return ConfinementUnavailable(f"it could {deed}", remedy)


def _too_closed(library: str) -> ConfinementUnavailable:
    cause = f"it could not read {library}"
    if not _has_landlock():
        remedy = "Without Landlock, Python and its libraries must be readable by every user"
    elif windows_drives.among([library]):
        cause += ", because that lies on a Windows drive, where Landlock cannot grant access"
        remedy = (
            "Install Bellmark and its virtual environment in your Linux home folder (~). "
            "The submissions may stay where they are"
        )
    else:
        remedy = (
            "Python's libraries must be real files, not links, and their folder must not be "
            "given as the homework, the submissions or the output"
        )
    return ConfinementUnavailable(cause, remedy)


def _has_landlock() -> bool:
    from autograder.sandbox import landlock  # it can be imported only on Linux

    return landlock.version() > 0


class _ServerSlot:
    def __init__(self, control: socket.socket) -> None:
        self.control = control

    def start(self) -> Fork:
        ours, theirs = socket.socketpair()
        try:
            with theirs:
                socket.send_fds(self.control, [b"f"], [theirs.fileno()])
            pid, scratch = wire.receive(self.control).decode().split(" ", 1)
        except (EOFError, OSError) as error:
            ours.close()
            raise GraderFault("The fork server has gone.") from error
        return _ready(Fork(ours, int(pid), scratch, self._end))

    def _end(self) -> None:
        try:
            wire.send(self.control, b"")
        except OSError as error:
            raise GraderFault("The fork server has gone.") from error


class UnconfinedSlot:
    """Each worker is a new interpreter, with all the rights of whoever runs the grader."""

    def __init__(self, with_torch: bool, harnesses: Iterable[str]) -> None:
        self.warming = (with_torch, sorted(harnesses))

    def start(self) -> Fork:
        ours, theirs = socket.socketpair()
        scratch = tempfile.TemporaryDirectory(prefix="bellmark-", ignore_cleanup_errors=True)
        process = multiprocessing.get_context("spawn").Process(
            target=_work_unconfined, args=(theirs, scratch.name, *self.warming), daemon=True
        )
        with theirs:
            process.start()

        def end() -> None:
            process.kill()
            process.join()
            scratch.cleanup()

        return _ready(Fork(ours, process.pid or 0, scratch.name, end))


def _work_unconfined(
    connection: socket.socket, scratch: str, with_torch: bool, harnesses: list[str]
) -> None:
    from autograder.sandbox import warming, worker

    os.environ.update(_ENVIRONMENT)
    os.chdir(scratch)
    warming.warm_libraries(with_torch)
    warming.import_harnesses(harnesses)
    worker.silence()
    wire.send(connection, b'{"done":null}')
    worker.Worker(connection).serve()


def _ready(fork: Fork) -> Fork:
    """Until a worker has said that it is ready, whatever goes wrong is the grader's fault."""
    try:
        problem = fork.receive(START_SECONDS).get("unconfined")
    except Stopped as stop:
        problem = f"It {stop}."
    if problem:
        fork.close()
        raise GraderFault(f"A worker could not be started. {problem}")
    fork.used = 0.0
    return fork
