"""Mark a submission's answers, in an order that lets the reference stand in for wrong helpers."""

from collections.abc import Callable, Iterator, Mapping

from autograder.cases import Paper
from autograder.kinds.value import Answer
from autograder.marking import Marker
from autograder.publishing import publish, publish_without_hints
from autograder.questions import Question
from autograder.results import QuestionResult, Status
from autograder.runner import Runner, Setting, Undefined
from autograder.sandbox import limits
from autograder.sandbox.forks import Stopped
from bellmark.judging.explain import explain_error
from bellmark.judging.public import Verdict, judge_publicly
from bellmark.reading.program import Program
from bellmark.reading.statements import code_size

MAX_NOTES = 10


def public_verdict(runner: Runner, question: Question, with_hint: bool = True) -> Verdict:
    if message := _syntax_error(runner.program, question):
        return Verdict(question.id, "failed", detail=message)
    try:
        published = publish(question) if with_hint else publish_without_hints(question)
        return judge_publicly(question.id, published, runner.public(question))
    except Undefined:
        return Verdict(question.id, "failed", detail=_undefined(question))
    except Stopped as stop:
        return Verdict(question.id, "failed", detail=f"It {stop}.")


class Sitting:
    """One submission's marks, as they are made."""

    def __init__(self, papers: Mapping[Question, Paper], runner: Runner) -> None:
        self.papers, self.runner, self.program = papers, runner, runner.program
        self.questions = list(papers)
        self.results: dict[Question, QuestionResult] = {}
        self._two_answers: list[str] = []
        self.calls = {question: self._called_by(question) for question in self.questions}

    def mark_all(self, on_marked: Callable[[QuestionResult], None]) -> list[QuestionResult]:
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
                on_marked(self.results[question])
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
        """Mark the answer, and keep a better score that it gets in another setting."""
        before = self.runner.spent
        best = self._mark(question, Setting(stand_ins))
        seconds = min(
            limits.QUESTION_SECONDS, limits.SHORT_SECONDS + 3 * (self.runner.spent - before)
        )
        for setting in self._second_turns(question, stand_ins, best):
            result = self._mark(question, setting, best.score, seconds)
            if result.score > best.score:
                best = result
                if setting.left_out and isinstance(question.kind, Answer):
                    self._two_answers.append(question.id)
            if best.status == "correct":
                break
        self.results[question] = best

    def _second_turns(
        self, question: Question, stand_ins: frozenset[Question], first: QuestionResult
    ) -> Iterator[Setting]:
        if first.status == "correct":
            return
        if first.status == "error" and self.results and not first.mistake:
            self.runner.close()  # an earlier answer may have spoilt a global
            yield Setting(stand_ins)
        # A scratch cell further down may have reused the name of a constant or a helper.
        later = self.program.later_changes(question.id)
        if later and first.status not in ("blank", "missing"):
            yield Setting(stand_ins, later)
        # An answer may rely on its helper's very fault, so it gets a turn as it was written.
        if stand_ins:
            yield Setting()
        # A helper may be right in value, yet of a type that its caller chokes on.
        if first.status == "error" and (replaceable := self._replaceable(question)) != stand_ins:
            yield Setting(replaceable)

    def _mark(
        self,
        question: Question,
        setting: Setting,
        to_beat: float | None = None,
        seconds: float | None = None,
    ) -> QuestionResult:
        if message := _syntax_error(self.program, question):
            return zero(question, "error", message)
        try:
            run = self.runner.hidden(question, setting, seconds)
            result = Marker(self.papers[question], run).mark(to_beat)
        except Undefined:
            result = zero(question, "missing", _undefined(question))
        except Stopped as stop:
            result = zero(question, stop.status, f"It {stop}.")
        result.helpers = sorted(helper.id for helper in setting.helpers)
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
            f"Cell {cell}, line {broken.line} is not valid Python: {broken.problem}."
            for cell, broken in self.program.broken
        ]
        for statement, cause in self.runner.dropped.items():
            notes.append(f"Cell {statement.cell}, line {statement.node.lineno} {cause}.")
        for statement, error in self.runner.errors.items():
            if not statement.from_kit:
                where = f"Cell {statement.cell}, line {statement.node.lineno}"
                notes.append(f"{where}: {explain_error(error).splitlines()[0]}")
        return [*self._redefined(), *notes][:MAX_NOTES]

    def _redefined(self) -> list[str]:
        lost = (result.id for result in self.results.values() if result.status != "correct")
        return [
            f"{name} is defined {len(cells)} times. The last, in cell {cells[-1]}, was graded."
            for name in lost
            if len(cells := self.program.cells_defining(name)) > 1
        ]

    def flags(self) -> list[str]:
        """Say why a person should look, where points may have been lost unjustly."""
        lost = [result for result in self.results.values() if result.status != "correct"]
        flags = [f"{r.id}: {r.message}" for r in lost if r.status in ("timeout", "crashed")]
        flags += self._redefined()
        flags += [f"{id} is right only until a later cell changes it." for id in self._two_answers]
        if any("CUDA" in result.message for result in lost):
            flags.append("Points were lost, and it uses a GPU, which the grader lacks.")
        if lost and self.runner.dropped:
            flags.append("Points were lost, and a statement was stopped or skipped.")
        failed_import = any(statement.is_import for statement in self.runner.errors)
        if (lost and failed_import) or any("ModuleNotFoundError" in r.message for r in lost):
            flags.append("Points were lost, and it uses a module that cannot be imported here.")
        if all(result.status == "missing" for result in self.results.values()):
            flags.append("It defines none of this homework's functions. Is it another homework?")
        return flags


def zero(question: Question, status: Status, message: str) -> QuestionResult:
    return QuestionResult(question.id, 0.0, question.points, status, message=message)


def _undefined(question: Question) -> str:
    return f"No function named {question.id} was found."


def _syntax_error(program: Program, question: Question) -> str:
    if found := program.syntax_error_in(question.id):
        cell, broken = found
        return f"It has a syntax error in cell {cell}, line {broken.line}: {broken.problem}."
    return ""
