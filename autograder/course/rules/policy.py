"""A course's rules for one homework, applied to results."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Literal, TypeAlias

from msgspec.structs import replace

from autograder.common.names import person_key
from autograder.common.results import QuestionResult, Result, Status
from autograder.course.rules.lateness import DAY, Grant, Lateness, LatePolicy

Hints: TypeAlias = Literal["full", "criteria", "score"]
FULL_CREDIT = "Everyone who handed in gets full credit for this question."


@dataclass(frozen=True)
class Policy:
    """The course's rules for one homework."""

    points: dict[str, float]
    """What each autograded question is worth in this course."""
    written: dict[str, float]
    hints: Hints
    late: LatePolicy
    due: datetime | None
    extensions: dict[str, datetime | timedelta]
    course_extensions: dict[str, datetime | timedelta]
    """Extensions for every homework. A student's extension for this homework replaces theirs."""
    zone: tzinfo | None
    full_credit: frozenset[str] = frozenset()
    """The questions whose points go to everyone who handed in."""
    extra_credit: frozenset[str] = frozenset()
    """The questions whose points do not count towards the maximum."""
    grants: Mapping[str, Grant] = field(default_factory=dict)
    """Slip days, by student id. Only `bellmark grade` knows them."""

    @property
    def extended(self) -> list[str]:
        """The ids and names that extensions were given under."""
        return list(self.course_extensions | self.extensions)

    @property
    def max_score(self) -> float:
        return round(self._counted(self.points), 4)

    @property
    def max_total(self) -> float:
        return round(self.max_score + self._counted(self.written), 4)

    @property
    def max_extra(self) -> float:
        """The most that a total can be above `max_total`."""
        return round(sum((self.points | self.written)[id] for id in self.extra_credit), 4)

    def _counted(self, points: Mapping[str, float]) -> float:
        return sum(worth for id, worth in points.items() if id not in self.extra_credit)

    def rescale(self, result: Result) -> Result:
        """Return the result in the course's points, with the credit that everyone gets."""
        questions = [_rescaled(question, self.points[question.id]) for question in result.questions]
        questions = [_credited(q) if q.id in self.full_credit else q for q in questions]
        score = None if result.score is None else round(sum(q.score for q in questions), 4)
        return replace(result, questions=questions, score=score, max_score=self.max_score)

    def for_student(self, result: Result) -> Result:
        """Return what the student may see: hints up to the course's level, and no staff notes."""
        questions = [cut_to_level(question, self.hints) for question in result.questions]
        fault = result.fault and "Not graded, through a fault of the grader."
        return replace(result, questions=questions, flags=[], holds=[], fault=fault)

    def lateness(
        self,
        submitted: datetime | None,
        members: Iterable[Iterable[str]],
        granted: datetime | None = None,
    ) -> Lateness:
        """Judge against the latest deadline that any of the members has.

        Args:
            submitted: A time without a zone is in the course's. An unknown time is on time.
            members: For the student, or each of a group, every id, login, email and name.
            granted: A deadline from the platform, which counts if it is the latest. Without a
                zone, it is in the course's too.
        """
        if granted and not granted.tzinfo:
            known = self.due or submitted
            granted = granted.replace(tzinfo=self.zone or (known.tzinfo if known else None))
        own = [extension for names in members for extension in self._extensions_of(names)]
        deadlines = [when for when in (self.due, granted, *own) if isinstance(when, datetime)]
        if base := self.due or granted:
            deadlines += [base + extra for extra in own if isinstance(extra, timedelta)]
        due = max(deadlines, default=None)
        if due is None or submitted is None:
            return Lateness(due=due)
        zone = self.zone or due.tzinfo
        submitted = submitted if submitted.tzinfo else submitted.replace(tzinfo=zone)
        grace = timedelta(minutes=self.late.grace_minutes)
        if submitted.astimezone(timezone.utc) <= due.astimezone(timezone.utc) + grace:
            return Lateness(due=due)
        # In one zone, Python subtracts clock times, so a day of 23 or 25 hours counts as one.
        overdue = submitted.astimezone(zone) - due.astimezone(zone) - grace
        return self.late.after(max(1, overdue / DAY), due)

    def _extensions_of(self, names: Iterable[str]) -> list[datetime | timedelta]:
        keys = set(map(person_key, names))
        given = self.extensions if keys & self.extensions.keys() else self.course_extensions
        return [given[key] for key in keys & given.keys()]


def cut_to_level(question: QuestionResult, hints: Hints) -> QuestionResult:
    """Remove hints beyond the level. Every level says why an answer could not be run."""
    question = replace(question, behaviour=None)
    if hints == "full":
        return question
    why_not_run = question.message.removeprefix("\n".join(question.hints)).lstrip()
    return replace(
        question,
        mistake=None,
        mistakes=[],
        hints=[],
        message="" if question.status in ("partial", "wrong") else why_not_run,
        criteria=question.criteria if hints == "criteria" else [],
    )


def _credited(question: QuestionResult) -> QuestionResult:
    # A file that could not be read must still be known as one.
    status: Status = "unreadable" if question.status == "unreadable" else "correct"
    points = question.max_score
    return QuestionResult(
        question.id, points, points, status, None, FULL_CREDIT, cell=question.cell
    )


def _rescaled(question: QuestionResult, points: float) -> QuestionResult:
    if points == question.max_score:
        return question

    def scaled(value: float) -> float:
        return round(points * (value / question.max_score), 4)

    criteria = [replace(each, points=scaled(each.points)) for each in question.criteria]
    return replace(question, score=scaled(question.score), max_score=points, criteria=criteria)
