"""Find a homework by its name or its path, and load it."""

import contextlib
import importlib
import importlib.machinery
import importlib.util
import sys
import traceback
import zlib
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from autograder.common.errors import InputError
from autograder.common.kit import KIT, STAFF_PACKAGES, package_folder
from autograder.homework.imports import packages_imported


def kit_folders() -> list[Path]:
    """Return the folders of the homeworks that come with the kit."""
    solutions = package_folder("solutions")
    found = sorted(file.parent for file in solutions.glob("*/homework.py")) if solutions else []
    if not found:
        raise InputError(f"The kit's folder {solutions} holds no homework. Install Bellmark again.")
    return found


def _import_staff_packages() -> None:
    """Import the kit's staff packages, even if the path has others with the same names."""
    for name in STAFF_PACKAGES:
        spec = importlib.machinery.PathFinder.find_spec(name, [str(KIT)])
        own = package_folder(name)
        if name not in sys.modules and spec and spec.loader:
            sys.modules[name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[name])
        module = sys.modules[name]
        if [Path(entry).resolve() for entry in getattr(module, "__path__", [])] != [own]:
            raise InputError(
                f"This program has imported {module!r}, which hides the kit's own {own}. "
                f"Give the other {name} a new name."
            )


def find_homework(name: str) -> Path:
    """Return the folder for a short name (hw2), a full one (hw2_control) or a path."""
    for folder in kit_folders():
        if name.lower() in (folder.name, folder.name.partition("_")[0]):
            if (Path(name) / "homework.py").is_file() and Path(name).resolve() != folder:
                raise InputError(
                    f"{name} is both a homework of the kit and a folder here. Write ./{name} for "
                    f"the folder, or {folder} for the kit's."
                )
            return folder
    if (Path(name) / "homework.py").is_file():
        return Path(name).resolve()
    known = ", ".join(folder.name.partition("_")[0] for folder in kit_folders())
    raise InputError(
        f"There is no homework {name!r}. Give one of {known}, or a folder with a homework.py."
    )


def uses_torch(folder: Path) -> bool:
    """Read only the homework's text, so that the judge and workers can import torch in parallel."""
    library = package_folder("bellmark")
    return "torch" in packages_imported(folder, [KIT, *([library.parent] if library else [])])


def import_from(folder: Path, module: str) -> ModuleType:
    """Import one of a homework's files. Its folder is a package, so `from . import` works."""
    _import_staff_packages()
    if folder in kit_folders():
        package = f"solutions.{folder.name}"
    else:
        package = f"homework_{zlib.crc32(bytes(folder)):x}"
        spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules.setdefault(package, importlib.util.module_from_spec(spec))
    with authors_errors(folder):
        return importlib.import_module(f"{package}.{module}")


@contextlib.contextmanager
def authors_errors(folder: Path) -> Iterator[None]:
    """Turn an exception from a homework's own code into a message that names its line."""
    try:
        yield
    except Exception as error:
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        message = str(error)
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
            message = error.msg
        elif isinstance(error, ModuleNotFoundError) and (folder / f"{error.name}.py").is_file():
            message += f". For a file of this folder, write `from .{error.name} import ...`."
        own = [(file, line) for file, line in places if Path(file).is_relative_to(folder)]
        if not own:
            raise
        file, line = own[-1]
        raise InputError(f"{file}, line {line}: {type(error).__name__}: {message}") from error
