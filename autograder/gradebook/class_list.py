"""The class as the last run left it, for the marking page and the term."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from autograder.common.errors import InputError
from autograder.course.sheets.marks import Mark
from autograder.gradebook.class_work import ClassWork
from autograder.gradebook.evidence import keep_evidence
from autograder.gradebook.grades.holds import OpenHold, accepts_all
from autograder.gradebook.grades.student_grade import LostPoints, StudentGrade
from autograder.gradebook.store.folder import OutputFolder
from autograder.gradebook.store.records import Outline


class Listed(Struct):
    """One student."""

    id: str
    name: str
    owner: str
    """The id of their submission, which a group shares."""
    key: str
    """Of the graded file. Empty if nothing was handed in."""
    status: str
    scores: tuple[float, ...]
    total: float | None
    lost: tuple[LostPoints, ...]
    holds: list[OpenHold]
    flags: list[str]
    """None are listed once a sheet's `reviewed` row has accepted the file."""


class ClassList(Struct):
    outline: Outline
    points: dict[str, float]
    """What the autograded questions are worth in this course, as `written` is for the others."""
    written: dict[str, float]
    max_total: float
    students: list[Listed]
    sheet_marks: dict[str, dict[str, Mark]]
    evidence: dict[str, str] = {}
    """The key of the stored files of each submission that needs a person."""


def save_class_list(
    out: OutputFolder, outline: Outline, work: ClassWork, grades: Sequence[StudentGrade]
) -> None:
    students = [
        Listed(
            s.id,
            s.student.name,
            s.submission.id,
            s.key,
            s.status,
            s.scores,
            s.total,
            s.lost,
            s.holds,
            [] if accepts_all(s.marks) else s.flags,
        )
        for s in grades
    ]
    given = {
        id: {question: mark for question, mark in marks.items() if not mark.is_blank}
        for id, marks in work.sheet_marks.items()
    }
    policy = work.policy
    listed = ClassList(outline, policy.points, policy.written, policy.max_total, students, given)
    listed.evidence = keep_evidence(out, work, grades)
    out.cache("class", listed)


def load_class_list(out: Path) -> ClassList:
    if found := OutputFolder(out).cached("class", ClassList):
        return found
    raise InputError(f"{out} has no class that this version graded. Run `bellmark grade` first.")
