"""List every outcome of a random function, by running it once for each sequence of draws."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.common.errors import GraderFault
from bellmark.judging.probe import Call, Function, Observation, probe

MAX_OUTCOMES = 20_000
GRID = 120
"""`random()` takes this many evenly spaced values."""


class Chooser:
    """Stands in for `rng` in the reference and its mistakes. Each draw is one finite choice."""

    def choose(self, n: int, p: Any) -> int:
        """Return an index below n. `p` holds the probabilities, or is None if they are equal."""
        raise NotImplementedError

    def choice(self, options: Any, p: Any = None) -> Any:
        if isinstance(options, int | np.integer):
            return self.choose(int(options), p)
        return options[self.choose(len(options), p)]

    def integers(self, low: int, high: int | None = None) -> int:
        return self.choose(int(low), None) if high is None else low + self.choose(high - low, None)

    def random(self) -> float:
        return (self.choose(GRID, None) + 0.5) / GRID


class _Path(Chooser):
    """Makes the given choices, and after those always the first possible one.

    `branches` collects the choices that it did not make, for later runs to try.
    """

    def __init__(self, given: list[int]) -> None:
        self.given = given
        self.made: list[int] = []
        self.probability = 1.0
        self.branches: list[list[int]] = []

    def choose(self, n: int, p: Any) -> int:
        if p is None:
            p = [1 / n] * n
        elif len(p) != n or abs(sum(p) - 1) > 1e-6:
            raise ValueError("the probabilities do not sum to 1")
        if len(self.made) < len(self.given):
            index = self.given[len(self.made)]
        else:
            index, *others = (i for i in range(n) if p[i] > 0)
            self.branches += [[*self.made, other] for other in others]
        self.made.append(index)
        self.probability *= float(p[index])
        return index


def every_run(fn: Function, call: Call) -> Iterator[tuple[Observation, float]]:
    """Yield the observation and the probability for every sequence of choices."""
    pending: list[list[int]] = [[]]
    for _ in range(MAX_OUTCOMES):
        path = _Path(pending.pop())
        observation = probe(fn, call, rng=path)
        yield observation, path.probability
        pending += reversed(path.branches)
        if not pending:
            return
    raise GraderFault(f"{fn.__name__} has over {MAX_OUTCOMES} outcomes on a case: shorten it")
