"""One submission's code, loaded into one worker after another, within its time budget."""

import contextlib
import marshal
from collections import Counter
from functools import cache
from typing import Any, NamedTuple

from autograder.homework.questions import Question
from autograder.sandbox import limits
from autograder.sandbox.forks import CRASHED, Fork, Stopped
from autograder.sandbox.slots import Slot
from autograder.sandbox.worker import StatementToRun
from bellmark.judging.probe import Call, Observation
from bellmark.judging.public import Run
from bellmark.reading.program import Program
from bellmark.reading.statements import Statement


class Undefined(Exception):
    """The submission has no function of that name."""


class RetryOptions(NamedTuple):
    """How the submission is changed while one answer is graded."""

    helpers: frozenset[Question] = frozenset()
    """The questions whose answers are replaced by the reference."""
    left_out: frozenset[Statement] = frozenset()


class TooSlow(Exception):
    """An answer did not finish its public cases.

    Attributes:
        line: Where it spent most of its time, if that is known.
        is_stuck: Whether a single call took the time. If not, its calls do return.
    """

    def __init__(self, line: str, is_stuck: bool) -> None:
        self.line, self.is_stuck = line, is_stuck


class Runner:
    """Runs a submission's answers, and starts a new worker whenever the last cannot be used.

    Attributes:
        dropped: The statements that hung or crashed, and what each did. They are not run again.
        errors: Statements that raised an error. Safe to show: the worker that reported them saw
            no hidden case.
        raised: The errors of the answer that was run last. Never show their text.
    """

    def __init__(self, program: Program, slot: Slot) -> None:
        self.program, self.slot = program, slot
        self.dropped: dict[Statement, str] = {}
        self.errors: dict[Statement, Any] = {}
        self.raised: list[Any] = []
        self._loaded: RetryOptions | None = None
        self._fork: Fork | None = None
        self._saw_hidden = False
        self._disclosed: set[str] = set()
        self._spent = 0.0
        self._steps = {statement: _to_run(statement) for statement in program.statements}

    @property
    def spent(self) -> float:
        return self._spent + (self._fork.used if self._fork else 0.0)

    def hidden(
        self,
        question: Question,
        options: RetryOptions,
        seconds: float | None = None,
    ) -> Run:
        """Return a way to run the answer on hidden cases.

        A worker that has been given a question's reference never judges that question.
        """
        if question.id in self._disclosed:
            self.close()
        if self._loaded != options:
            self._prepare(options)
        self._saw_hidden = True
        return self._runner_for(question, seconds or limits.QUESTION_SECONDS)

    def public(self, question: Question) -> Run:
        """Return a way to run the answer in a worker that holds nothing secret."""
        self._prepare_public()
        return self._runner_for(question, limits.QUESTION_SECONDS)

    def watched(self, question: Question) -> Run:
        """Like `public`, for an answer that has timed out. The run may raise `TooSlow`."""
        fork = self._prepare_public()

        def run(calls: list[Call]) -> list[Observation]:
            lines: Counter[str] = Counter()
            start = call_start = fork.used
            call, is_stuck = 1, True
            with contextlib.suppress(Stopped):
                fork.send(limits.STUCK_SECONDS, "run_watched", question.id, calls)
                while fork.used - call_start < limits.STUCK_SECONDS and lines.total() < 1000:
                    message = fork.receive(limits.STUCK_SECONDS)
                    if "done" in message:
                        return _observations(message, calls)
                    lines[str(message.get("at"))[:300]] += 1
                    if message.get("call") != call:
                        call, call_start = message.get("call", 0), fork.used
                    if fork.used - start > 3 * limits.STUCK_SECONDS:
                        is_stuck = False
                        break
            self.close()
            raise TooSlow(max(lines, key=lines.__getitem__, default=""), is_stuck)

        return run

    def is_newer_python(self, text: str) -> bool:
        """Ask a worker that holds no student code."""
        self.close()
        with contextlib.closing(self.slot.start()) as fork, contextlib.suppress(Stopped):
            fork.send(limits.STATEMENT_SECONDS, "is_newer_python", text)
            return fork.receive(limits.STATEMENT_SECONDS).get("done") is True
        return False

    def close(self) -> None:
        if self._fork:
            self._spent += self._fork.used
            fork, self._fork, self._loaded = self._fork, None, None
            self._saw_hidden, self._disclosed = False, set()
            fork.close()

    def _limit(self, seconds: float) -> float:
        return (
            seconds if self.spent < limits.PATIENCE_SECONDS else min(seconds, limits.SHORT_SECONDS)
        )

    def _runner_for(self, question: Question, seconds: float) -> Run:
        fork = self._fork
        assert fork is not None
        limit = self._limit(seconds)
        deadline = fork.used + limit
        self.raised = []

        def run(calls: list[Call]) -> list[Observation]:
            try:
                fork.send(deadline - fork.used, "run", question.id, calls)
                observations = _observations(fork.receive(deadline - fork.used), calls)
            except Stopped as stop:
                self.close()
                if stop.status == "timeout":
                    raise Stopped("timeout", f"did not finish within {limit:.2g} seconds") from None
                raise
            self.raised += [seen["error"] for seen in observations if "error" in seen]
            return observations

        return run

    def _prepare_public(self) -> Fork:
        if self._saw_hidden or not self._fork:
            self.close()
            self._prepare(RetryOptions())
        assert self._fork is not None
        return self._fork

    def _prepare(self, options: RetryOptions) -> None:
        """Load the program, leaving out one statement after another until it loads."""
        if self.program.doubtful:  # running them twice in one worker could change the result
            self.close()
        while True:
            if self.spent > limits.SUBMISSION_SECONDS:
                self.close()
                raise Stopped("timeout", "was not reached in the time allowed for one submission")
            if self.spent > limits.PATIENCE_SECONDS / 2:
                skipped = dict.fromkeys(self.program.doubtful, "was skipped to save time")
                self.dropped = skipped | self.dropped
            self._fork = self._fork or self.slot.start()
            self._disclosed |= {d.name for q in options.helpers for d in q.definition.closure}
            if self._load(self._fork, options):
                self._loaded = options
                return
            self.close()

    def _load(self, fork: Fork, options: RetryOptions) -> bool:
        left_out = options.left_out.union(self.dropped)
        statements = [s for s in self.program.statements if s not in left_out]
        steps = [self._steps[statement] for statement in statements]
        references = {
            helper.id: (_reference_code(helper), self.program.parameters_of(helper.id))
            for helper in options.helpers
        }
        sources = {s.code.co_filename: s.source for s in statements if not s.from_kit}
        running, seconds = None, limits.STATEMENT_SECONDS
        try:
            protected, modules = self.program.protected, self.program.modules
            fork.send(seconds, "load", steps, protected, references, sources, modules)
            for _ in range(10 * len(steps) + 1):
                message = fork.receive(self._limit(seconds))
                index = message.get("starting")
                if type(index) is int and 0 <= index < len(steps):
                    running = statements[index]
                    doubtful = running in self.program.doubtful
                    seconds = limits.DOUBTFUL_SECONDS if doubtful else limits.STATEMENT_SECONDS
                    if self.spent > limits.SUBMISSION_SECONDS:
                        raise Stopped("timeout", "was not reached in the time allowed")
                elif isinstance(errors := message.get("done"), dict):
                    if not (self._saw_hidden or self._disclosed):
                        found = ((s, errors.get(str(i))) for i, s in enumerate(statements))
                        self.errors = {statement: error for statement, error in found if error}
                    return True
            raise Stopped("crashed", CRASHED)
        except Stopped as stop:
            if running is None:
                self.close()
                raise
            self.dropped[running] = str(stop)
            return False


def _observations(message: dict[str, Any], calls: list[Call]) -> list[Observation]:
    reply = message.get("done", False)
    if reply is None:
        raise Undefined
    if not isinstance(reply, list) or [type(seen) for seen in reply] != [dict] * len(calls):
        raise Stopped("crashed", CRASHED)
    return reply


def _to_run(statement: Statement) -> StatementToRun:
    harmless = statement.is_inert and (statement.is_function or statement.from_kit)
    return StatementToRun(marshal.dumps(statement.code), statement.binds, announced=not harmless)


@cache
def _reference_code(helper: Question) -> bytes:
    # optimize=2 leaves the docstrings out.
    return marshal.dumps(compile(helper.definition.standalone, "<helper>", "exec", optimize=2))
