"""The base class for a kind of question: a way to compare an answer with the reference."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.cases.case import Case, Trial
from autograder.cases.versions import Version
from bellmark.judging.chance import Outcomes
from bellmark.judging.compare import Tolerance
from bellmark.judging.probe import Arguments, Call, Function

FLOAT32 = 5e-6
"""The default tolerance: enough for the rounding error of a few dozen float32 operations."""


class Kind(ABC):
    """A way of judging.

    Args:
        harness: A function in the student library that runs one case; see `bellmark.harnesses`.
        tolerance: The error allowed, relative to the largest number in the case or its result.
        scale: Used in place of the case's largest number, if the result does not grow with that.
    """

    is_exact = True
    """Whether its public outcomes are precise enough to tell pairs of mistakes apart."""

    def __init__(
        self, harness: Function, tolerance: float = FLOAT32, scale: float | None = None
    ) -> None:
        if not harness.__module__.startswith("bellmark."):
            raise ValueError(
                f"{harness.__name__} must be in bellmark, which students' code can read"
            )
        self.harness = f"{harness.__module__}:{harness.__name__}"
        self.relative_tolerance, self.scale = tolerance, scale

    @abstractmethod
    def doubt(self, trial: Trial, version: Version, parts: Sequence[str]) -> float:
        """Return the evidence that the answer does not behave as `version` in these parts.

        It is 0 if they agree, and infinite if `version` could never do what the answer did.
        `bellmark.judging.chance` explains the values in between. The observation comes from
        student code, so it may hold anything.
        """

    @abstractmethod
    def outcomes(self, case: Case, version: Version) -> Outcomes:
        """Return each result that `version` can give on a public case, with its probability."""

    def options(self, case: Case) -> dict[str, Any]:
        """Return further keyword arguments for the harness."""
        return {}

    def public_call(self, case: Case) -> Call:
        """Return how `check` is to run a public case."""
        return case.call

    def public_parts(self, parts: Sequence[str]) -> Sequence[str]:
        """Return the parts of a public outcome that a criterion with these parts compares."""
        return parts

    def behaviour(self, trial: Trial) -> Any:
        """Return plain data by which to group answers that fail this trial in the same way."""
        return None

    def parameters(self, reference: Function, arguments: Arguments) -> list[str]:
        """Return the names of a case's arguments, in the order that the harness passes them.

        Those that the function does not take are dropped, so that questions can share cases.
        One that begins with an underscore is kept, for the harness.
        """
        if inspect.isclass(reference):
            return list(arguments)
        declared = inspect.signature(reference).parameters
        given = [name for name in declared if name in arguments or name == "rng"]
        return given + [name for name in arguments if name.startswith("_")]

    def tolerance(self, case: Case) -> Tolerance:
        scale = _largest(case.arguments) if self.scale is None else self.scale
        return Tolerance(self.relative_tolerance, scale)


def _largest(value: Any) -> float:
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return max(map(_largest, items), default=0.0)
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return float(np.abs(value).max(initial=0.0))
    return abs(float(value)) if isinstance(value, float | np.floating) else 0.0
