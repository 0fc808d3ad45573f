"""Whether an observation agrees with an expected one. Any plain data may be on the left."""

import math
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import numpy as np

from bellmark.judging.probe import Observation
from bellmark.types import Array


class Tolerance(NamedTuple):
    """Numbers may differ by `relative` times the larger of `scale` and the largest expected."""

    relative: float
    scale: float

    def around(self, expected: Array) -> float:
        finite = np.abs(expected[np.isfinite(expected)])
        return self.relative * max(self.scale, float(finite.max(initial=0.0)))


def as_numbers(value: Any) -> Array | None:
    """Return the value as an array of floats, or None if it is not one."""
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def differences(actual: Array, expected: Array, tolerance: Tolerance) -> Array:
    """Return where two arrays of one shape differ. Equal infinities and NaNs do not."""
    with np.errstate(all="ignore"):
        near = np.abs(actual - expected) <= tolerance.around(expected)
    return ~(near | (actual == expected) | (np.isnan(actual) & np.isnan(expected)))


def close(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Compare by value: a list may stand for an array, and any number type for another."""
    if type(actual) is float and type(expected) is float and math.isfinite(expected):
        return abs(actual - expected) <= tolerance.relative * max(tolerance.scale, abs(expected))
    if _whole_numbers(actual) and _whole_numbers(expected):  # a loop's actions, compared often
        allowed = tolerance.relative * max(min(tolerance.scale, 1.0), *map(abs, expected))
        pairs = zip(actual, expected, strict=True)
        return len(actual) == len(expected) and all(abs(x - y) <= allowed for x, y in pairs)
    if expected is None or isinstance(expected, str):
        return type(actual) is type(expected) and actual == expected
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(close(actual[key], item, tolerance) for key, item in expected.items())
        )
    if isinstance(expected, list | tuple) and not (
        expected and all(isinstance(item, int | float) for item in expected)
    ):
        return (
            (isinstance(actual, list | tuple) or getattr(actual, "ndim", 0) > 0)
            and len(actual) == len(expected)
            and all(close(*pair, tolerance) for pair in zip(actual, expected, strict=True))
        )
    wanted, found = np.asarray(expected), as_numbers(actual)
    if found is None or found.shape != wanted.shape:
        return False
    if wanted.dtype.kind != "f":  # large inputs are no excuse for another index or count
        tolerance = tolerance._replace(scale=min(tolerance.scale, 1.0))
    return not differences(found, wanted.astype(float, copy=False), tolerance).any()


def _whole_numbers(value: Any) -> bool:
    return type(value) is list and set(map(type, value)) == {int}


def chosen_parts(expected: Observation, patterns: Sequence[str]) -> list[str]:
    """Return the parts that the patterns name. No patterns means all but "changed"."""
    if not patterns:
        return [part for part in expected if part != "changed"]
    return [part for part in expected if any(fnmatchcase(part, p) for p in patterns)]


def error_type(observation: Observation) -> str | None:
    """Return the name of the exception that was raised, if one was."""
    if "error" not in observation:
        return None
    error = observation["error"]
    return str(error.get("type")) if isinstance(error, dict) else "Error"


def agree(
    actual: Observation, expected: Observation, patterns: Sequence[str], tolerance: Tolerance
) -> bool:
    """Compare the chosen parts. Two errors agree if they are of one type."""
    if "error" in actual or "error" in expected:
        return error_type(actual) == error_type(expected)
    return all(
        part in actual and close(actual[part], expected[part], tolerance)
        for part in chosen_parts(expected, patterns)
    )
