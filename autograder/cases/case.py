"""A case is one set of arguments. A trial is a case together with what an answer did on it."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from autograder.cases.sources import Definition
from autograder.cases.versions import Version
from bellmark.judging.compare import Tolerance
from bellmark.judging.probe import Arguments, Call, Function, Observation
from bellmark.judging.public import Run


class QuestionLike(Protocol):
    """The members of `Question` that the kinds use. Importing `Question` would make a cycle."""

    @property
    def id(self) -> str: ...
    @property
    def definition(self) -> Definition: ...
    @property
    def right_versions(self) -> list[Version]: ...
    @property
    def kind(self) -> Any: ...
    def function(self, version: Version) -> Function: ...


@dataclass(eq=False)
class Case:
    """One set of arguments for one question."""

    question: QuestionLike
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
    """What one answer did on one case. `run` runs the same answer on further calls."""

    case: Case
    observation: Observation
    run: Run
    memo: dict[Any, Any] = field(default_factory=dict)
