"""Judging by value: the same harness runs the answer and the reference, and the parts must agree.

With a harness from `bellmark.harnesses.gradients`, those parts are every parameter's gradient.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.cases.case import Case, Trial
from autograder.cases.versions import REFERENCE, Version
from autograder.common.errors import GraderFault
from autograder.kinds.base import FLOAT32, Kind
from bellmark.judging import probe
from bellmark.judging.chance import Outcomes
from bellmark.judging.compare import Tolerance, agree, chosen_parts, error_type
from bellmark.judging.plain import plain


class Value(Kind):
    """For a function whose result is fixed by its arguments."""

    def __init__(
        self,
        harness: probe.Function = probe.call,
        tolerance: float = FLOAT32,
        scale: float | None = None,
    ) -> None:
        super().__init__(harness, tolerance, scale)

    def expected(self, case: Case, version: Version) -> probe.Observation:
        if version not in case.memo:
            probe.seed_everything(case.seed)
            case.memo[version] = plain(probe.probe(case.function(version), case.call))
        return case.memo[version]

    def doubt(self, trial: Trial, version: Version, parts: Sequence[str]) -> float:
        expected = self.expected(trial.case, version)
        if version is REFERENCE:
            require_sound(trial.case, expected, parts)
        return 0.0 if agree(trial.observation, expected, parts, trial.case.tolerance) else math.inf

    def outcomes(self, case: Case, version: Version) -> Outcomes:
        return [(self.expected(case, version), 1.0)]

    def behaviour(self, trial: Trial) -> Any:
        return error_type(trial.observation) or trial.observation


class Answer(Value):
    """For a pencil-and-paper question: a number, a table, a choice, a set of choices, or a dict
    of those. The public check sees only its form.

    Args:
        options: What a choice is made from, such as "abcd".
        within: How far a number may be from the exact one.
    """

    def __init__(self, options: Sequence[str] = (), within: float = 0.00501) -> None:
        super().__init__(probe.answer)
        self.choices, self.within = [option.lower() for option in options], within

    def tolerance(self, case: Case) -> Tolerance:
        # A scale above any answer makes the allowance the same for all of them.
        return Tolerance(self.within / 1e9, 1e9)

    def form(self, case: Case) -> dict[str, Any]:
        def form_of(value: Any) -> dict[str, Any]:
            several = isinstance(value, list) and all(isinstance(item, str) for item in value)
            if several or isinstance(value, str):
                return {"options": self.choices, "several": several}
            return {"shape": list(np.shape(value))}

        return {part: form_of(value) for part, value in self.expected(case, REFERENCE).items()}


def require_sound(case: Case, expected: probe.Observation, parts: Sequence[str]) -> None:
    """Refuse to judge by a reference that failed, or by a criterion that compares nothing."""
    key = ("sound", *parts)
    if key in case.memo:
        return
    if "error" in expected:
        raise GraderFault(f"The reference for {case.question.id} raised {expected['error']}")
    if not chosen_parts(expected, parts):
        raise GraderFault(f"{case.question.id} has no part {parts}: it has {list(expected)}")
    case.memo[key] = True
