"""Test a homework by grading its solution, its stub, each mistake and each variant."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.cases.versions import Mistake, Version
from autograder.common.results import QuestionResult
from autograder.engine.grader import grade_source
from autograder.engine.hidden_tests import HiddenTests
from autograder.homework.lesson import pieces, solutions
from autograder.homework.questions import Homework, Question
from autograder.kinds.value import Answer
from autograder.sandbox.slots import Slot
from bellmark.judging.public import Verdict


class KnownSubmission(NamedTuple):
    """A submission whose grade is known: the solution with at most one answer replaced."""

    label: str
    question: str | None = None
    version: int | None = None
    """A position in `versions_of(question)`."""


class Finding(NamedTuple):
    problems: list[str]
    caught_publicly: bool | None = None
    """Whether the students' `check` catches the mistake. None if this is no mistake in code."""


def versions_of(question: Question) -> list[Version]:
    return [*question.mistakes, *question.variants]


def known_submissions(homework: Homework) -> list[KnownSubmission]:
    return [
        KnownSubmission("solution"),
        KnownSubmission("stub"),
        *(
            KnownSubmission(f"{question.id} {version.id}", question.id, position)
            for question in homework.questions
            for position, version in enumerate(versions_of(question))
        ),
    ]


def verify_submission(hidden_tests: HiddenTests, slot: Slot, known: KnownSubmission) -> Finding:
    homework = hidden_tests.homework
    answers = {} if known.label == "stub" else solutions(homework)
    question = version = None
    if known.question and known.version is not None:
        question = homework.by_id[known.question]
        version = versions_of(question)[known.version]
        answers[question.id] = version.source(question.definition)
    cells = [piece.cell for piece in pieces(homework, answers)]
    result = grade_source(hidden_tests.about(_affected(homework, question)), slot, cells)
    if result.fault:
        return Finding([f"the grader failed: {result.fault}"])
    if not answers:
        return Finding([f"{r.id} is {r.status}" for r in result.questions if r.status != "blank"])

    wrong = question.id if question and isinstance(version, Mistake) else None
    problems = [_loss(r) for r in result.questions if r.id != wrong and r.status != "correct"]
    verdicts = hidden_tests.check_publicly(
        cells, slot, [question] if question else homework.questions
    )
    if not (question and isinstance(version, Mistake)):
        failed = [verdict for verdict in verdicts if verdict.status != "passed"]
        return Finding(problems + [f"check({v.name}) fails: {v.detail}" for v in failed])
    graded = next(r for r in result.questions if r.id == wrong)
    problems += _problems_with_mistake(version, graded, verdicts[0])
    on_paper = isinstance(question.kind, Answer)
    return Finding(problems, None if on_paper else verdicts[0].status == "failed")


def _affected(homework: Homework, changed: Question | None) -> list[Question]:
    """Return the questions that use the changed answer. The others need not be graded again."""
    return [
        q for q in homework.questions if not changed or changed.definition in q.definition.closure
    ]


def _loss(result: QuestionResult) -> str:
    missed = [criterion.title for criterion in result.criteria if criterion.passed is False]
    return f"{result.id} loses points ({result.status}) on {missed}: {result.message}"


def _problems_with_mistake(
    mistake: Mistake, graded: QuestionResult, verdict: Verdict
) -> Iterator[str]:
    if graded.status == "correct":
        yield "it is not caught: no case shows it"
    elif graded.mistake is None:
        yield f"it is caught, but not recognised ({graded.status}): {graded.message}"
    elif graded.hints != [mistake.hint]:
        yield f"it is taken for {' and '.join(graded.mistakes)}, with another hint"
    if (
        verdict.mistakes
        and mistake.hint not in verdict.hint
        and not mistake.symptom
        and graded.status != "error"
    ):
        yield f"check() takes it for {' and '.join(verdict.mistakes)}, with another hint"
