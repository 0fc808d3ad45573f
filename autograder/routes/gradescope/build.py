"""Make `autograder.zip`. It holds the engine itself, so the image needs nothing else of the kit."""

from pathlib import Path

from autograder.common.kit import STAFF_PACKAGES, package_folder
from autograder.homework.finding import uses_torch
from autograder.routes.handout.bundles import Bundle, inside, zipped
from autograder.routes.handout.students import library_files, own_requirements, student_files
from autograder.routes.staff.settings import Settings, files_under


def bundle(settings: Settings) -> Bundle:
    homework = settings.homework
    requirements = _shipped("requirements.txt")
    requirements += _shipped("requirements-torch.txt") * uses_torch(homework.folder)
    source = {
        "setup.sh": _shipped("setup.sh"),
        "run_autograder": _shipped("run_autograder"),
        "install_python.py": _shipped("install_python.py"),
        "requirements.txt": requirements + own_requirements(homework),
        **settings.files(),
        **inside("library", library_files()),
    }
    for package in ("autograder", *STAFF_PACKAGES):
        if folder := package_folder(package):
            source |= files_under(folder, f"kit/{package}")
    return Bundle({"autograder.zip": zipped(source)}, student_files(homework, settings.policy))


def _shipped(name: str) -> bytes:
    """A checkout on Windows may have CRLF, which bash does not take."""
    return Path(__file__).with_name(name).read_bytes().replace(b"\r\n", b"\n")
