"""Steps for nbgrader's own commands. They leave every assignment but Bellmark's alone."""

import atexit
from functools import cache
from pathlib import Path
from typing import Any

from nbgrader import preprocessors as stock
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.utils import is_grade, is_solution

from autograder.batch import Grader
from autograder.errors import GraderFault
from autograder.handout.cells import PLACEHOLDER
from autograder.handout.notebooks import notebook_text
from autograder.routes.leaks import files_already_in, refuse_leaks
from autograder.routes.nbgrader_cells import mark_cells, mended_notebook, questions_by_cell
from autograder.routes.nbgrader_course import STAFF_FOLDER
from autograder.routes.nbgrader_gradebook import record_remarks
from autograder.routes.settings import SETTINGS, Settings


def configure(config: Any) -> None:
    """Add the steps to whichever ones the course has chosen. nbgrader may call this twice."""

    def edit(converter: Any, trait: str, old: type, new: list[type]) -> None:
        section = config[converter.__name__]
        steps = section.get(trait)
        steps = steps if isinstance(steps, list) else converter.class_traits()[trait].default()
        if not set(new) <= set(steps):
            at = steps.index(old)
            section[trait] = [*steps[:at], *new, *steps[at + 1 :]]

    clear, dedupe, late = stock.ClearSolutions, stock.DeduplicateIds, stock.AssignLatePenalties
    edit(GenerateAssignment, "preprocessors", clear, [clear, CheckRelease])
    edit(Autograde, "sanitize_preprocessors", dedupe, [MendCells, dedupe])
    edit(Autograde, "autograde_preprocessors", stock.Execute, [Execute])
    edit(Autograde, "autograde_preprocessors", late, [late, Remarks])


class _Step:
    """Knows where nbgrader is: in which course, and at whose notebook."""

    parent: Any

    def find(self, resources: Any) -> Settings | None:
        """Return the settings, if this notebook is one of Bellmark's."""
        self.at = resources["nbgrader"]
        self.course = self.parent.parent.coursedir
        staff = Path(self.course.root, STAFF_FOLDER, self.at["assignment"])
        ours = self.at["notebook"] == self.at["assignment"] and (staff / SETTINGS).exists()
        return Settings.read(staff) if ours else None

    def folder(self, step: str) -> Path:
        return Path(self.course.format_path(step, self.at["student"], self.at["assignment"]))

    def submitted(self) -> Path:
        return self.folder(self.course.submitted_directory) / f"{self.at['notebook']}.ipynb"

    def mended(self) -> Any:
        with Gradebook(self.at["db_url"]) as gradebook:
            master = gradebook.find_notebook(self.at["notebook"], self.at["assignment"])
            return mended_notebook(self.submitted(), master)


class CheckRelease(_Step, stock.NbGraderPreprocessor):
    """Staff may have edited the source folder since it was built."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        if settings := self.find(resources):
            for cell in nb.cells:
                if cell.metadata.get("nbgrader", {}).get("grade_id", "").startswith("written-"):
                    cell.source = PLACEHOLDER  # any other text would count as the student's
            files = files_already_in(self.folder(self.course.release_directory))
            files[f"{self.at['notebook']}.ipynb"] = notebook_text(nb).encode()
            refuse_leaks(settings.homework, settings.seed, files)
        return nb, resources


class MendCells(_Step, stock.NbGraderPreprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        return self.mended() if self.find(resources) else nb, resources


class Execute(_Step, stock.Execute):
    """Hands the saved notebook to the engine. A kernel runs only for tests that staff added."""

    def preprocess(self, nb: Any, resources: Any = None, km: Any = None) -> tuple[Any, Any]:
        if not (settings := self.find(resources)):
            return super().preprocess(nb, resources, km)
        submissions = Path(self.course.root, self.course.submitted_directory)
        result = _grader(settings, Path(self.course.root), submissions).grade(self.submitted())
        if result.fault:
            raise GraderFault(result.fault)
        tests = [cell for cell in nb.cells if is_grade(cell) and not is_solution(cell)]
        ours = [c for c in tests if c.metadata.nbgrader.grade_id in questions_by_cell(result)]
        if len(ours) < len(tests):
            for cell in nb.cells:
                if cell in ours or "with experiment(" in cell.source:
                    cell.metadata.tags = [self.skip_cells_with_tag]
            nb, resources = super().preprocess(nb, resources, km)
        else:
            nb = self.mended()  # with the plots that the student saved
        mark_cells(nb, settings.policy.for_student(settings.policy.rescale(result)))
        resources["bellmark"] = result
        return nb, resources


class Remarks(_Step, stock.NbGraderPreprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        if settings := self.find(resources):
            with Gradebook(self.at["db_url"]) as gradebook:
                whose = (self.at[key] for key in ("notebook", "assignment", "student"))
                record = gradebook.find_submission_notebook(*whose)
                record_remarks(gradebook, record, resources["bellmark"], settings.policy)
        return nb, resources


@cache
def _grader(settings: Settings, *secrets: Path) -> Grader:
    """One warm server serves the whole class."""
    grader = settings.grader(secrets)
    atexit.register(grader.__exit__)
    return grader
