"""Score a submission's answers, so that a wrong helper costs nothing in its callers."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from autograder.common.results import QuestionResult, Status
from autograder.engine.runner import RetryOptions, Runner, Undefined
from autograder.homework.case_sets import CaseSet
from autograder.homework.questions import Question
from autograder.kinds.value import Answer
from autograder.sandbox import limits
from autograder.sandbox.forks import Stopped
from autograder.scoring.naming import name_mistakes
from autograder.scoring.scorer import Scorer


class SubmissionGrader:
    """Grades each helper before the answers that call it.

    Attributes:
        results: Each question's best result.
        raised: The errors that each answer raised on the hidden cases. Never show their text.
        changed_later: The paper answers that are right only until a later cell changes them.
    """

    def __init__(self, case_sets: Mapping[Question, CaseSet], runner: Runner) -> None:
        self.case_sets, self.runner, self.program = case_sets, runner, runner.program
        self.results: dict[Question, QuestionResult] = {}
        self.raised: dict[Question, list[Any]] = {}
        self.changed_later: list[str] = []
        self._helpers = {question: self._called_by(question) for question in case_sets}

    def grade_all(self) -> None:
        waiting = list(self.case_sets)
        while waiting:
            ready = {
                question: self.wrong_helpers(question)
                for question in waiting
                if all(helper in self.results for helper in self._helpers[question])
            }
            # Those that need no reference go first, so that one worker can serve them all.
            fewest = min(ready.values(), key=len)
            for question in [question for question in ready if ready[question] == fewest]:
                self.results[question] = self._best_result(question, fewest)
                waiting.remove(question)

    def wrong_helpers(self, question: Question) -> frozenset[Question]:
        """Return the helpers that are replaced by the reference when this answer is graded."""
        return frozenset(
            helper
            for helper in self._replaceable(question)
            if self.results[helper].status != "correct" or self.results[helper].helpers
        )

    def grade(
        self,
        question: Question,
        options: RetryOptions,
        to_beat: float | None = None,
        seconds: float | None = None,
    ) -> QuestionResult:
        """Run the answer on the hidden cases once."""
        self.runner.raised = []
        if message := self.program.syntax_error_in(question.id):
            return zero(question, "error", message)
        try:
            run = self.runner.hidden(question, options, seconds)
            scorer = Scorer(self.case_sets[question], run)
            result = scorer.score(likely_to_fail=to_beat is not None)
            if result.status != "correct" and (to_beat is None or result.score > to_beat):
                raised = self.runner.raised
                # Naming gets time of its own, and running out of it leaves the score as it is.
                with contextlib.suppress(Stopped):
                    name_mistakes(result, scorer, self.runner.hidden(question, options, seconds))
                self.runner.raised = raised
        except Undefined:
            result = zero(question, "missing", not_found(question.id))
        except Stopped as stop:
            result = zero(question, stop.status, f"It {stop}.")
        result.helpers = sorted(helper.id for helper in options.helpers)
        return result

    def _called_by(self, question: Question) -> list[Question]:
        """Return the questions that this answer calls, leaving out any that call it back."""
        reach, used = self.program.reach, self.program.reach(question.id)
        return [q for q in self.case_sets if q.id in used and question.id not in reach(q.id)]

    def _replaceable(self, question: Question) -> frozenset[Question]:
        """Return the helpers that the reference may replace.

        A helper that was not attempted counts only if the question is meant to build on it.
        Otherwise a student could hand all the work to a blank function. A helper whose reference
        contains this question's answer never counts.
        """
        return frozenset(
            helper
            for helper in self._helpers[question]
            if question.definition not in helper.definition.closure
            and (helper.id in question.helpers or self._is_attempted(helper))
        )

    def _is_attempted(self, question: Question) -> bool:
        result = self.results[question]
        if result.score or self.program.syntax_error_in(question.id):
            return True
        return result.status != "blank" and not self.program.is_placeholder(question.id)

    def _best_result(self, question: Question, replaced: frozenset[Question]) -> QuestionResult:
        before = self.runner.spent
        best = self.grade(question, RetryOptions(replaced))
        self.raised[question] = self.runner.raised
        used = self.runner.spent - before
        seconds = min(limits.QUESTION_SECONDS, limits.SHORT_SECONDS + 3 * used)
        for options in self._retries(question, replaced, best):
            if best.status == "correct":
                break
            result = self.grade(question, options, best.score, seconds)
            if result.score > best.score:
                best = result
                if options.left_out and isinstance(question.kind, Answer):
                    self.changed_later.append(question.id)
        best.cell = next(reversed(self.program.cells_defining(question.id)), None)
        return best

    def _retries(
        self, question: Question, replaced: frozenset[Question], first: QuestionResult
    ) -> Iterator[RetryOptions]:
        """Yield the other ways to grade an answer that lost points. It keeps its best score."""
        if first.status in ("correct", "missing"):
            return
        raised = first.status == "error" and not first.message
        if raised:
            self.runner.close()  # another answer may have damaged this worker's globals
        # 1. Exactly as written. An answer may rely on the very fault of its helper.
        if replaced or raised:
            yield RetryOptions()
        # 2. Without the later cells that change a name which it uses.
        if first.status != "blank" and (later := self.program.later_changes(question.id)):
            yield RetryOptions(replaced, later)
        # 3. With every helper replaced. A right value may have a type that breaks its caller.
        if first.status == "error" and (every := self._replaceable(question)):
            yield RetryOptions(every)


def zero(question: Question, status: Status, message: str) -> QuestionResult:
    return QuestionResult(question.id, 0.0, question.points, status, message=message)


def not_found(name: str) -> str:
    return f"No function named {name} was found."
