"""What grading finds out about one submission. `results.json` is a `Result`."""

from typing import Literal, TypeAlias

from msgspec import Struct

FORMAT = 1

Status: TypeAlias = Literal[
    "correct", "partial", "wrong", "error", "blank", "missing", "timeout", "crashed", "unreadable"
]


class CriterionResult(Struct):
    title: str
    points: float
    passed: bool | None
    """None if it was not judged, because the core criterion was not met."""


class QuestionResult(Struct):
    id: str
    score: float
    max_score: float
    status: Status
    mistake: str | None = None
    """The first of `mistakes`."""
    message: str = ""
    """Safe to show: it comes from the catalogue, or from a fork that saw no hidden case."""
    criteria: list[CriterionResult] = []
    helpers: list[str] = []
    """The helpers that the reference stood in for."""
    behaviour: str | None = None
    """Equal among unrecognised wrong answers that behave alike on the hidden cases."""
    mistakes: list[str] = []
    hints: list[str] = []
    """One for each of `mistakes`. The message begins with them."""
    cell: int | None = None
    """The number of the cell whose function was graded."""


class Hold(Struct, frozen=True):
    """A reason why a score may be wrong through no fault of the student's.

    The total stays pending, and is not uploaded, until a person's mark clears it.
    """

    cause: str
    questions: tuple[str, ...] = ()
    """It is cleared when each of these has full points or a mark. Empty means the whole score."""


class Result(Struct, kw_only=True):
    format: int = FORMAT
    homework: str
    score: float | None
    """The sum over `questions`. None if the grader was at fault."""
    max_score: float
    questions: list[QuestionResult]
    written: dict[str, str] = {}
    """The text of each written answer, by id."""
    notes: list[str] = []
    """For the student: what could not be read or run."""
    flags: list[str] = []
    """For staff: what is worth a look, though the score stands."""
    holds: list[Hold] = []
    fault: str | None = None
