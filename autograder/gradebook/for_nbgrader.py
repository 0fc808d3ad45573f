"""What `bellmark grade --nbgrader` adds to a run."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from autograder.common.errors import InputError
from autograder.common.files import read_text
from autograder.common.results import Hold
from autograder.course.downloads.submissions import Student
from autograder.course.rules.file import load_course
from autograder.course.sheets.marks import DAYS_LATE, TOTAL
from autograder.gradebook.class_work import ClassWork
from autograder.gradebook.grades.student_grade import StudentGrade
from autograder.gradebook.request import Request
from autograder.gradebook.store.result_cache import ResultCache

if TYPE_CHECKING:  # importing nbgrader would slow every other run
    from autograder.routes.nbgrader.gradebook import Recorded


def completed(request: Request) -> Request:
    """Return the request, with the seed and course file that the assignment was built with."""
    if not request.nbgrader:
        return request
    from autograder.routes.nbgrader.course import STAFF_FOLDER, copy_course_file
    from autograder.routes.staff.settings import SETTINGS, Settings

    name = request.homework.name
    staff = request.nbgrader.resolve() / STAFF_FOLDER / name
    if not (staff / SETTINGS).exists():
        raise InputError(f"{request.nbgrader} has no {name}. Build it there with --for nbgrader.")
    built = Settings.read(staff)
    as_built = copy_course_file(staff, built)
    course = load_course(request.course or as_built)
    if built.policy_in(course) != built.policy:
        raise InputError(
            f"{request.course} is not the course file that {name} was built with, so the report "
            f"and nbgrader would disagree. Build it again with --course {request.course}."
        )
    seed = read_text(request.seed_file) if request.seed_file else request.seed or course.seed
    if seed and seed.strip() != built.seed:
        raise InputError(
            f"{name} was built with another seed, so the report and nbgrader could disagree. "
            "Give no seed here, or put it in the course file and build again."
        )
    return dataclasses.replace(request, course=request.course or as_built, seed=built.seed)


def write(
    request: Request, work: ClassWork, grades: Mapping[Student, StudentGrade], cache: ResultCache
) -> list[str]:
    """Record the class in nbgrader's gradebook. Warn where it differs from the report."""
    if not request.nbgrader:
        return []
    from autograder.routes.nbgrader.gradebook import Graded, write_gradebook
    from autograder.routes.nbgrader.totals import Entered

    def graded() -> Iterator[Graded]:
        for submission, choice, key in work.files:
            for grade in (grades[student] for student in submission.students):
                if not (record := cache.record(key)) or record.result.fault:
                    continue
                marks = grade.marks.items()
                points = {id: mark.points for id, mark in marks if mark.points is not None}
                entered = Entered(
                    members=[[submission.id, *member.names] for member in submission.students],
                    days_late=points.pop(DAYS_LATE, None),
                    total=points.pop(TOTAL, None),
                    out_of=work.policy.max_total,
                    points=points,
                    comments={id: mark.comment for id, mark in marks if mark.comment},
                    slip_days=grade.late.slip_days,
                )
                holds = [Hold(hold.cause, hold.questions) for hold in grade.holds]
                yield Graded(grade.id, choice, record.result, holds, grade.when, entered)

    recorded = write_gradebook(request.nbgrader, request.homework.name, work.policy, graded())
    differences = {
        grade.id: _difference(grade, recorded.get(grade.id)) for grade in grades.values()
    }
    return [f"For {id}, {difference}" for id, difference in differences.items() if difference]


def _difference(grade: StudentGrade, recorded: "Recorded | None") -> str:
    if not recorded:
        return "nothing was written to nbgrader's gradebook."
    if recorded.conflicts:
        return (
            f"formgrader and the marks file disagree on {', '.join(recorded.conflicts)}. "
            "nbgrader keeps formgrader's mark, so change one of them."
        )
    if recorded.days_late != grade.late.days:
        return (
            f"the days late are {recorded.days_late} by nbgrader's due date or extension, and "
            f"{grade.late.days} in the report. Put the date in the course file."
        )
    if grade.total is not None and abs(recorded.total - grade.total) > 0.001:
        return (
            f"nbgrader's total is {recorded.total:g} and the report's is {grade.total:g}. "
            "The report does not see marks, cells or points that were changed in nbgrader."
        )
    return ""
