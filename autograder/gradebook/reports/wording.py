"""What a student is told about their total, on their page and in their returned notebook."""

from collections.abc import Iterator
from functools import partial

from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import DAYS_LATE, TOTAL
from autograder.course.sheets.tables import points_text
from autograder.gradebook.grades.student_grade import StudentGrade

_points = partial(points_text, digits=2)


def total(s: StudentGrade, policy: Policy) -> tuple[str, str]:
    """Return the headline, and the words that follow it."""
    if s.holds:
        return "Not final yet", ""
    so_far = " so far" if s.total is None else ""
    return _points(s.so_far), f"of {_points(policy.max_total)} points{so_far}"


def held(s: StudentGrade) -> str:
    """The causes themselves are for staff."""
    if not s.holds:
        return ""
    if all(hold.questions == (DAYS_LATE,) for hold in s.holds):
        return "A member of the staff will check when your work came in, and then set your total."
    return (
        "The automatic grader may not have understood all of your work, so a member of the staff "
        "will look at it before your total is set. This is not a zero, and not a penalty."
    )


def breakdown(s: StudentGrade, policy: Policy) -> Iterator[tuple[str, str]]:
    """Yield the label and the figure of each part of the total."""
    if s.score is not None and not (s.holds and s.is_unreadable):
        label = "Code, so far" if s.holds else "Code"
        # An override is part of the figure, so that it is the sum of the questions below it.
        label += ", with the staff's changes" if s.adjustment else ""
        yield label, f"{_points(s.score + s.adjustment)} / {_points(policy.max_score)}"
    if any(policy.written.values()):
        written = "pending" if s.written is None else _points(s.written)
        yield "Written answers", f"{written} / {_points(policy.max_total - policy.max_score)}"
    if s.late.days:
        yield str(s.late), "\N{MINUS SIGN}" * bool(s.penalty) + _points(s.penalty)
    if s.points(TOTAL) is not None and not s.holds:
        yield "Total set by the staff", _points(s.total)
