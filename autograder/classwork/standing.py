"""Where a student stands: the autograded score, then marks, overrides and lateness on top."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from sys import intern
from typing import NamedTuple

from msgspec.structs import replace

from autograder.classwork.holds import OpenHold, about_time, still_open
from autograder.course.lateness import Lateness
from autograder.course.policy import Policy
from autograder.intake.choosing import Choice
from autograder.intake.submissions import Student, Submission
from autograder.results import QuestionResult, Result, Status
from autograder.sheets.marks import DAYS_LATE, REVIEWED, TOTAL, Mark, version_of


class Slip(NamedTuple):
    """A question that lost points."""

    question: str
    status: str
    mistake: str | None
    hint: str
    behaviour: str | None


@dataclass(slots=True)
class Standing:
    """Small enough to keep for a whole class."""

    student: Student
    submission: Submission
    marks: Mapping[str, Mark]
    status: str = "missing"
    """Or "graded", "pending" (held, or an answer is unmarked), "unreadable" (empty) or "fault"."""
    key: str = ""
    """Of its record in the store."""
    file: str = ""
    remark: str = ""
    when: datetime | None = None
    score: float | None = None
    scores: tuple[float, ...] = ()
    slips: tuple[Slip, ...] = ()
    adjustment: float = 0.0
    """What overrides of single questions add."""
    written: float | None = None
    """None until every written answer is marked."""
    late: Lateness = field(default_factory=Lateness)
    penalty: float = 0.0
    so_far: float | None = None
    """The total, with nothing for the unmarked answers."""
    total: float | None = None
    flags: list[str] = field(default_factory=list)
    holds: list[OpenHold] = field(default_factory=list)
    """While there is one, there is no total, and `so_far` must not be uploaded."""
    is_unreadable: bool = False

    @property
    def id(self) -> str:
        return self.student.id

    @property
    def concerns(self) -> list[str]:
        """Every reason for a person to look."""
        return [*map(str, self.holds), *self.flags]

    @property
    def held_questions(self) -> set[str]:
        return {question for hold in self.holds for question in hold.questions}

    def points(self, question: str) -> float | None:
        """Return what a person entered."""
        return self.marks[question].points if question in self.marks else None


def absent(student: Student, submission: Submission, marks: Mapping[str, Mark]) -> Standing:
    flags = [*submission.flags, *(hold.cause for hold in submission.holds)]
    standing = Standing(student, submission, marks, flags=flags)
    standing.total = standing.so_far = standing.points(TOTAL)
    if any(mark.points is not None for key, mark in marks.items() if key != TOTAL):
        standing.flags.append("There are marks, but no submission. Only a total would count.")
    return standing


def settle(
    student: Student,
    submission: Submission,
    choice: Choice,
    result: Result,
    marks: Mapping[str, Mark],
    policy: Policy,
) -> Standing:
    """`result` is in the course's points."""
    standing = Standing(student, submission, marks, "fault", "", choice.upload.file.name)
    standing.remark, standing.when = choice.remark, choice.upload.when or submission.when
    standing.flags = [*result.flags, *submission.flags, *choice.flags]
    standing.late = _lateness(standing, choice.upload.marked_late, policy)
    if result.score is not None:
        _add_up(standing, result, result.score, policy)
    if (override := standing.points(TOTAL)) is not None:
        standing.total = standing.so_far = override
    if result.score is None:
        return standing
    standing.is_unreadable = all(question.status == "unreadable" for question in result.questions)
    holds = [*result.holds, *choice.holds, *submission.holds]
    is_empty = standing.is_unreadable and not holds
    holds += [] if is_empty else about_time(submission, choice.upload, policy)
    standing.holds = still_open(holds, result, marks, policy, submission.id)
    if standing.holds:
        standing.total = None
    else:
        standing.flags += _outdated(marks, policy)
    standing.status = "pending" if standing.total is None else "graded"
    if is_empty:
        standing.status = "unreadable"
    return standing


def with_overrides(result: Result, marks: Mapping[str, Mark]) -> Result:
    """Return the result with each question as a person left it, for showing."""

    def overridden(question: QuestionResult) -> QuestionResult:
        points = marks[question.id].points if question.id in marks else None
        if points is None or points == question.score:
            return question
        if points >= question.max_score:
            return QuestionResult(question.id, points, question.max_score, "correct")
        status: Status = "partial" if points else "wrong"
        message = "" if question.status == "unreadable" else question.message
        return replace(question, score=points, status=status, message=message)

    return replace(result, questions=[overridden(question) for question in result.questions])


def _outdated(marks: Mapping[str, Mark], policy: Policy) -> list[str]:
    if REVIEWED in marks and not marks[REVIEWED].is_outdated:
        return []
    return [
        f"The override of {id} in {mark.place} was made for an earlier file. It still counts: "
        "check it, then remove it or change its comment."
        for id, mark in marks.items()
        if mark.is_outdated and mark.points is not None and (id == TOTAL or id in policy.points)
    ]


def _add_up(standing: Standing, result: Result, score: float, policy: Policy) -> None:
    standing.score = score
    standing.scores = tuple(question.score for question in result.questions)
    standing.slips = tuple(
        Slip(intern(q.id), q.status, q.mistake, intern(q.message) if q.mistake else "", q.behaviour)
        for q in with_overrides(result, standing.marks).questions
        if q.status != "correct"
    )
    for question in result.questions:
        if (override := standing.points(question.id)) is not None:
            standing.adjustment += override - question.score
    given = {id: points for id in policy.written if (points := standing.points(id)) is not None}
    for id in given:
        if standing.marks[id].version not in ("", version_of(result.written.get(id, ""))):
            standing.flags.append(
                f"The answer to {id} is not the one that {standing.marks[id].place} was made for. "
                "Check the mark, then empty its version."
            )
    earned = score + standing.adjustment + sum(given.values())
    standing.penalty = standing.late.penalty(earned, policy.max_total)
    standing.so_far = round(earned - standing.penalty, 4)
    if all(id in given for id, points in policy.written.items() if points):
        standing.written, standing.total = sum(given.values()), standing.so_far


def _lateness(standing: Standing, marked_late: bool, policy: Policy) -> Lateness:
    if (days := standing.points(DAYS_LATE)) is not None:
        return policy.late.after(days)
    if marked_late and standing.when is None:
        standing.remark = f"{standing.remark} Canvas marks it late.".strip()
    return lateness_of(standing.submission, standing.when, policy)


def lateness_of(submission: Submission, when: datetime | None, policy: Policy) -> Lateness:
    """A group has the latest deadline of any member."""
    members = [[submission.id, *member.names] for member in submission.students]
    return policy.lateness(when, members, submission.due)
