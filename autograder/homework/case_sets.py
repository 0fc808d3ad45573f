"""Draw one question's cases from a seed."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.cases.case import Case
from autograder.common import seeds
from autograder.homework.questions import CaseGenerator, Criterion, Question
from bellmark.judging.probe import Arguments


class CaseSet:
    """One question's cases for one seed. Cases are drawn when they are first needed."""

    def __init__(self, question: Question, seed: str) -> None:
        self.question, self.seed = question, seed
        self.public = seed == seeds.PUBLIC_SEED
        every = (g for criterion in question.criteria for g in self.generators(criterion))
        self.all_generators = list(dict.fromkeys(every))
        self._drawn: dict[tuple[CaseGenerator, int], list[Case]] = {}

    def generators(self, criterion: Criterion) -> list[CaseGenerator]:
        return list(criterion.generators(self.public))

    def cases(self, generator: CaseGenerator, scale: int = 1) -> list[Case]:
        if (generator, scale) not in self._drawn:
            self._drawn[generator, scale] = self._draw(generator, scale)
        return self._drawn[generator, scale]

    def _draw(self, generator: CaseGenerator, scale: int) -> list[Case]:
        labels = (self.seed, self.question.id, self.all_generators.index(generator), scale)
        rng = seeds.stream(*labels)
        scalable = scale == 1 and "scale" in inspect.signature(generator).parameters
        drawn = generator(rng) if scale == 1 else generator(rng, scale=scale)

        def enlarger(index: int) -> Callable[[int], Case] | None:
            return (lambda times: self.cases(generator, times)[index]) if scalable else None

        drawn = list(drawn or ())
        if not drawn or not all(isinstance(arguments, dict) for arguments in drawn):
            name = getattr(generator, "__name__", generator)
            raise ValueError(f"{name} must yield one or more cases, each a dict of arguments")
        return [
            Case(self.question, self._in_order(arguments), seeds.derive(*labels, i), enlarger(i))
            for i, arguments in enumerate(drawn)
        ]

    def _in_order(self, arguments: Arguments) -> Arguments:
        """Answers are called by position, so a student may rename a parameter."""
        parameters = self.question.kind.parameters(self.question.reference, arguments)
        return {name: None if name == "rng" else _native(arguments[name]) for name in parameters}


def _native(value: Any) -> Any:
    """Turn a NumPy scalar into Python's own. `deque(maxlen=...)`, for one, refuses NumPy's."""
    return value.item() if isinstance(value, np.generic) else value
