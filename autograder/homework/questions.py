"""How a homework declares its questions. One declaration serves every route."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from autograder.cases.sources import Definition, definition_of
from autograder.cases.versions import REFERENCE, Mistake, Variant, Version, function_of
from autograder.common.rubrics import Item
from autograder.kinds.base import Kind
from autograder.kinds.value import Value
from bellmark.judging.probe import Arguments, Function
from bellmark.reading import written as reading

CaseGenerator: TypeAlias = Callable[..., Iterable[Arguments]]
"""Takes a `numpy.random.RandomState`, and yields the arguments of each case by name."""


@dataclass(frozen=True, eq=False)
class Criterion:
    """One check of an answer. It earns all of its points, or none."""

    title: str
    points: float
    cases: CaseGenerator | Sequence[CaseGenerator]
    """Criteria that name the same function share its cases, which are run once."""
    _: KW_ONLY
    parts: Sequence[str] = ()
    """Patterns for the parts of an observation to compare. By default, all but "changed"."""
    public: CaseGenerator | Sequence[CaseGenerator] | None = None
    """The public cases. By default they are `cases`, drawn with a public seed."""

    def generators(self, public: bool) -> Sequence[CaseGenerator]:
        chosen = self.public if public and self.public is not None else self.cases
        return [chosen] if callable(chosen) else chosen


@dataclass(frozen=True, eq=False)
class Question:
    """One function for the student to write. The first criterion is needed for any credit."""

    reference: Function
    criteria: Sequence[Criterion]
    _: KW_ONLY
    kind: Kind = field(default_factory=Value)
    mistakes: Sequence[Mistake] = ()
    variants: Sequence[Variant] = ()
    builds_on: Sequence[Function] | None = None
    """Helpers that may be blank without costing points here. By default, the reference's."""
    inherits: Sequence["Question"] = ()
    """Helpers whose mistakes an answer can make too, by writing the helper's work out itself."""

    @cached_property
    def id(self) -> str:
        return self.reference.__name__

    @cached_property
    def points(self) -> float:
        return float(sum(criterion.points for criterion in self.criteria))

    @cached_property
    def definition(self) -> Definition:
        return definition_of(self.reference)

    @cached_property
    def right_versions(self) -> list[Version]:
        return [REFERENCE, *(variant for variant in self.variants if variant.accepted)]

    @cached_property
    def helpers(self) -> set[str]:
        if self.builds_on is None:
            return {definition.name for definition in self.definition.closure[:-1]}
        return {d.name for helper in self.builds_on for d in definition_of(helper).closure}

    def function(self, version: Version = REFERENCE) -> Function:
        return function_of(version, self.definition)


def pencil(reference: Function, points: float, kind: Kind, **options: Any) -> Question:
    """Return an all-or-nothing question whose function takes no arguments."""
    only_case = Criterion("The answer is right", points, lambda rng: [{}])
    return Question(reference, [only_case], kind=kind, **options)


@dataclass(frozen=True, eq=False)
class Written(reading.Written):
    """A question that is answered in prose, with what only the staff may know about it."""

    _: KW_ONLY
    rubric: Sequence[Item] = field(default=(), repr=False)
    """It gives the answer away, so nothing that students receive may hold it."""
    plots: str = ""
    """Text in each code cell whose plots it asks about. By default, the last cell above it."""


@dataclass(frozen=True, eq=False)
class Homework:
    """A folder with `lesson.md`, and a `homework.py` that holds this as `HOMEWORK`."""

    title: str
    folder: Path
    questions: Sequence[Question]
    written: Sequence[Written] = ()

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def points(self) -> float:
        """The points that are graded automatically."""
        return sum(question.points for question in self.questions)

    @cached_property
    def by_id(self) -> dict[str, Question]:
        return {question.id: question for question in self.questions}
