"""Answers that do no work, and whether a question would give one of them points."""

import inspect
from collections.abc import Iterator
from typing import Any

from autograder.cases.case import Case
from autograder.homework.case_sets import CaseSet
from autograder.homework.questions import Question
from autograder.scoring.scorer import Scorer
from bellmark.judging.probe import Function, probe, run_calls, seed_everything

SEEDS = ("proofreading", "second", "third", "fourth")


def idle_answer_that_scores(question: Question) -> str | None:
    """Describe an empty, constant or raising answer that earns points, if there is one.

    It must earn them on two seeds. One seed is not enough, because a constant that we copy from
    that seed's only case is right there, although no student could know it.
    """
    case_sets = [CaseSet(question, seed) for seed in SEEDS]
    cases = [
        case_set.cases(case_set.generators(question.criteria[0])[0])[0] for case_set in case_sets
    ]
    for description, answer in _idle_answers(question, cases):
        if sum(_scores(case_set, answer) for case_set in case_sets) >= 2:
            return description
    return None


def _scores(case_set: CaseSet, answer: Function) -> bool:
    scorer = Scorer(case_set, lambda calls: run_calls(answer, calls))
    return scorer.score(likely_to_fail=True).score > 0


def _idle_answers(question: Question, cases: list[Case]) -> Iterator[tuple[str, Function]]:
    if inspect.isclass(question.reference):
        methods = [name for name, _ in inspect.getmembers(question.reference, inspect.isfunction)]
        for description, method in (
            ("a class that does nothing", _returning(None)),
            ("a class whose methods return 0", _returning(0)),
            ("a class whose methods only raise", _raising),
        ):
            members = dict.fromkeys(methods, method) | {"__init__": _returning(None)}
            yield description, type(question.id, (), members)
        return
    yield "an answer that returns nothing", _returning(None)
    yield "an answer that only raises", _raising
    if not cases[0].arguments:  # a pencil-and-paper answer is a constant, and 0 may be right
        return
    yield "an answer that always returns 0", _returning(0)
    for position, name in enumerate(inspect.signature(question.reference).parameters):
        yield f"an answer that returns {name} unchanged", _echoing(position)
    for case in cases:
        for result in _results(question, case)[:1]:
            yield "an answer that always returns the same result", _returning(result)


def _results(question: Question, case: Case) -> list[Any]:
    """Return what the reference itself returns, before a harness turns it into parts."""
    results = []

    def recording(*arguments: Any, **keywords: Any) -> Any:
        results.append(question.function()(*arguments, **keywords))
        return results[-1]

    seed_everything(case.seed)
    probe(recording, case.call)
    return results


def _returning(value: Any) -> Function:
    return lambda *arguments, **keywords: value


def _echoing(position: int) -> Function:
    return lambda *arguments, **keywords: [*arguments, *keywords.values()][position]


def _raising(*arguments: Any, **keywords: Any) -> Any:
    raise NotImplementedError
