"""Numbers and lines of working, as a person writes them."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

PLACES = 2
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def is_easy(value: float) -> bool:
    """Whether it can be written out exactly, so that nothing on a paper is rounded."""
    return math.isfinite(value) and abs(value - round(value, PLACES)) < 1e-6


def written(value: float) -> str:
    return f"{round(value, PLACES) + 0.0:.{PLACES}f}".rstrip("0").rstrip(".")


def typeset(text: object) -> str:
    """Give negative numbers a real minus sign, and whole numbers no point."""
    return re.sub(r"(?<=\d)\.0(?!\d)", "", re.sub(r"(?<!\w)-(?=\d)", "−", str(text)))


@dataclass(frozen=True)
class Step:
    """One line of a worked key. In an f-string it stands for its value.

    Args:
        formula: What is worked out, in symbols.
        numbers: The same with the numbers filled in, in Python. It may use `min` and `max`.
    """

    formula: str
    numbers: str

    @cached_property
    def value(self) -> float:
        return float(eval(self.numbers, {"__builtins__": {"min": min, "max": max}}))

    def __str__(self) -> str:
        return f"{self.value:.12g}"

    def line(self) -> str:
        numbers = re.sub(r"(?<=[-+*/] )(-[\d.]+)", r"(\1)", self.numbers)
        numbers = re.sub(r"\*\*(\d+)", lambda power: power[1].translate(_RAISED), numbers)
        numbers = numbers.replace("*", "×").replace("-", "−")
        sides = [self.formula, numbers, written(self.value)]
        return " = ".join(dict.fromkeys(map(typeset, sides)))
