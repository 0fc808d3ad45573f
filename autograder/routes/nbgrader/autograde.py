"""`nbgrader autograde` for one of Bellmark's notebooks: the engine grades, and not a kernel."""

import atexit
from collections.abc import Sequence
from datetime import datetime, timezone
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.preprocessors import ClearOutputPreprocessor, ExecutePreprocessor
from nbgrader.api import Gradebook
from nbgrader.utils import is_grade, is_solution, setenv
from traitlets.utils.importstring import import_item

from autograder.common.errors import GraderFault
from autograder.common.files import read_text
from autograder.common.results import Hold
from autograder.course.downloads.times import parse_time
from autograder.engine.grader import Grader
from autograder.routes.nbgrader.cells import questions_by_cell, repaired_notebook
from autograder.routes.nbgrader.course import STAFF_FOLDER
from autograder.routes.nbgrader.gradebook import Graded, record_result, show_result
from autograder.routes.nbgrader.totals import Entered, read_entered
from autograder.routes.staff.settings import Settings


def autograde(converter: Any, settings: Settings, folder: Path, resources: Any) -> None:
    """Grade the work in a student's folder. The course's other preprocessors run as usual."""
    course, at = converter.coursedir, resources["nbgrader"]
    name, student = at["assignment"], at["student"]
    graded = _grade(course, settings, folder, student)
    with Gradebook(course.db_url, course.course_id) as gradebook:
        notebook = repaired_notebook(graded.choice.hand_in(), gradebook.find_notebook(name, name))

    steps = [*converter.sanitize_preprocessors, *converter.autograde_preprocessors]
    kernels = [i + 1 for i, step in enumerate(steps) if is_a(step, ExecutePreprocessor)]
    split = max(kernels, default=len(converter.sanitize_preprocessors))
    before, after = steps[:split], steps[split:]
    tests = [cell for cell in notebook.cells if is_grade(cell) and not is_solution(cell)]
    ours = [c for c in tests if c.metadata.nbgrader.grade_id in questions_by_cell(graded.result)]
    if len(ours) < len(tests):  # staff added tests, which need a kernel
        for cell in notebook.cells:
            if cell in ours or "with experiment(" in cell.source:
                cell.metadata.tags = ["skip-execution"]
    else:  # the plots that the student saved stay
        before = [s for s in before if not is_a(s, ExecutePreprocessor, ClearOutputPreprocessor)]
    place = course.format_path(course.autograded_directory, student, name)
    Path(place).mkdir(parents=True, exist_ok=True)
    resources["metadata"] = {"name": name, "path": place}
    notebook = nbformat.reads(_run(converter, before, notebook, resources)[0], 4)
    show_result(notebook, graded, settings.policy)
    converter.write_single_notebook(*_run(converter, after, notebook, resources))
    with Gradebook(course.db_url, course.course_id) as gradebook:
        record = gradebook.find_submission_notebook(name, name, student)
        record_result(gradebook, record, notebook, graded, settings.policy)
    for hold in graded.holds:
        converter.log.warning("The score of %s is held: %s", student, hold.cause)


def is_a(step: Any, *classes: type) -> bool:
    """A config gives a preprocessor as a class, its name, an instance or a function."""
    step = import_item(step) if isinstance(step, str) else step
    return issubclass(step if isinstance(step, type) else type(step), classes)


def _grade(course: Any, settings: Settings, folder: Path, student: str) -> Graded:
    root, choice = Path(course.root), settings.choose_in(folder)
    result = _grader(settings, root, root / course.submitted_directory).grade(choice.hand_in())
    if result.fault:
        raise GraderFault(result.fault)
    entered = read_entered(root / STAFF_FOLDER / settings.homework.name).get(student, Entered())
    holds = [*result.holds, *choice.holds]
    when: datetime | None = None
    if (stamp := folder / "timestamp.txt").is_file():
        when = parse_time(text := read_text(stamp).strip(), timezone.utc, settings.policy.zone)
        if not when and entered.days_late is None and settings.policy.late.has_cost:
            holds.append(Hold(f"The time of submission, {text[:60]!r}, was not understood."))
    return Graded(student, choice, result, holds, when, entered)


def _run(converter: Any, steps: Sequence[Any], notebook: Any, resources: Any) -> Any:
    exporter = converter.exporter_class(parent=converter, config=converter.config)
    for step in steps:
        exporter.register_preprocessor(step)
    with setenv(NBGRADER_EXECUTION="autograde"):
        return exporter.from_notebook_node(notebook, resources)


@cache
def _grader(settings: Settings, *secrets: Path) -> Grader:
    """One warm server serves the whole class."""
    grader = settings.grader(secrets)
    atexit.register(grader.__exit__)
    return grader
