"""Build one homework for one route: choose the seed, look for leaks, and only then write."""

import sys
from collections.abc import Callable
from pathlib import Path

from autograder.common.files import read_text, replace_file
from autograder.common.seeds import kept_seed, new_seed
from autograder.course.rules.file import load_course
from autograder.routes import otter_files, pytest_files
from autograder.routes.gradescope import build as gradescope
from autograder.routes.handout.bundles import Bundle, write_files
from autograder.routes.handout.guard import refuse_student_folder
from autograder.routes.handout.students import student_files
from autograder.routes.nbgrader import course
from autograder.routes.staff.leaks import files_already_in, refuse_leaks
from autograder.routes.staff.settings import Settings


def _for_students(settings: Settings) -> Bundle:
    files = student_files(settings.homework, settings.policy)
    return Bundle(files, files, ".")


ROUTES: dict[str, Callable[[Settings], Bundle]] = {
    "students": _for_students,
    "gradescope": gradescope.bundle,
    "nbgrader": course.bundle,
    "otter": otter_files.bundle,
    "pytest": pytest_files.bundle,
}


def build(folder: Path, route: str, out: Path, course_file: Path | None = None) -> None:
    seed = load_course(course_file).seed
    if route != "students":
        refuse_student_folder(out)
        seed = _seed_of(out / course.STAFF_FOLDER if route == "nbgrader" else out, seed)
    course_text = read_text(course_file) if course_file else ""
    settings = Settings(folder, seed or new_seed(), course_text)
    bundle = ROUTES[route](settings)
    present = files_already_in(out / bundle.student_folder) if bundle.student_folder else {}
    refuse_leaks(settings.homework, settings.seed, bundle.handed_out | present)

    out.mkdir(mode=0o777 if route == "students" else 0o700, parents=True, exist_ok=True)
    edited = write_files(out, bundle.files)
    if route == "nbgrader":
        (staff := out / course.STAFF_FOLDER).chmod(0o700)
        course.copy_course_file(staff / settings.homework.name, settings)
        course.extend_config(out)
    for path in edited:
        print(f"Kept {path}, which was edited. For a new one, move it away.", file=sys.stderr)


def _seed_of(staff: Path, course_seed: str | None) -> str:
    staff.parent.mkdir(parents=True, exist_ok=True)
    staff.mkdir(mode=0o700, exist_ok=True)
    if course_seed:
        replace_file(staff / "seed", f"{course_seed}\n".encode(), mode=0o600)
    return kept_seed(staff / "seed")
