"""Decide which lost points a person must look at, because the grader may be the cause."""

from autograder.common.results import Hold
from autograder.engine.feedback import ONLY_SLOW, public_verdict
from autograder.engine.outside_causes import OutsideCauses
from autograder.engine.runner import RetryOptions
from autograder.engine.submission import SubmissionGrader, not_found
from autograder.homework.questions import Question
from autograder.sandbox import limits
from autograder.sandbox.forks import CRASHED
from bellmark.judging.public import Verdict

MAX_EARLIER_DEFINITIONS = 4
PASSED_THERE = "The saved notebook shows that check() passed, but the same check fails here."


def with_caution(verdict: Verdict, causes: OutsideCauses) -> Verdict:
    """Add why the public check that has just failed may pass in the student's own kernel."""
    name = verdict.name
    if verdict.status == "passed":
        return verdict
    is_absent = verdict.status == "blank" or verdict.detail == not_found(name)
    caution = causes.of_failure(name, is_absent, causes.runner.raised)
    if not caution and len(bindings := causes.program.own_bindings(name)) > 1:
        caution = f"It is defined more than once. The last, in {bindings[-1].place}, is graded."
    return verdict._replace(caution=caution or PASSED_THERE * (name in causes.work.passed))


def holds_of(graded: SubmissionGrader, causes: OutsideCauses) -> list[Hold]:
    by_cause: dict[str, list[str]] = {}
    for question in graded.case_sets:
        result = graded.results[question]
        if result.status != "correct" and (cause := _cause(question, graded, causes)):
            by_cause.setdefault(cause, []).append(question.id)
            if graded.program.syntax_error_in(question.id):  # a newer Python may accept it
                result.message = cause
    if not by_cause and all(result.status == "missing" for result in graded.results.values()):
        return [Hold("It defines none of this homework's functions. Is it another homework?")]
    return [Hold(f"{_listed(ids)}: {cause}", tuple(ids)) for cause, ids in by_cause.items()]


def _cause(question: Question, graded: SubmissionGrader, causes: OutsideCauses) -> str:
    result, runner = graded.results[question], graded.runner
    is_absent = result.status in ("blank", "missing")
    if cause := causes.of_failure(question.id, is_absent, graded.raised[question]):
        return cause
    if result.status == "timeout" and ONLY_SLOW in result.message:
        return ONLY_SLOW
    if result.status == "timeout" and runner.spent > limits.PATIENCE_SECONDS:
        return "It may have had less time than usual, because other code had used so much."
    if result.status == "crashed" and CRASHED in result.message:
        return "It crashed Python, which the confinement can cause."
    passed_there = question.id in causes.work.passed
    if passed_there and public_verdict(runner, question, with_hint=False).status != "passed":
        return PASSED_THERE
    return _better_definition(question, graded, causes)


def _better_definition(question: Question, graded: SubmissionGrader, causes: OutsideCauses) -> str:
    """The last definition is graded. A person decides if an earlier one would score more."""
    bindings, score = graded.program.own_bindings(question.id), graded.results[question].score
    earlier = sorted({statement.text: at for at, statement in enumerate(bindings)}.values())[:-1]
    if len(earlier) > MAX_EARLIER_DEFINITIONS:
        return f"It is defined in {len(earlier) + 1} ways, and only the last was graded."
    for at in reversed(earlier):
        options = RetryOptions(graded.wrong_helpers(question), frozenset(bindings[at + 1 :]))
        place = bindings[at].place
        if graded.grade(question, options, to_beat=question.points).score > score:
            return (
                f"The definition in {place} would score more, but {bindings[-1].place} replaces it."
            )
        errors = graded.runner.raised
        if errors and (cause := causes.of_failure(question.id, False, errors)):
            return f"Its earlier definition, in {place}, could not be judged. {cause}"
    return ""


def _listed(ids: list[str]) -> str:
    return ", ".join(ids) if len(ids) < 5 else f"{', '.join(ids[:3])} and {len(ids) - 3} more"
