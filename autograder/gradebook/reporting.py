"""Results in, totals and reports out. No student code runs here, so it can be called by itself."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

from tqdm import tqdm

from autograder.common.results import Result
from autograder.course.downloads.submissions import Student, Submission
from autograder.course.sheets.gradebooks import Gradebook
from autograder.course.sheets.marks import Mark
from autograder.gradebook import for_nbgrader, summary
from autograder.gradebook.class_list import save_class_list
from autograder.gradebook.class_work import ClassWork, FileToGrade
from autograder.gradebook.grades.history import flag_outdated, is_time_outdated, updated_history
from autograder.gradebook.grades.holds import about_old_time, accepted_causes, cause_key
from autograder.gradebook.grades.student_grade import StudentGrade, absent, grade_of
from autograder.gradebook.reports.publisher import Publisher
from autograder.gradebook.request import Request
from autograder.gradebook.store.records import GradeHistory, Outline, Record
from autograder.gradebook.store.result_cache import ResultCache


class ClassReport(NamedTuple):
    grades: list[StudentGrade]
    warnings: list[str]
    lines: list[str]
    """The counts, and what went into the upload, for the terminal."""


def report_class(
    request: Request,
    work: ClassWork,
    results: Iterable[tuple[FileToGrade, Record]],
    outline: Outline,
    cache: ResultCache,
    history: GradeHistory,
    gradebook: Gradebook | None,
) -> ClassReport:
    """`results` has one item for each of `work.files`, in any order."""
    out, policy = cache.out, work.policy
    publisher = Publisher(cache, outline, policy, request.notice)
    warnings = list(summary.ignored_marks(out.path, [*out.marks_sheets(), *request.staff_files]))

    # Each student's total and pages, as the results arrive.
    graded: dict[Student, StudentGrade] = {}
    for file, record in tqdm(results, "Grading", len(work.files), unit=" files", disable=None):
        result = policy.rescale(record.result)
        if result.fault:
            tqdm.write(f"The grader failed on {file.submission.id}: {result.fault}", sys.stderr)
        members, shared = _apply_marks(work, file, result, history)
        for grade in members:
            _drop_accepted_flags(grade)
            publisher.write_student(grade, result, record)
            graded[grade.student] = grade
        if result.score is not None:
            publisher.add_feedback(members, shared, file.choice, result)
    grades = [
        graded.get(student) or absent(student, each, _marks_of(work, each, student, "", history))
        for each in work.submissions
        for student in each.students
    ]

    for grade in grades:
        if grade.student not in graded:
            _drop_accepted_flags(grade)

    # The files for the whole class.
    new_history, moved = updated_history(history, grades, policy, cache.cache_key)
    warnings += summary.doubts(grades, policy, publisher.remove_others(grades, history))
    upload = publisher.write_upload(gradebook, grades, request.allow_pending)
    warnings += publisher.write_marking(grades, work.marks)
    warnings += publisher.write_feedback_zip()
    try:
        warnings += for_nbgrader.write(request, work, graded, cache)
    finally:  # the report is written even if nbgrader refuses the grades
        warnings += work.mark_warnings
        publisher.write_class(work, grades, new_history.changes, warnings)
        out.save("ledger", new_history)
        save_class_list(out, outline, work, grades)
    return ClassReport(grades, warnings, summary.counts(grades, work.intake, len(moved)) + upload)


def _apply_marks(
    work: ClassWork, file: FileToGrade, result: Result, history: GradeHistory
) -> tuple[list[StudentGrade], StudentGrade]:
    """Return each member's grade, and the grade that the whole group may see."""
    submission, choice, key = file
    sheet_time = None if choice.upload.when else submission.when
    if sheet_time and is_time_outdated(sheet_time, submission.id, key, history):
        holds = (*choice.holds, *about_old_time(submission, work.policy))
        file = file._replace(choice=choice._replace(holds=holds))
    members = [
        grade_of(each, file, result, _marks_of(work, submission, each, key, history), work.policy)
        for each in submission.students
    ]
    if len(members) == 1:
        return members, members[0]
    group = Student(members[0].id, ", ".join(each.name or each.id for each in submission.students))
    marks = flag_outdated(work.marks.get(submission.id, {}), group.id, key, history)
    shared = grade_of(group, file, result, marks, work.policy)
    if any(member.marks != marks for member in members):
        shared.remark += " Marks for one member alone are not shown, so your total may differ."
    return members, shared


def _drop_accepted_flags(grade: StudentGrade) -> None:
    if accepted := accepted_causes(grade.marks):
        grade.flags = [flag for flag in grade.flags if cause_key(flag) not in accepted]


def _marks_of(
    work: ClassWork, submission: Submission, student: Student, key: str, history: GradeHistory
) -> dict[str, Mark]:
    """A group's marks apply to every member, except where a member has their own."""
    shared, own = (work.marks.get(id, {}) for id in (submission.id, student.id))
    marks = {**shared, **own}
    for id, mark in shared.items():
        if marks[id].points is None and mark is not marks[id]:
            marks[id] = mark._replace(comment=f"{mark.comment} {marks[id].comment}".strip())
    return flag_outdated(marks, student.id, key, history)
