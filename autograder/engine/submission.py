"""Mark a submission's answers, in an order that lets the reference stand in for wrong helpers."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from autograder.common.results import Hold, QuestionResult, Status
from autograder.engine.outside_causes import OutsideCauses
from autograder.engine.runner import RetryOptions, Runner, Undefined
from autograder.homework.case_sets import CaseSet
from autograder.homework.questions import Question
from autograder.kinds.value import Answer
from autograder.sandbox import limits
from autograder.sandbox.forks import CRASHED, Stopped
from autograder.scoring.public_cases import publish, publish_without_hints
from autograder.scoring.scorer import Scorer
from bellmark.judging.explain import explain_error
from bellmark.judging.public import Verdict, judge_publicly
from bellmark.reading.notebooks import Work
from bellmark.reading.statements import code_size

MAX_NOTES = 10
MAX_EARLIER_DEFINITIONS = 4
PASSED_THERE = "The saved notebook shows that check() passed, but the same check fails here."


def public_verdict(runner: Runner, question: Question, with_hint: bool = True) -> Verdict:
    runner.raised = []
    if message := runner.program.syntax_error_in(question.id):
        return Verdict(question.id, "failed", detail=message)
    try:
        published = publish(question) if with_hint else publish_without_hints(question)
        return judge_publicly(question.id, published, runner.public(question))
    except Undefined:
        return Verdict(question.id, "failed", detail=_undefined(question.id))
    except Stopped as stop:
        return Verdict(question.id, "failed", detail=f"It {stop}.")


def with_caution(verdict: Verdict, causes: OutsideCauses) -> Verdict:
    """Add why the public check that was just run may pass in the student's own kernel."""
    name, program = verdict.name, causes.program
    if verdict.status == "passed":
        return verdict
    is_absent = verdict.status == "blank" or verdict.detail == _undefined(name)
    caution = causes.of_failure(name, is_absent, causes.runner.raised)
    if not caution and len(bindings := program.own_bindings(name)) > 1:
        caution = (
            f"It is defined more than once. The grader takes the last, in {bindings[-1].place}."
        )
    return verdict._replace(caution=caution or PASSED_THERE * (name in causes.work.passed))


class SubmissionGrader:
    """One submission's marks, as they are made."""

    def __init__(self, case_sets: Mapping[Question, CaseSet], work: Work, runner: Runner) -> None:
        self.case_sets, self.runner, self.program = case_sets, runner, runner.program
        self.causes = OutsideCauses(work, runner)
        self._raised: dict[Question, list[Any]] = {}
        self.questions = list(case_sets)
        self.results: dict[Question, QuestionResult] = {}
        self._two_answers: list[str] = []
        self.calls = {question: self._called_by(question) for question in self.questions}

    def grade_all(self, on_graded: Callable[[QuestionResult], None]) -> list[QuestionResult]:
        waiting = list(self.questions)
        while waiting:
            ready = {
                question: self._stand_ins(question)
                for question in waiting
                if all(helper in self.results for helper in self.calls[question])
            }
            # Those that need no reference go first, while the worker holds none.
            helpers = min(ready.values(), key=len)
            for question in [question for question in ready if ready[question] == helpers]:
                self._settle(question, ready[question])
                on_graded(self.results[question])
                waiting.remove(question)
        for question, result in self.results.items():
            self._explain(question, result)
        return [self.results[question] for question in self.questions]

    def _called_by(self, question: Question) -> list[Question]:
        """Return the questions whose answers this answer uses, and that do not use it in turn."""
        reach, used = self.program.reach, self.program.reach(question.id)
        return [q for q in self.questions if q.id in used and question.id not in reach(q.id)]

    def _replaceable(self, question: Question) -> frozenset[Question]:
        """Return the helpers that the reference may stand in for.

        A blank one counts only if the question builds on it, so that handing the work to a
        blank function earns nothing. None may hold the answer to the question itself.
        """
        return frozenset(
            helper
            for helper in self.calls[question]
            if question.definition not in helper.definition.closure
            and (helper.id in question.helpers or self._is_attempted(helper))
        )

    def _is_attempted(self, question: Question) -> bool:
        """A placeholder, such as `return np.zeros(n)`, is far shorter than any answer."""
        if self.results[question].score or self.program.syntax_error_in(question.id):
            return True
        is_long = 4 * self.program.size_of(question.id) >= code_size(question.definition.node)
        return is_long and self.results[question].status != "blank"

    def _stand_ins(self, question: Question) -> frozenset[Question]:
        """Return those of them that are not right by themselves."""
        return frozenset(
            helper
            for helper in self._replaceable(question)
            if self.results[helper].status != "correct" or self.results[helper].helpers
        )

    def _settle(self, question: Question, stand_ins: frozenset[Question]) -> None:
        """Mark the answer, and keep a better score that it gets in another options."""
        before = self.runner.spent
        self.runner.raised = []
        best = self._grade(question, RetryOptions(stand_ins))
        self._raised[question] = self.runner.raised
        seconds = min(
            limits.QUESTION_SECONDS, limits.SHORT_SECONDS + 3 * (self.runner.spent - before)
        )
        for options in self._second_turns(question, stand_ins, best):
            result = self._grade(question, options, best.score, seconds)
            if result.score > best.score:
                best = result
                if options.left_out and isinstance(question.kind, Answer):
                    self._two_answers.append(question.id)
            if best.status == "correct":
                break
        best.cell = next(reversed(self.program.cells_defining(question.id)), None)
        self.results[question] = best

    def _second_turns(
        self, question: Question, stand_ins: frozenset[Question], first: QuestionResult
    ) -> Iterator[RetryOptions]:
        if first.status == "correct":
            return
        if first.status == "error" and self.results and not first.mistake:
            self.runner.close()  # an earlier answer may have spoilt a global
            yield RetryOptions(stand_ins)
        # A scratch cell further down may have reused the name of a constant or a helper.
        later = self.program.later_changes(question.id)
        if later and first.status not in ("blank", "missing"):
            yield RetryOptions(stand_ins, later)
        # An answer may rely on its helper's very fault, so it gets a turn as it was written.
        if stand_ins:
            yield RetryOptions()
        # A helper may be right in value, yet of a type that its caller chokes on.
        if first.status == "error" and (replaceable := self._replaceable(question)) != stand_ins:
            yield RetryOptions(replaceable)

    def _grade(
        self,
        question: Question,
        options: RetryOptions,
        to_beat: float | None = None,
        seconds: float | None = None,
    ) -> QuestionResult:
        if message := self.program.syntax_error_in(question.id):
            return zero(question, "error", message)
        try:
            run = self.runner.hidden(question, options, seconds)
            result = Scorer(self.case_sets[question], run).mark(to_beat)
        except Undefined:
            result = zero(question, "missing", _undefined(question.id))
        except Stopped as stop:
            result = zero(question, stop.status, f"It {stop}.")
        result.helpers = sorted(helper.id for helper in options.helpers)
        return result

    def _explain(self, question: Question, result: QuestionResult) -> None:
        if result.message or result.status == "correct":
            return
        if result.status == "blank":
            result.message = "It is not written yet, or hands its work to a function that is not."
        elif result.helpers:
            helpers = " and ".join(result.helpers)
            result.message = (
                f"It is still wrong when given a right {helpers}. "
                "Once those pass, check() will show where this one goes wrong."
            )
        elif (verdict := public_verdict(self.runner, question, with_hint=False)).status == "failed":
            result.message = verdict.detail[:4000]
        elif isinstance(question.kind, Answer):
            result.message = "The answer has the right form, but is not right."
        else:
            result.message = (
                "It passes the public checks, but not the same checks on other numbers. "
                "Does it assume something about its inputs that the docstring does not promise?"
            )

    def notes(self) -> list[str]:
        notes = [
            f"Cell {cell}, line {broken.line} could not be read as Python: {broken.problem}."
            for cell, broken in self.program.broken
        ]
        for statement, cause in self.runner.dropped.items():
            notes.append(f"{statement.place.capitalize()} {cause}.")
        for statement, error in self.runner.errors.items():
            if not statement.from_kit:
                where = statement.place.capitalize()
                notes.append(f"{where}: {explain_error(error).splitlines()[0]}")
        notes = [*self._redefined(), *notes]
        return notes[:MAX_NOTES] + [f"And {len(notes) - MAX_NOTES} more."] * (
            len(notes) > MAX_NOTES
        )

    def _redefined(self) -> list[str]:
        lost = (result.id for result in self.results.values() if result.status != "correct")
        return [
            f"{name} is defined {len(cells)} times. The last, in cell {cells[-1]}, was graded."
            for name in lost
            if len(cells := self.program.cells_defining(name)) > 1
        ]

    def flags(self) -> list[str]:
        """Say what is worth a look, though the score stands."""
        stopped = (r for r in self.results.values() if r.status in ("timeout", "crashed"))
        flags = [f"{result.id}: {result.message}" for result in stopped]
        flags += [f"{id} is right only until a later cell changes it." for id in self._two_answers]
        return flags

    def holds(self) -> list[Hold]:
        """Say where points may have been lost through the grader's doing."""
        lost = [
            question for question in self.questions if self.results[question].status != "correct"
        ]
        by_cause: dict[str, list[str]] = {}
        for question in lost:
            if cause := self._outside_cause(question):
                by_cause.setdefault(cause, []).append(question.id)
                if self.program.syntax_error_in(question.id):  # it may be none in a newer Python
                    self.results[question].message = cause
        if not by_cause and all(result.status == "missing" for result in self.results.values()):
            return [Hold("It defines none of this homework's functions. Is it another homework?")]
        return [Hold(f"{_listed(ids)}: {cause}", tuple(ids)) for cause, ids in by_cause.items()]

    def _outside_cause(self, question: Question) -> str:
        result = self.results[question]
        is_absent = result.status in ("blank", "missing")
        if cause := self.causes.of_failure(question.id, is_absent, self._raised[question]):
            return cause
        if result.status == "timeout" and self.runner.spent > limits.PATIENCE_SECONDS:
            return "It had less time than usual, because other code had used so much."
        if result.status == "crashed" and CRASHED in result.message:
            return "It crashed Python, which the confinement can cause."
        if question.id in self.causes.work.passed and not self._passes_check(question):
            return PASSED_THERE
        if result.status == "timeout" and self._is_only_slow(question):
            return "It ends on the public cases, so it may be right and only slow."
        return self._better_definition(question)

    def _passes_check(self, question: Question) -> bool:
        return public_verdict(self.runner, question, with_hint=False).status == "passed"

    def _is_only_slow(self, question: Question) -> bool:
        """Whether each public case ends soon, and none is seen to be wrong."""
        deadline = self.runner.spent + limits.QUESTION_SECONDS
        published = publish_without_hints(question)
        for case in published["cases"]:
            try:
                run = self.runner.public(question, limits.SHORT_SECONDS)
                if (
                    judge_publicly(question.id, published | {"cases": [case]}, run).status
                    != "passed"
                ):
                    return False
            except (Stopped, Undefined):
                return False
            if self.runner.spent > deadline:
                break
        return True

    def _better_definition(self, question: Question) -> str:
        """The last definition is graded. A person decides if an earlier one would score more."""
        bindings, score = self.program.own_bindings(question.id), self.results[question].score
        if len(bindings) < 2:
            return ""
        *earlier, _ = sorted({statement.text: at for at, statement in enumerate(bindings)}.values())
        if len(earlier) > MAX_EARLIER_DEFINITIONS:
            return f"It is defined in {len(earlier) + 1} ways, and only the last was graded."
        for at in reversed(earlier):
            options = RetryOptions(self._stand_ins(question), frozenset(bindings[at + 1 :]))
            if self._grade(question, options, to_beat=question.points).score > score:
                return (
                    f"The definition in {bindings[at].place} would score more, but "
                    f"{bindings[-1].place} replaces it."
                )
            if self.runner.raised and (
                cause := self.causes.of_failure(question.id, False, self.runner.raised)
            ):
                return (
                    f"Its earlier definition, in {bindings[at].place}, could not be judged. {cause}"
                )
        return ""


def _listed(ids: list[str]) -> str:
    return ", ".join(ids) if len(ids) < 5 else f"{', '.join(ids[:3])} and {len(ids) - 3} more"


def zero(question: Question, status: Status, message: str) -> QuestionResult:
    return QuestionResult(question.id, 0.0, question.points, status, message=message)


def _undefined(name: str) -> str:
    return f"No function named {name} was found."
