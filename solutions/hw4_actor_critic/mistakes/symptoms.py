"""Faults that can be named from one sign, whatever else is wrong with the answer."""

from collections.abc import Callable

import numpy as np

from autograder.cases.case import Trial
from bellmark.judging.compare import as_numbers

BROADCAST = (
    "A column of shape (B, 1) has broadcast against a row of shape (B,), which makes a (B, B) "
    "matrix that pairs every step with every other. Print the shape of each operand."
)


def is_square(trials: list[Trial]) -> bool:
    """Return whether a result that should have one entry for each step is a square matrix."""
    results = (as_numbers(trial.observation.get("result.value")) for trial in trials)
    return any(x is not None and x.ndim == 2 and x.shape[0] == x.shape[1] > 1 for x in results)


def sends_gradient(prefix: str) -> Callable[[list[Trial]], bool]:
    """Return a test for a gradient in the parts that begin with `prefix`, which should be 0."""

    def symptom(trials: list[Trial]) -> bool:
        parts = (item for trial in trials for item in trial.observation.items())
        gradients = (as_numbers(value) for name, value in parts if str(name).startswith(prefix))
        return any(g is not None and bool((np.abs(g) > 1e-3).any()) for g in gradients)

    return symptom
