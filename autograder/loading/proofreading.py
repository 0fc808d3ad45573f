"""Find the author's errors in a homework, before they can affect a grade."""

import inspect
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from autograder.cases.case import Case
from autograder.cases.versions import Mistake, Variant, undefined_names
from autograder.common.errors import GraderFault, InputError
from autograder.common.rubrics import Item
from autograder.common.seeds import PUBLIC_SEED
from autograder.homework.case_sets import CaseSet
from autograder.homework.finding import authors_errors
from autograder.homework.lesson import pieces
from autograder.homework.plots import experiments_of
from autograder.homework.questions import Criterion, Homework, Question, Written
from autograder.kinds.value import Value
from autograder.loading.idle_answers import idle_answer_that_scores
from autograder.scoring.in_process import score_function
from bellmark.judging.probe import Function, probe

_MISSING = ("NameError", "ImportError", "ModuleNotFoundError")
_MISSPELT = re.compile(r"module '[\w.]+' has no attribute '\w+'")


def proofread(homework: object, folder: Path) -> Homework:
    """Return the homework, or raise `InputError` for the first thing that is wrong with it."""
    if not isinstance(homework, Homework):
        raise InputError(f"{folder / 'homework.py'} must set HOMEWORK = Homework(...).")
    _proofread(homework, folder)
    return homework


@cache
def _proofread(homework: Homework, folder: Path) -> None:
    where = folder / "homework.py"
    try:
        if not isinstance(homework.folder, Path) or homework.folder.resolve() != folder:
            raise ValueError("Homework's second argument must be Path(__file__).parent")
        _require_list(homework.questions, Question, "the questions", needed=True)
        for question in homework.questions:
            if not (inspect.isfunction(question.reference) or inspect.isclass(question.reference)):
                raise ValueError("a Question's first argument must be its reference function")
        _require_distinct(question.id for question in homework.questions)
        for question in homework.questions:
            where = folder / f"homework.py, question {question.id}"
            with authors_errors(folder):
                _check_declaration(question)
                _check_on_cases(question)
        where = folder / "homework.py"
        _require_list(homework.written, Written, "written")
        for written in homework.written:
            where = folder / f"homework.py, question {written.id}"
            _check_rubric(written)
            _check_plots(written, homework)
    except ValueError as error:
        raise InputError(f"{where}: {error}.") from error
    pieces(homework)


def _require_list(items: object, kind: type, what: str, needed: bool = False) -> None:
    fits = isinstance(items, list | tuple) and all(isinstance(item, kind) for item in items)
    if not fits or (needed and not items):
        raise ValueError(f"{what} must be a list of {'one or more ' * needed}{kind.__name__}(...)")


def _require_distinct(ids: Iterable[str]) -> None:
    for name, count in Counter(ids).items():
        if count > 1:
            raise ValueError(f"{name} is declared {count} times")


def _check_declaration(question: Question) -> None:
    _require_list(question.criteria, Criterion, "the criteria", needed=True)
    _require_list(question.mistakes, Mistake, "mistakes")
    _require_list(question.variants, Variant, "variants")
    _require_distinct(mistake.id for mistake in question.mistakes)
    if isinstance(question.kind, type):
        raise ValueError(f"write kind={question.kind.__name__}(), with the brackets")
    for criterion in question.criteria:
        if not (isinstance(criterion.points, int | float) and 0 < criterion.points < float("inf")):
            raise ValueError(f"{criterion.title!r} must be worth a positive number of points")
        if isinstance(criterion.parts, str):
            raise ValueError(f"write parts=[{criterion.parts!r}], as a list")
        named = [criterion.generators(public) for public in (False, True)]
        if not all(isinstance(g, list | tuple) and g and all(map(callable, g)) for g in named):
            raise ValueError(f"the cases of {criterion.title!r} must be a function of rng")
    _ = question.definition.stub  # raises if there is no docstring
    for version in [*question.mistakes, *question.variants]:
        try:
            question.function(version)
        except SyntaxError as error:
            line = (error.text or "").strip()
            raise ValueError(f"{version.id} is not valid Python: {error.msg}: {line}") from error
        except (NameError, ImportError, AttributeError) as error:
            raise ValueError(f"{version.id} does not run: {error}") from error


def _check_rubric(question: Written) -> None:
    _require_list(question.rubric, Item, "the rubric")
    for item in question.rubric:
        if not all(isinstance(text, str) and text.strip() for text in (item.id, item.text)):
            raise ValueError(f"write Item(id, text, points) with an id and a text, not {item}")
        if not (type(item.points) in (int, float) and math.isfinite(item.points)):
            raise ValueError(f"the points of the item {item.id} must be a finite number")
    _require_distinct(item.id for item in question.rubric)
    most = round(sum(item.points for item in question.rubric if item.points > 0), 6)
    if question.rubric and most < round(question.points, 6):
        raise ValueError(f"its rubric gives at most {most:g} of its {question.points:g} points")


def _check_plots(question: Written, homework: Homework) -> None:
    if not isinstance(question.plots, str):
        raise ValueError("plots must be one piece of text")
    if question.plots and not experiments_of(homework)[question.id]:
        raise ValueError(f"no code cell above it in lesson.md holds {question.plots!r}")


def _check_on_cases(question: Question) -> None:
    case_sets = [CaseSet(question, seed) for seed in (PUBLIC_SEED, "proofreading")]
    public, hidden = map(_cases, case_sets)
    if "rng" in public[0].arguments and question.kind.harness == Value().harness:
        raise ValueError(
            "it takes rng, and judging by value would fail a student who draws in another order. "
            "Give it kind=Sample() or kind=Replay()"
        )
    for case in [*public, *hidden]:
        if error := probe(question.function(), case.call).get("error"):
            given = ", ".join(case.arguments) or "nothing"
            raise ValueError(
                f"the reference raises {error['type']} ({error['message']}) on a case that "
                f"gives {given}"
            )
    try:
        score_function(case_sets[1], question.function())
    except GraderFault as fault:
        raise ValueError(str(fault).rstrip(".")) from fault
    shown = {case.call.arguments for case in public}
    if all(case.arguments and case.call.arguments in shown for case in hidden):
        raise ValueError("no case depends on rng, so the hidden cases would be the public ones")
    if answer := idle_answer_that_scores(question):
        first = question.criteria[0].title
        advice = (
            "A class needs a kind whose harness calls its methods"
            if inspect.isclass(question.reference)
            else "Make the first criterion compare results that differ from case to case"
        )
        raise ValueError(f"{answer} earns the points for {first!r}. {advice}")
    for mistake in question.mistakes:
        # It would be "caught", and then name every student's typo as this misconception.
        if cause := _why_it_cannot_run(question.function(mistake), public):
            raise ValueError(f"{mistake.id} does not run: {cause}")


def _why_it_cannot_run(fn: Function, cases: list[Case]) -> str | None:
    """Return the error if a mistake uses a missing name or module. Other errors are allowed.

    Missing names are found by reading its code, so that the long hidden cases need not be run.
    """
    if names := undefined_names(fn):
        return f"name {names[0]!r} is not defined"
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        errors = [probe(fn, case.call).get("error") for case in cases]
    for error in filter(None, errors):
        never_bound = error["type"] == "UnboundLocalError" and all(errors)
        if never_bound or error["type"] in _MISSING or _MISSPELT.fullmatch(error["message"]):
            return str(error["message"])
    return None


def _cases(case_set: CaseSet) -> list[Case]:
    for generator in case_set.all_generators:
        if not inspect.signature(generator).parameters:
            raise ValueError(f"{getattr(generator, '__name__', generator)} must take rng")
    return [case for generator in case_set.all_generators for case in case_set.cases(generator)]
