"""Mistakes that can be made in any question, and are known with nothing declared.

Each hint says only what the behaviour shows.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from bellmark.judging.compare import as_numbers
from bellmark.judging.probe import Arguments, Observation

SLIP, HALF, LITTLE = 0.8, 0.5, 0.25
"""The share of its points that an answer keeps when a mistake of that weight is its only fault."""


class Found(NamedTuple):
    """A mistake that was recognised."""

    id: str
    hint: str
    keeps: float | None = None


class Distortion(NamedTuple):
    """A simple way in which one part of a result differs from what it should be."""

    id: str
    part: str
    factor: float = 1.0

    def found(self) -> Found:
        amount = {2.0: "twice", 0.5: "half of"}.get(self.factor, "a constant multiple of")
        hint = {
            "wrong-sign": "has the opposite sign. Is a minus missing, or a difference reversed?",
            "constant-factor": f"is {amount} what it should be. Check the constants.",
            "sum-for-mean": "is too large by the size of the batch. Is a sum used for a mean?",
            "mean-for-sum": "is too small by the size of the batch. Is it averaged once too often?",
            "extra-dimension": "has a dimension of size 1 that it should not have.",
        }[self.id]
        keeps = HALF if self.id == "wrong-sign" else SLIP
        return Found(self.id, f"{subject(self.part)} {hint}", keeps)

    def undo(self, value: Any, arguments: Arguments) -> Any:
        if self.id == "extra-dimension" and self.part.endswith(".shape"):
            return _without_a_one(value) if isinstance(value, list) else value
        if (array := as_numbers(value)) is None:
            return value
        if self.id == "extra-dimension":
            return array.reshape(_without_a_one(list(array.shape)))
        size = batch_size(arguments)
        return array / {"sum-for-mean": size, "mean-for-sum": 1 / size}.get(self.id, self.factor)


def _without_a_one(shape: list[int]) -> list[int]:
    return shape[:-1] if shape[-1:] == [1] else shape[1:] if shape[:1] == [1] else shape


def batch_size(arguments: Arguments) -> int:
    """Return the length of the longest array among the arguments, leaving networks aside."""
    values = [
        v
        for each in arguments.values()
        for v in (each.values() if isinstance(each, dict) else [each])
    ]
    return max((len(v) for v in values if isinstance(v, np.ndarray) and v.ndim), default=1)


def scalings(ratio: float, part: str, size: int) -> list[list[Distortion]]:
    """Return the ways to account for a result that is `ratio` times what it should be."""
    sign = [Distortion("wrong-sign", part, -1.0)] * (ratio < 0)
    factor = float(Fraction(abs(ratio)).limit_denominator(100 if abs(ratio) > 0.01 else 1000))
    if factor == 1:
        return [sign] if sign and abs(ratio + 1) < 1e-3 else []
    ways = [[Distortion("constant-factor", part, factor)]] * (abs(factor / abs(ratio) - 1) < 1e-3)
    for id, whole in (("sum-for-mean", abs(ratio)), ("mean-for-sum", 1 / abs(ratio))):
        ways += [[Distortion(id, part)]] * (abs(whole / size - 1) < 1e-3)
    return [[*sign, *way] for way in ways]


def subject(part: str) -> str:
    """Return what to call a part of an observation, at the start of a sentence."""
    name, _, of = part.partition(".grad.")
    if of:
        return f"The gradient of the {name.replace('_', ' ')} for `{of}`"
    if part.startswith("step."):
        return f"The step that `{part.removeprefix('step.')}` takes"
    name = re.sub(r"\.(value|shape)$", "", "result" if part == "value" else part)
    return f"The {name.removeprefix('the ').replace('_', ' ').rstrip(',')}"


_ERRORS = [
    (
        "old-gym-api",
        r"values to unpack \(expected 4|No module named 'gym'|attribute '(nS|nA|seed|env)'"
        r"|returns \(state, info\)",
        "It uses the old Gym interface. In Gymnasium, `reset` returns (state, info), and `step` "
        "returns (state, reward, terminated, truncated, info).",
    ),
    (
        "removed-numpy-name",
        r"was removed in the NumPy|module 'numpy' has no attribute '(int|float|object)'",
        "It uses a name that NumPy 2 has removed. The error message gives the new one.",
    ),
    (
        "wrong-parameters",
        r"positional arguments? but \d+ (was|were) given|missing \d+ required positional",
        "A function is called with more or fewer arguments than it takes. Compare each call, and "
        "your function's first line, with the handout.",
    ),
    (
        "calls-a-value",
        r"object is not callable",
        "It puts round brackets after a value that is not a function. Is it a stray `()`, a "
        "missing `*`, or an index that needs `[]`?",
    ),
    (
        "index-is-not-an-integer",
        r"only integers, slices|indices must be|as indices must be|Expected dtype int",
        "Something that is not an integer is used as an index.",
    ),
    (
        "index-out-of-range",
        r"out of bounds|index out of range",
        "An index runs past the end of an array. Check the first and last step, and which axis is "
        "which.",
    ),
    (
        "shapes-do-not-fit",
        r"could not be broadcast|must match the size of|not aligned|cannot be multiplied"
        r"|same number of dimensions|mismatch in its core|[Dd]imension out of range",
        "It combines arrays whose shapes do not fit. Print the shape of each one on that line.",
    ),
    (
        "array-as-a-number",
        r"truth value of an array|Boolean value of Tensor|array element with a sequence"
        r"|only (0-dim|one element|length-1)|cannot be converted to Scalar|array of one element",
        "It uses a whole array where a single number or truth value is needed.",
    ),
    (
        "arithmetic-on-booleans",
        r"Subtraction.*bool tensor|numpy boolean subtract",
        "It subtracts a tensor of booleans. Turn it into numbers first, or negate it with `~`.",
    ),
    (
        "wrong-type",
        r"must have the same dtype|[Ee]xpected scalar type|Found dtype|must be Tensor, not",
        "It gives torch a value of the wrong type, such as a NumPy array or a float64.",
    ),
    (
        "cut-from-the-graph",
        r"does not require grad and does not have a grad_fn",
        "It calls `backward` on a loss that no longer depends on any parameter. Was it detached, "
        "or rebuilt from plain numbers?",
    ),
    (
        "graph-is-reused",
        r"backward through the graph a second time|modified by an inplace operation",
        "A tensor that the gradient needs was freed or overwritten. Is something changed in place, "
        "or kept from an earlier step without `detach`?",
    ),
    (
        "still-in-the-graph",
        r"call numpy\(\) on Tensor that requires grad|leaf Variable that requires grad",
        "It treats a tensor that carries gradient as plain numbers. Detach it, or use `no_grad`.",
    ),
    (
        "probabilities-do-not-sum-to-1",
        r"[Pp]robabilities (do not sum to 1|are not non-negative|contain NaN)",
        "The numbers that it draws with are not probabilities: they must be positive and sum to 1.",
    ),
    (
        "no-return",
        r"should be a tensor, but it is None|should return .*, not None",
        "It returns None. Is a `return` missing?",
    ),
]


def in_error(error: Any) -> Iterator[Found]:
    message = str(error.get("message"))[:300] if isinstance(error, dict) else ""
    yield from (Found(id, hint) for id, pattern, hint in _ERRORS if re.search(pattern, message))


def in_part(
    seen: Observation, expected: Observation, part: str, on_every_case: list[Any]
) -> Iterator[Found]:
    """Yield what a wrong part shows by itself, whatever else is wrong with the answer."""
    is_always_zero = not any(np.any(as_numbers(each)) for each in on_every_case)
    found, wanted, what = as_numbers(seen.get(part)), as_numbers(expected[part]), subject(part)
    if part == "changed" and isinstance(seen.get(part), list) and seen[part]:
        yield Found("changes-its-input", "It changes an argument that it should leave as it is.")
    elif part == "value" and seen.get(part, 0) is None and seen.get("stopped") is None:
        yield Found("no-return", "It returns None. Is a `return` missing?")
    elif found is None or wanted is None:
        return
    elif part.endswith(".shape") or found.shape != wanted.shape:
        shapes = (
            (seen[part], expected[part]) if part.endswith(".shape") else (found.shape, wanted.shape)
        )
        if isinstance(shapes[0], list | tuple) and part.rpartition(".")[2] in ("shape", "value"):
            yield _wrong_shape(list(shapes[0]), list(shapes[1]), what)
    elif np.isfinite(wanted).all() and not np.isfinite(found).all():
        hint = "It gives NaN or infinity. Look for a division by 0, the log of 0, or an overflow."
        yield Found("not-finite", hint)
    elif part.startswith("leftover."):
        hint = "A second call takes another step than the first. Are the old gradients cleared?"
        yield Found("gradients-pile-up", hint)
    elif ".grad." in part and not wanted.any():
        hint = f"{what} should be zero, and is not. What must be treated as a constant here?"
        yield Found("gradient-leaks", hint)
    elif ".grad." in part and is_always_zero:
        yield Found(
            "no-gradient", f"{what} is zero. Is something detached, or turned into a number?"
        )
    elif part.startswith("step.") and is_always_zero:
        yield Found("does-not-move", f"`{part.removeprefix('step.')}` does not move at all.")


def _wrong_shape(found: list[int], wanted: list[int], what: str) -> Found:
    if [n for n in found if n != 1] == [n for n in wanted if n != 1] and len(found) > len(wanted):
        return Found(
            "extra-dimension", f"{what} has a dimension of size 1 that it should not have."
        )
    if not wanted:
        return Found("not-reduced", f"{what} has several entries, where one number is expected.")
    if found == wanted * 2:
        hint = f"{what} is a square matrix, not a vector. A column has been combined with a row."
        return Found("column-for-a-vector", hint)
    return Found("wrong-shape", f"{what} has the wrong shape. Along which axis should it work?")


ENDINGS = "endings"
"""Stands for an argument in `ignoring`: terminations and truncations change places."""


def ignoring(argument: str) -> Found:
    if argument == ENDINGS:
        hint = (
            "It gives the same result whether an episode is terminated or truncated. "
            "Only one of the two has no future value."
        )
        return Found("endings-treated-alike", hint)
    hint = f"Changing `{argument}` does not change its result, though it should."
    return Found(f"ignores-{argument}".replace("_", "-").replace(".", "-"), hint)
