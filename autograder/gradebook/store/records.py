"""What is kept between runs, so that a rerun needs neither the engine nor the homework."""

from typing import TYPE_CHECKING

from msgspec import Struct

from autograder.common.results import FORMAT as RESULT_FORMAT
from autograder.common.results import Result
from autograder.common.rubrics import Item
from autograder.gradebook.store.cache_key import CacheKey

if TYPE_CHECKING:
    from autograder.homework.questions import Homework

FORMAT = f"1.{RESULT_FORMAT}"
"""The format of the outline and the records. Those in another format are worked out again."""


class Outline(Struct):
    """As much of a homework as the reports need."""

    cache_key: CacheKey
    name: str
    title: str
    points: dict[str, float]
    written: dict[str, float]
    headings: dict[str, str]
    rubrics: dict[str, list[Item]] = {}
    prompts: dict[str, str] = {}
    """What each question asks, written or not, in Markdown."""
    statements: dict[str, dict[str, str]] = {}
    """The statements that mistakes declare for the class report, by question and then by id."""

    @classmethod
    def of(cls, homework: "Homework", cache_key: CacheKey) -> "Outline":
        from autograder.homework.prompts import prompts_of  # slow, and a rerun does not need it

        return cls(
            cache_key,
            homework.name,
            homework.title,
            {question.id: question.points for question in homework.questions},
            {question.id: question.points for question in homework.written},
            {question.id: question.heading for question in homework.written},
            {question.id: list(question.rubric) for question in homework.written},
            prompts_of(homework),
            statements={
                question.id: {m.id: m.statement for m in question.mistakes if m.statement}
                for question in homework.questions
            },
        )


class Record(Struct):
    """One file's result, in the homework's own points."""

    cache_key: CacheKey
    result: Result
    code: list[tuple[int, str]]
    """The code cells that differ from the handout, with their numbers."""
    modules: dict[str, str] = {}
    """The files that it imports from beside it, by their paths."""
    plots: dict[str, list[str]] = {}
    """The saved plots that each written question asks about, as `data:` addresses."""


class HistoryEntry(Struct, array_like=True):
    """A student's score and total at the end of a run."""

    file: str
    score: float | None
    total: float | None
    scores: dict[str, float]
    terms: dict[str, str]
    """What else the total depends on. The keys, such as "lateness", appear in changes.csv."""
    cache_key: CacheKey


class Change(Struct):
    when: str
    id: str
    score: tuple[float | None, float | None]
    total: tuple[float | None, float | None]
    why: str
    questions: str


class GradeHistory(Struct):
    """The history. It cannot be made again, so every earlier form of it must stay readable."""

    entries: dict[str, HistoryEntry] = {}
    changes: list[Change] = []
    marked: dict[str, dict[str, str]] = {}
    """The key of the file that each mark or time was entered for, by id and then by digest."""
