"""Cases, as drawn from a seed, and trials: a case together with what an answer did on it."""

import inspect
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from autograder import seeds
from autograder.versions import Version
from bellmark.judging.compare import Tolerance
from bellmark.judging.probe import Arguments, Call, Function, Observation
from bellmark.judging.public import Run

if TYPE_CHECKING:
    from autograder.questions import Cases, Criterion, Question


@dataclass(eq=False)
class Case:
    """One set of arguments for one question."""

    question: "Question"
    arguments: Arguments
    seed: int
    enlarge: Callable[[int], "Case"] | None = None
    """Makes a fresh case of the same sort at a larger scale, if its generator takes `scale`."""
    memo: dict[Any, Any] = field(default_factory=dict)
    """What a kind has worked out for this case, such as each version's outcome."""

    @cached_property
    def call(self) -> Call:
        kind = self.question.kind
        return Call(kind.harness, pickle.dumps(self.arguments), self.seed, kind.options(self))

    @cached_property
    def tolerance(self) -> Tolerance:
        return self.question.kind.tolerance(self)

    def function(self, version: Version) -> Function:
        return self.question.function(version)


@dataclass(eq=False)
class Trial:
    """What one answer did on one case. `run` asks that answer for more."""

    case: Case
    observation: Observation
    run: Run
    memo: dict[Any, Any] = field(default_factory=dict)


class Paper:
    """One question's cases for one seed. Each generator is drawn from when first needed."""

    def __init__(self, question: "Question", seed: str) -> None:
        self.question, self.seed = question, seed
        self.public = seed == seeds.PUBLIC_SEED
        every = (g for criterion in question.criteria for g in self.generators(criterion))
        self.all_generators = list(dict.fromkeys(every))
        self._drawn: dict[tuple[Cases, int], list[Case]] = {}

    def generators(self, criterion: "Criterion") -> "list[Cases]":
        return list(criterion.generators(self.public))

    def cases(self, generator: "Cases", scale: int = 1) -> list[Case]:
        if (generator, scale) not in self._drawn:
            self._drawn[generator, scale] = self._draw(generator, scale)
        return self._drawn[generator, scale]

    def _draw(self, generator: "Cases", scale: int) -> list[Case]:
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
    """A stub that says `int` means one: `deque(maxlen=...)`, for instance, refuses NumPy's."""
    return value.item() if isinstance(value, np.generic) else value
