"""The process that holds a student's code. It gets inputs, and returns plain data."""

import inspect
import marshal
import os
import pickle
import signal
import socket
import sys
import traceback
import warnings
from itertools import takewhile
from types import FrameType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from autograder.sandbox import wire
from autograder.sandbox.survey import survey
from bellmark.judging import probe
from bellmark.judging.plain import dumps
from bellmark.reading.loading import remember_sources, run_statements
from bellmark.reading.modules import OwnModules

REPORT_SECONDS = 0.25


class StatementToRun(NamedTuple):
    """One top-level statement."""

    code: bytes
    binds: frozenset[str]
    announced: bool
    """Whether it could hang or crash, so that the judge must know when it starts."""


class Worker:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.namespace: dict[str, Any] = {}
        self.modules = OwnModules()

    def serve(self) -> None:
        """Answer requests, each a method's name and its arguments, until the judge hangs up."""
        while True:
            try:
                method, *arguments = pickle.loads(wire.receive(self.connection))
            except EOFError:
                return
            try:
                self._send({"done": getattr(self, method)(*arguments)})
            except MemoryError:
                self.namespace.clear()
                self._send({"out of memory": True})

    def _send(self, message: Any) -> None:
        wire.send(self.connection, dumps(message).encode())

    def load(
        self,
        steps: list[StatementToRun],
        protected: list[str],
        helpers: dict[str, tuple[bytes, list[str]]],
        sources: dict[str, str],
        modules: dict[str, str],
    ) -> dict[str, Any]:
        """Run the statements afresh, and return the error of each that failed, by its position."""
        main = sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(main)
        remember_sources(sources | modules)
        pinned = {name: _stand_in(name, *helper) for name, helper in helpers.items()}
        self.modules.provide(modules, pinned)
        probe.seed_everything(0)
        binds = [step.binds for step in steps]
        errors = run_statements(
            self.namespace, binds, lambda at: self._execute(at, steps[at]), protected, pinned
        )
        return {str(index): error for index, error in errors.items()}

    def _execute(self, index: int, step: StatementToRun) -> dict[str, str] | None:
        if step.announced:
            self._send({"starting": index})
        try:
            exec(marshal.loads(step.code), self.namespace)
        except MemoryError:
            raise
        except BaseException as error:
            return probe.describe_error(error)
        return None

    def run(self, name: str, calls: list[probe.Call]) -> list[probe.Observation] | None:
        """Probe one answer on some cases. None if there is no such function."""
        fn = self.namespace.get(name)
        if not callable(fn):
            return None
        # What one answer left switched on must not cost another its points.
        warnings.simplefilter("ignore")
        np.seterr(all="ignore")
        if torch := sys.modules.get("torch"):
            torch.set_grad_enabled(True)
        return probe.run_calls(fn, calls)

    def run_watched(self, name: str, calls: list[probe.Call]) -> list[probe.Observation] | None:
        """Like `run`, but report a few times a second which line is running, and in which call."""
        here = inspect.currentframe()
        calls_seen: list[FrameType] = []

        def report(_: int, frame: FrameType | None) -> None:
            stack = takewhile(lambda pair: pair[0] is not here, traceback.walk_stack(frame))
            if own := [pair for pair in stack if probe.is_students(pair[0])]:
                if own[-1][0] not in calls_seen[-1:]:
                    calls_seen.append(own[-1][0])
                self._send({"at": probe.describe_line(*own[0]), "call": len(calls_seen)})

        if not hasattr(signal, "setitimer"):  # unconfined, on Windows
            return self.run(name, calls)
        signal.signal(signal.SIGALRM, report)
        signal.setitimer(signal.ITIMER_REAL, REPORT_SECONDS, REPORT_SECONDS)
        try:
            return self.run(name, calls)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def is_newer_python(self, text: str) -> bool:
        """Whether a parser of the latest Python accepts the text, which could crash it."""
        import libcst

        try:
            libcst.parse_module(text)
        except libcst.ParserSyntaxError:
            return False
        return True

    survey = staticmethod(survey)


def _stand_in(name: str, code: bytes, own_parameters: list[str]) -> Any:
    """Return the reference, callable as the student's own version is: a parameter may have been
    renamed or added."""
    namespace: dict[str, Any] = {}
    exec(marshal.loads(code), namespace)
    reference = namespace[name]
    parameters = list(inspect.signature(reference).parameters)
    if own_parameters == parameters or len(own_parameters) < len(parameters):
        return reference

    def adapted(*arguments: Any, **keywords: Any) -> Any:
        given = dict(zip(own_parameters, arguments, strict=False)) | keywords
        return reference(*(given[own] for own in own_parameters[: len(parameters)]))

    return adapted


def silence() -> None:
    """Give the process no input, and let its output go nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
