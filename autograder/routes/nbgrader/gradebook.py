"""Write results into an nbgrader course, for `bellmark grade` and `nbgrader autograde` alike."""

import contextlib
import warnings
from collections.abc import Iterable, Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import determine_grade, is_grade
from traitlets.config import Config
from traitlets.config.loader import ConfigFileNotFound, PyFileConfigLoader

from autograder.common.errors import InputError
from autograder.common.files import replace_file
from autograder.common.results import Hold, Result
from autograder.course.downloads.choosing import ChosenFile
from autograder.course.rules.policy import Policy
from autograder.routes.nbgrader import totals
from autograder.routes.nbgrader.cells import add_notes, repaired_notebook, show_scores
from autograder.routes.nbgrader.course import STAFF_FOLDER
from autograder.routes.nbgrader.totals import Entered

_RECEIPTS = ("timestamp.txt", "submission_secret.txt")
"""nbgrader uses these files to match feedback to its submission."""


class Graded(NamedTuple):
    student: str
    choice: ChosenFile
    result: Result
    holds: list[Hold]
    when: datetime | None
    entered: Entered


class Recorded(NamedTuple):
    """What the gradebook holds for a student afterwards."""

    total: float
    days_late: int
    conflicts: list[str]
    """The questions whose mark in formgrader is not the one in the marks file."""


def write_gradebook(
    course_dir: Path, name: str, policy: Policy, students: Iterable[Graded]
) -> dict[str, Recorded]:
    """Record each student's notebook and result. Marks made in formgrader are left alone."""
    course, staff = _course(course_dir), course_dir / STAFF_FOLDER / name
    entered, recorded = totals.read_entered(staff), {}
    with Gradebook(_database(course), course.course_id) as gradebook, contextlib.ExitStack() as end:
        end.callback(totals.keep_entered, staff, entered)
        end.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="nbgrader.api")  # about its own use of SQLAlchemy
        try:
            master = gradebook.find_notebook(name, name)
        except MissingEntry:
            raise InputError(
                f"The gradebook has no {name}. Run `nbgrader generate_assignment {name}` first."
            ) from None
        for graded in students:
            student = graded.student
            notebook = repaired_notebook(graded.choice.hand_in(), master)
            show_result(notebook, graded, policy)
            submitted = Path(course.format_path(course.submitted_directory, student, name))
            folder = Path(course.format_path(course.autograded_directory, student, name))
            replace_file(folder / f"{name}.ipynb", nbformat.v4.writes(notebook).encode())
            for receipt in _RECEIPTS:
                if (path := submitted / receipt).is_file() and not path.is_symlink():
                    replace_file(folder / receipt, path.read_bytes())
            gradebook.update_or_create_student(student)
            gradebook.update_or_create_submission(name, student)
            record = gradebook.find_submission_notebook(name, name, student)
            conflicts = list(_enter_marks(record, graded.entered, entered.get(student, Entered())))
            entered[student] = graded.entered
            record_result(gradebook, record, notebook, graded, policy)
            late = totals.lateness(record, policy, graded.entered)
            recorded[student] = Recorded(totals.total_of(record), late.days, conflicts)
    return recorded


def show_result(notebook: Any, graded: Graded, policy: Policy) -> None:
    """Put the scores in the test cells, and the rest in a cell at the top."""
    shown, choice = policy.for_student(policy.rescale(graded.result)), graded.choice
    show_scores(notebook, shown)
    notes = [
        f"Held for the staff to check ({', '.join(hold.questions) or 'the whole score'}): "
        + hold.cause
        for hold in graded.holds
    ]
    file = choice.upload.file.parts[-1]
    if file and file != f"{shown.homework}.ipynb":
        notes.append(f"The file that was graded is {file}.")
    notes += [f"Not graded: {other}" for other in choice.passed_over if other.endswith(".ipynb")]
    if graded.entered.total is not None:
        notes.append("The staff set the total. The change is listed as a late penalty.")
    add_notes(notebook, [*notes, *shown.notes])


def record_result(
    gradebook: Any, record: Any, notebook: Any, graded: Graded, policy: Policy
) -> None:
    """Record the scores in the notebook's cells, then holds, comments and the late penalty."""
    result, entered = graded.result, graded.entered
    cells = {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells if is_grade(cell)}
    ours = {}
    for grade in record.grades:
        # A test cell that staff added is scored by nbgrader, or marked by hand.
        if (id := _question(grade.name)) in policy.points | policy.written:
            grade.auto_score, _ = determine_grade(cells[grade.name])
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
            ours[id] = grade
    for hold in graded.holds:
        named = ours.keys() & hold.questions
        for id in named or ours:
            grade = ours[id]
            settled_in_formgrader = grade.manual_score not in (None, entered.points.get(id))
            if not settled_in_formgrader and not (named and grade.auto_score == grade.max_score):
                grade.needs_manual_grade = record.flagged = True
    record.flagged = record.flagged or bool(result.flags or graded.choice.flags)

    messages = {question.id: question.message for question in policy.for_student(result).questions}
    for comment in record.comments:
        if (id := _question(comment.name)) in ours:
            unanswered = id in policy.written and ours[id].auto_score == 0
            message = "No response." if unanswered else messages.get(id)
            comment.auto_comment = entered.comments.get(id) or message or None
    if graded.when:
        # nbgrader's own reading takes a zone that it does not know, such as PDT, for UTC.
        when = graded.when if graded.when.tzinfo else graded.when.replace(tzinfo=policy.zone)
        record.assignment.timestamp = when.astimezone(timezone.utc).replace(tzinfo=None)
    gradebook.db.commit()
    totals.update_penalty(record, policy, entered)
    gradebook.db.commit()


def _enter_marks(record: Any, now: Entered, before: Entered) -> Iterator[str]:
    """Copy the marks file's points. Yield the questions that formgrader has another mark for."""
    for grade in record.grades:
        id = _question(grade.name)
        if grade.manual_score in (None, before.points.get(id)):
            grade.manual_score = now.points.get(id)
        elif id in now.points and now.points[id] != grade.manual_score:
            yield id
    if before.total is not None:
        record.late_submission_penalty = None


def _question(cell_name: str) -> str:
    role, _, id = cell_name.partition("-")
    return id if role in ("answer", "check", "written") else ""


def _course(folder: Path) -> Any:
    """The course's configuration may move its database and its folders."""
    config = Config()
    for place in [*reversed(jupyter_config_path()), str(folder)]:
        with contextlib.suppress(ConfigFileNotFound):
            config.merge(PyFileConfigLoader("nbgrader_config.py", place).load_config())
    return CourseDirectory(config=config, root=str(folder.resolve()))


def _database(course: Any) -> str:
    """nbgrader runs in the course's folder, so a relative path starts there."""
    scheme, sqlite, path = str(course.db_url).partition("sqlite:///")
    return f"{sqlite}{Path(course.root, path)}" if sqlite else scheme
