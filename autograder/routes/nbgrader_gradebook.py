"""Write results into an nbgrader course, as `nbgrader autograde` would have."""

import contextlib
from collections.abc import Iterable
from datetime import timezone
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import determine_grade, is_grade
from traitlets.config import Config
from traitlets.config.loader import ConfigFileNotFound, PyFileConfigLoader

from autograder.course.policy import Policy
from autograder.errors import InputError
from autograder.files import replace_file
from autograder.questions import Homework
from autograder.results import Result
from autograder.routes.nbgrader_cells import mark_cells, mended_notebook, questions_by_cell
from autograder.routes.nbgrader_course import STAFF_FOLDER
from autograder.routes.settings import SETTINGS, Settings


def write_gradebook(
    course_dir: Path, homework: Homework, graded: Iterable[tuple[str, Path, Result]]
) -> None:
    """Record each student's notebook and result. Manual marks and comments are left alone.

    Points, hints and lateness follow the course file that the assignment was built with. A
    result that is a fault of the grader is not recorded.
    """
    course, name = _course(course_dir), homework.name
    staff = course_dir / STAFF_FOLDER / name
    if not (staff / SETTINGS).exists():
        raise InputError(f"{course_dir} has no {name}. Build it there with --for nbgrader.")
    policy = Settings.read(staff.resolve()).policy
    with Gradebook(course.db_url, course.course_id) as gradebook:
        try:
            master = gradebook.find_notebook(name, name)
        except MissingEntry:
            raise InputError(
                f"The gradebook has no {name}. Run `nbgrader generate_assignment {name}` first."
            ) from None
        for student, path, result in graded:
            if result.fault:
                continue
            shown = policy.for_student(policy.rescale(result))
            notebook = mended_notebook(path, master)
            mark_cells(notebook, shown)
            submitted = course.format_path(course.submitted_directory, student, name)
            folder = Path(course.format_path(course.autograded_directory, student, name))
            replace_file(folder / f"{name}.ipynb", nbformat.v4.writes(notebook).encode())
            gradebook.update_or_create_student(student)
            stamp = {}
            if timestamp := course.get_existing_timestamp(submitted):
                # nbgrader's feedback is matched to its submission by this file.
                replace_file(
                    folder / "timestamp.txt", Path(submitted, "timestamp.txt").read_bytes()
                )
                stamp["timestamp"] = timestamp
            gradebook.update_or_create_submission(name, student, **stamp)
            record = gradebook.find_submission_notebook(name, name, student)
            _record_scores(record, notebook, shown)
            record_remarks(gradebook, record, result, policy)


def record_remarks(gradebook: Any, record: Any, result: Result, policy: Policy) -> None:
    """Add what nbgrader does not read from cells: comments, the flag and the late penalty."""
    shown = policy.for_student(result)
    messages = {f"answer-{question.id}": question.message for question in shown.questions}
    for comment in record.comments:
        if comment.name in messages:
            comment.auto_comment = messages[comment.name] or None
    record.flagged = record.flagged or bool(result.flags)
    gradebook.db.commit()

    if policy.late.percent_per_day or policy.late.max_days != float("inf"):
        submission, student = record.assignment, record.student
        # nbgrader keeps UTC without a zone. Its own date counts if it is extended, or the only one.
        own_date = submission.duedate if submission.extension or not policy.due else None
        at, granted = (
            t and t.replace(tzinfo=timezone.utc) for t in (submission.timestamp, own_date)
        )
        late = policy.lateness(at, [filter(None, [student.id, student.email])], granted)
        record.late_submission_penalty = late.penalty(record.code_score, record.max_code_score)
        gradebook.db.commit()


def _record_scores(record: Any, notebook: Any, result: Result) -> None:
    cells = {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells if is_grade(cell)}
    ours = questions_by_cell(result)
    for grade in record.grades:
        # A test cell that staff added has not been run, so it is left to a person.
        cell = cells.get(grade.name)
        if cell and (grade.name in ours or cell.metadata.nbgrader.solution):
            grade.auto_score, _ = determine_grade(cell)
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None


def _course(folder: Path) -> Any:
    """The course's configuration may move its database and its folders."""
    config = Config()
    with contextlib.suppress(ConfigFileNotFound):
        config = PyFileConfigLoader("nbgrader_config.py", str(folder)).load_config()
    return CourseDirectory(config=config, root=str(folder.resolve()))
