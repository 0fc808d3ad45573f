"""Score trusted code in this process, with no confinement: for proving and timing the checks."""

from collections.abc import Mapping
from functools import cache, partial
from types import CodeType
from typing import Any

import numpy as np

from autograder.cases.versions import Version
from autograder.common.results import QuestionResult
from autograder.homework.case_sets import CaseSet
from autograder.homework.questions import Homework, Question
from autograder.scoring.naming import name_mistakes
from autograder.scoring.scorer import Scorer
from bellmark.judging.probe import Function, run_calls


def answer_function(
    homework: Homework,
    question: Question,
    version: Version,
    others: Mapping[str, Version] | None = None,
) -> Function:
    """Compile a version as it would stand in a notebook, among `others` or else the reference's."""
    namespace: dict[str, Any] = {"np": np}
    exec(_solved(homework), namespace)
    for name, chosen in {**(others or {}), question.id: version}.items():
        exec(_cell(homework.by_id[name], chosen), namespace)
    return namespace[question.id]


@cache
def _cell(question: Question, version: Version) -> CodeType:
    return compile(version.source(question.definition), f"<{version.id}>", "exec")


@cache
def _solved(homework: Homework) -> CodeType:
    source = "\n".join(question.definition.standalone for question in homework.questions)
    return compile(source, "<solution>", "exec")


def score_function(case_set: CaseSet, fn: Function) -> QuestionResult:
    scorer = Scorer(case_set, partial(run_calls, fn))
    result = scorer.score()
    name_mistakes(result, scorer, scorer.run)
    return result
