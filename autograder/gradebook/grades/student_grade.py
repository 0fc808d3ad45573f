"""A student's grade: the autograded score, then marks, overrides and lateness on top."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from sys import intern
from typing import NamedTuple

from msgspec.structs import replace

from autograder.common.results import QuestionResult, Result, Status
from autograder.course.downloads.submissions import Student, Submission
from autograder.course.rules.lateness import Lateness
from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import DAYS_LATE, TOTAL, Mark, version_of
from autograder.gradebook.class_work import FileToGrade
from autograder.gradebook.grades.holds import OpenHold, about_time, accepts_all, still_open

RUN_TERM = "Run `bellmark term` with every graded homework."


class LostPoints(NamedTuple):
    """A question that lost points."""

    question: str
    status: str
    mistakes: tuple[tuple[str, str], ...]
    """The id and the hint of each that was recognised."""
    behaviour: str | None


@dataclass(slots=True)
class StudentGrade:
    """One student's score and total. It holds no code, so a whole class fits in memory."""

    student: Student
    submission: Submission
    marks: Mapping[str, Mark]
    status: str = "missing"
    """Or "graded", "pending" (held, or an answer is unmarked), "unreadable" (empty) or "fault"."""
    key: str = ""
    """The key of the graded file, under which its result is stored."""
    file: str = ""
    remark: str = ""
    when: datetime | None = None
    score: float | None = None
    scores: tuple[float, ...] = ()
    lost: tuple[LostPoints, ...] = ()
    adjustment: float = 0.0
    """The points that overrides of single questions add."""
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
    days_to_cover: int = 0
    """The days late, if slip days could raise the total."""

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
        """Return the points that a person entered for the question, if any."""
        return self.marks[question].points if question in self.marks else None


def absent(student: Student, submission: Submission, marks: Mapping[str, Mark]) -> StudentGrade:
    flags = [*submission.flags, *(hold.cause for hold in submission.holds)]
    grade = StudentGrade(student, submission, marks, flags=flags)
    grade.total = grade.so_far = grade.points(TOTAL)
    if any(mark.points is not None for key, mark in marks.items() if key != TOTAL):
        grade.flags.append("There are marks, but no submission. Only a total would count.")
    return grade


def grade_of(
    student: Student, file: FileToGrade, result: Result, marks: Mapping[str, Mark], policy: Policy
) -> StudentGrade:
    """Apply marks, lateness and holds to `result`, which is in the course's points."""
    submission, choice, key = file
    grade = StudentGrade(student, submission, marks, "fault", key, choice.upload.file.name)
    grade.remark, grade.when = choice.remark, choice.upload.when or submission.when
    grade.flags = [*result.flags, *submission.flags, *choice.flags]
    grade.late = _lateness(grade, choice.upload.marked_late, policy)
    slip_holds = _spend_slip_days(grade, result, policy)
    if result.score is not None:
        _add_up(grade, result, result.score, policy)
    if (override := grade.points(TOTAL)) is not None:
        grade.total = grade.so_far = override
    if result.score is None:
        return grade
    grade.is_unreadable = all(question.status == "unreadable" for question in result.questions)
    holds = [*result.holds, *choice.holds, *submission.holds]
    is_empty = grade.is_unreadable and not holds
    holds += [] if is_empty else about_time(submission, choice.upload, policy)
    credited = {
        q.id: Mark(q.score, "", "", "") for q in result.questions if q.id in policy.full_credit
    }
    grade.holds = (
        still_open(holds, result, {**marks, **credited}, policy, submission.id) + slip_holds
    )
    if grade.holds:
        grade.total = None
    else:
        grade.flags += _outdated(marks, policy)
    grade.status = "pending" if grade.total is None else "graded"
    if is_empty and not slip_holds:
        grade.status = "unreadable"
    return grade


def with_overrides(result: Result, marks: Mapping[str, Mark]) -> Result:
    """Return the result to show, in which overrides replace the questions' scores."""

    def overridden(question: QuestionResult) -> QuestionResult:
        if question.id in marks and marks[question.id].comment == question.message:
            question = replace(question, message="")  # the mark's comment is shown beside it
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
    if accepts_all(marks):
        return []
    return [
        f"The override of {id} in {mark.place} was made for an earlier file. It still counts: "
        "check it, then remove it or change its comment."
        for id, mark in marks.items()
        if mark.is_outdated and mark.points is not None and (id == TOTAL or id in policy.points)
    ]


def _add_up(grade: StudentGrade, result: Result, score: float, policy: Policy) -> None:
    grade.score = score
    grade.scores = tuple(question.score for question in result.questions)
    grade.lost = tuple(
        LostPoints(
            intern(q.id),
            q.status,
            tuple(zip(q.mistakes, map(intern, q.hints), strict=True)),
            q.behaviour,
        )
        for q in with_overrides(result, grade.marks).questions
        if q.status != "correct"
    )
    for question in result.questions:
        if (override := grade.points(question.id)) is not None:
            grade.adjustment += override - question.score
    given = {id: points for id in policy.written if (points := grade.points(id)) is not None}
    for id in given:
        if grade.marks[id].version not in ("", version_of(result.written.get(id, ""))):
            grade.flags.append(
                f"The answer to {id} is not the one that {grade.marks[id].place} was made for. "
                "Check the mark, then empty its version."
            )
    earned = score + grade.adjustment + sum(given.values())
    grade.penalty = grade.late.penalty(earned, policy.max_total)
    grade.so_far = round(earned - grade.penalty, 4)
    if all(id in given for id, points in policy.written.items() if points):
        grade.written, grade.total = sum(given.values()), grade.so_far


def _lateness(grade: StudentGrade, marked_late: bool, policy: Policy) -> Lateness:
    if (days := grade.points(DAYS_LATE)) is not None:
        return policy.late.after(days)
    if marked_late and grade.when is None:
        grade.remark = f"{grade.remark} Canvas marks it late.".strip()
    return lateness_of(grade.submission, grade.when, policy)


def _spend_slip_days(grade: StudentGrade, result: Result, policy: Policy) -> list[OpenHold]:
    """Apply the slip days that the term granted. Return a hold if they are still to be counted."""
    late, members = grade.late, grade.submission.students
    if not late.awaits_slip_days:
        return []
    is_empty = result.score == 0 and all(q.status == "unreadable" for q in result.questions)
    is_marked = any(grade.points(id) for id in policy.points | policy.written)
    if grade.points(TOTAL) is not None or (is_empty and not is_marked):
        grade.late = policy.late.after(late.days, late.due, 0)
        return []
    grade.days_to_cover = late.days
    # The page that a group shares is for no one member.
    owners = [grade.student] if grade.student in members else members
    grants = [grant for each in owners if (grant := policy.grants.get(each.id))]
    if not grants or any(g.days_late != late.days and g.slip_days < late.days for g in grants):
        return [OpenHold("Its slip days have not been counted.", (DAYS_LATE,), RUN_TERM)]
    if earlier := max(grant.waits_for for grant in grants):
        cause = f"Its slip days depend on how late {earlier} was, which is not known."
        return [OpenHold(cause, (DAYS_LATE,), f"Settle that first. {RUN_TERM}")]
    spent = {policy.late.slip_days_for(late.days, grant.slip_days) for grant in grants}
    grade.late = policy.late.after(late.days, late.due, min(spent))
    if len(spent) > 1 or len(grants) < len(owners):
        grade.remark += " Each member spends their own slip days, so your total may be higher."
    return []


def lateness_of(submission: Submission, when: datetime | None, policy: Policy) -> Lateness:
    """A group has the latest deadline of any member."""
    members = [[submission.id, *member.names] for member in submission.students]
    return policy.lateness(when, members, submission.due)
