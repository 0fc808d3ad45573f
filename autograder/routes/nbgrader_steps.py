"""Extend nbgrader's own commands. Every assignment but Bellmark's is left alone.

nbgrader has no hook for a submission whose file has another name, and none that runs before an
export. So the commands' methods are wrapped. The course's settings are never edited.
"""

import fnmatch
import glob
from collections.abc import Callable
from functools import cache, partialmethod
from pathlib import Path
from typing import Any, TypeAlias

from nbgrader.api import Gradebook, MissingEntry
from nbgrader.apps.exportapp import ExportApp
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.converters.base import NbGraderException
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import ComputeChecksums, NbGraderPreprocessor

from autograder.common.files import replace_file
from autograder.homework.lesson import PLACEHOLDER
from autograder.homework.notebooks import notebook_text
from autograder.routes.nbgrader import totals
from autograder.routes.nbgrader.autograde import autograde, is_a
from autograder.routes.nbgrader.course import STAFF_FOLDER
from autograder.routes.staff.leaks import files_already_in, refuse_leaks
from autograder.routes.staff.settings import SETTINGS, Settings

Method: TypeAlias = Callable[..., None]


def configure(config: Any) -> None:
    """A course's nbgrader_config.py calls this, perhaps many times."""
    _wrap_methods()


@cache
def _wrap_methods() -> None:
    wrappers: list[tuple[type, str, Method]] = [
        (GenerateAssignment, "init_notebooks", _add_release_check),
        (GenerateAssignment, "convert_single_notebook", _generate),
        (Autograde, "init_notebooks", _find_submissions),
        (Autograde, "convert_single_notebook", _autograde),
        (GenerateFeedback, "convert_single_notebook", _write_feedback),
        (ExportApp, "start", _export),
    ]
    for owner, name, wrapper in wrappers:
        setattr(owner, name, partialmethod(wrapper, getattr(owner, name)))


def _staff_folders(course: Any) -> dict[str, Path]:
    """Return the staff folder of each of Bellmark's assignments, by its name."""
    found = Path(course.root, STAFF_FOLDER).glob(f"*/{SETTINGS}")
    return {path.parent.name: path.parent for path in found}


def _staff_folder(course: Any, at: dict[str, str]) -> Path | None:
    return (
        _staff_folders(course).get(at["assignment"]) if at["notebook"] == at["assignment"] else None
    )


def _folder(course: Any, step: str, at: dict[str, str]) -> Path:
    return Path(course.format_path(step, at["student"], at["assignment"]))


class CheckRelease(NbGraderPreprocessor):
    """Staff may have edited the source folder since it was built."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course, at = self.parent.parent.coursedir, resources["nbgrader"]
        if staff := _staff_folder(course, at):
            for cell in nb.cells:
                if cell.metadata.get("nbgrader", {}).get("grade_id", "").startswith("written-"):
                    cell.source = PLACEHOLDER  # any other text would count as the student's
            files = files_already_in(_folder(course, course.release_directory, at))
            files[f"{at['notebook']}.ipynb"] = notebook_text(nb).encode()
            settings = Settings.read(staff)
            refuse_leaks(settings.homework, settings.seed, files)
        return nb, resources


def _add_release_check(self: Any, original: Method) -> None:
    original(self)
    steps = [step for step in self.preprocessors if step is not CheckRelease]
    at = next((i for i, step in enumerate(steps) if is_a(step, ComputeChecksums)), len(steps))
    self.preprocessors = [*steps[:at], CheckRelease, *steps[at:]]


def _generate(self: Any, original: Method, filename: str) -> None:
    """nbgrader changes a cell's points, but not the scores that it has recorded for the cell."""
    course, at = self.coursedir, self.init_single_notebook_resources(filename)["nbgrader"]
    if self.no_database or not _staff_folder(course, at):
        return original(self, filename)
    with Gradebook(course.db_url, course.course_id) as gradebook:
        master = _master(gradebook, at["assignment"])
        before = {cell.name: cell.max_score for cell in master.grade_cells} if master else {}
    try:
        original(self, filename)
    finally:
        with Gradebook(course.db_url, course.course_id) as gradebook:
            if master := _master(gradebook, at["assignment"]):
                for change in totals.rescale(master, before):
                    self.log.warning(change)
            gradebook.db.commit()


def _find_submissions(self: Any, original: Method) -> None:
    """Every student's folder is graded, whatever its files are called."""
    course = self.coursedir
    found: dict[str, str] = {}
    for name in fnmatch.filter(_staff_folders(course), course.assignment_id):
        if fnmatch.fnmatch(name, course.notebook_id):
            pattern = course.format_path(course.submitted_directory, course.student_id, name)
            found |= {folder: str(Path(folder, f"{name}.ipynb")) for folder in glob.glob(pattern)}
    try:
        original(self)
    except NbGraderException:  # it found no notebook
        if not found:
            raise
    for folder, expected in found.items():
        self.assignments[folder] = list({*self.assignments.get(folder, ()), expected})


def _autograde(self: Any, original: Method, filename: str) -> None:
    resources = self.init_single_notebook_resources(filename)
    if staff := _staff_folder(self.coursedir, resources["nbgrader"]):
        autograde(self, Settings.read(staff), Path(filename).parent, resources)
    else:
        original(self, filename)


def _write_feedback(self: Any, original: Method, filename: str) -> None:
    course, at = self.coursedir, self.init_single_notebook_resources(filename)["nbgrader"]
    if not (staff := _staff_folder(course, at)):
        return original(self, filename)
    name, student = at["assignment"], at["student"]
    with Gradebook(course.db_url, course.course_id) as gradebook:
        record = gradebook.find_submission_notebook(name, name, student)
        _update_totals(self, staff, [record])
        gradebook.db.commit()
    original(self, filename)
    # A student fetches feedback under the names of the notebooks that they handed in.
    submitted = _folder(course, course.submitted_directory, at)
    page = _folder(course, course.feedback_directory, at) / f"{name}.html"
    if page.exists() and not (submitted / f"{name}.ipynb").exists():
        for notebook in sorted(submitted.glob("*.ipynb"))[:1]:
            replace_file(page.with_stem(notebook.stem), page.read_bytes())


def _export(self: Any, original: Method) -> None:
    course, held = self.coursedir, set()
    with Gradebook(course.db_url, course.course_id) as gradebook:
        for name, staff in _staff_folders(course).items():
            records = master.submissions if (master := _master(gradebook, name)) else []
            grades = (grade for record in records for grade in record.grades)
            if any((grade.auto_score or 0) > grade.max_score for grade in grades):
                self.fail(
                    f"{name} has scores from before its points were changed. "
                    f"Run `nbgrader autograde {name} --force`, and check the marks given by hand."
                )
            _update_totals(self, staff, records)
            held |= {(name, record.student.id) for record in records if totals.is_held(record)}
        gradebook.db.commit()
    original(self)
    if held and self.plugin_class is CsvExportPlugin:
        path = Path(self.plugin_inst.to or "grades.csv")
        rows = [line.split(",") for line in path.read_text().splitlines()]  # it quotes nothing
        for row in rows:
            if (row[0], row[3]) in held:
                row[-4] = row[-2] = ""  # raw_score and score
        path.write_text("".join(",".join(row) + "\n" for row in rows))


def _update_totals(command: Any, staff: Path, records: list[Any]) -> None:
    """Marks may have been entered in formgrader since the penalties were worked out."""
    if not records:
        return
    policy, everyone = Settings.read(staff).policy, totals.read_entered(staff)
    for record in records:
        entered = everyone.get(student := record.student.id, totals.Entered())
        totals.update_penalty(record, policy, entered)
        if totals.is_held(record):
            message = "The score of %s in %s is held, and not final. Mark it in formgrader."
            command.log.warning(message, student, staff.name)


def _master(gradebook: Any, name: str) -> Any:
    try:
        return gradebook.find_notebook(name, name)
    except MissingEntry:
        return None
