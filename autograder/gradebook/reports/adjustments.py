"""What the class report says about deadlines, and about points that a person set."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timezone
from typing import NamedTuple

from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import DAYS_LATE, TOTAL, Mark
from autograder.gradebook.grades.student_grade import StudentGrade, lateness_of


class Override(NamedTuple):
    student: StudentGrade
    question: str
    """A question's id, TOTAL or DAYS_LATE."""
    automatic: float | None
    """The grader's own points for a question."""
    mark: Mark


class Adjustments:
    def __init__(self, grades: Sequence[StudentGrade], policy: Policy) -> None:
        self.overrides = [each for grade in grades for each in _overrides(grade, policy)]
        self.late = [grade for grade in grades if grade.late.days]
        self.deadlines = {s.id: due for s in grades if (due := _deadline(s, policy))}
        from_platform = [self.deadlines[s.id] for s in grades if s.submission.due]
        self.due = policy.due or min(from_platform, key=datetime.timestamp, default=None)
        self.extended = [
            grade
            for grade in grades
            if (own := self.deadlines.get(grade.id))
            and not (self.due and own.timestamp() == self.due.timestamp())
        ]
        groups = {
            "overridden": [override.student for override in self.overrides],
            "late": self.late,
            "extended": self.extended,
        }
        self.tagged = {tag: {grade.id for grade in group} for tag, group in groups.items()}
        """The ids in each group that the table can be narrowed to."""


def _deadline(grade: StudentGrade, policy: Policy) -> datetime | None:
    """A grade has none if the work is missing, or if a person set its days late."""
    when = grade.when or datetime.now(timezone.utc)
    return grade.late.due or lateness_of(grade.submission, when, policy).due


def _overrides(grade: StudentGrade, policy: Policy) -> Iterator[Override]:
    automatic = dict(zip(policy.points, grade.scores, strict=False))
    for id, mark in grade.marks.items():
        counts = id == TOTAL or (grade.key and (id == DAYS_LATE or id in policy.points))
        if counts and mark.points is not None:
            yield Override(grade, id, automatic.get(id), mark)
