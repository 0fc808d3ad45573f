"""Which of a submission's files is graded."""

from collections.abc import Mapping
from datetime import datetime

from autograder.course.downloads.choosing import choose
from autograder.course.downloads.submissions import Submission
from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import DAYS_LATE, Mark
from autograder.gradebook.by_hand.journal import Journal
from autograder.gradebook.class_work import FileToGrade
from autograder.gradebook.grades.student_grade import lateness_of
from autograder.gradebook.store.records import Outline
from autograder.gradebook.store.result_cache import file_key


def file_to_grade(
    submission: Submission,
    outline: Outline,
    policy: Policy,
    marks: Mapping[str, Mapping[str, Mark]],
    journal: Journal,
) -> FileToGrade:
    """An attempt after the last day is passed over, unless a days_late mark excuses it."""
    late_marks = (marks.get(id, {}).get(DAYS_LATE) for id in submission.ids)
    entered = [mark.points for mark in late_marks if mark and mark.points is not None]

    def accepted(when: datetime | None) -> bool:
        return min([lateness_of(submission, when, policy).days, *entered]) <= policy.late.max_days

    choice = choose(submission.uploads, list(outline.points), accepted, outline.headings)
    return FileToGrade(submission, choice, file_key(choice.hand_in()))
