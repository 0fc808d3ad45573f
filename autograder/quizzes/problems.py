"""How a homework declares a type of quiz problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from numpy.random import RandomState

from autograder.quizzes.arithmetic import Step
from bellmark.judging.probe import Function

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A problem with its numbers filled in. All of its text is plain."""

    given: str
    table: Sequence[Sequence[object]] = ()
    """Rows of cells. The first row and the first column are headings."""
    ask: str
    solve: Callable[[Function], Any]
    """Returns the number asked for, from the reference or a mistake. It must build its arguments
    afresh, because a mistake may change them."""
    working: Sequence[Step]
    """The last step must come to the reference's answer."""


@dataclass(frozen=True)
class Problem:
    """A type of problem, whose id is the name of `draw`.

    Args:
        question: The id of the homework's question that supplies the reference and the mistakes.
        mistakes: Ids of those that may supply wrong choices. The first is always among them.
    """

    title: str
    question: str
    mistakes: Sequence[str]
    draw: Callable[[RandomState], Draft]

    @property
    def id(self) -> str:
        return self.draw.__name__


def problem(
    title: str, question: str, mistakes: Sequence[str]
) -> Callable[[Callable[[RandomState], Draft]], Problem]:
    """Declare a `Problem`, by decorating its `draw` in a homework's quiz.py."""
    return lambda draw: Problem(title, question, mistakes, draw)


def pick(rng: RandomState, *options: T) -> T:
    return options[rng.randint(len(options))]


def wholes(rng: RandomState, n: int, low: int = -4, high: int = 9) -> list[int]:
    """Return n different whole numbers from `low` to `high`, none of them zero."""
    return rng.permutation([i for i in range(low, high + 1) if i])[:n].tolist()
