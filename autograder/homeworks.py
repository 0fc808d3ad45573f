"""Find a homework by its name or its path, and load it."""

import importlib
import importlib.machinery
import importlib.util
import sys
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import InputError

if TYPE_CHECKING:
    from autograder.questions import Homework


def package_folder(name: str) -> Path | None:
    """Return where a top-level package lies, without importing it."""
    spec = importlib.util.find_spec(name)
    return Path(spec.origin).resolve().parent if spec and spec.origin else None


def kit_folders() -> list[Path]:
    """Return the folders of the homeworks that come with the kit."""
    solutions = package_folder("solutions")
    return sorted(file.parent for file in solutions.glob("*/homework.py")) if solutions else []


def find_homework(name: str) -> Path:
    """Return the folder for a short name (hw2), a full one (hw2_control) or a path."""
    for folder in kit_folders():
        if name.lower() in (folder.name, folder.name.partition("_")[0]):
            return folder
    if (Path(name) / "homework.py").is_file():
        return Path(name).resolve()
    known = ", ".join(folder.name.partition("_")[0] for folder in kit_folders())
    raise InputError(
        f"There is no homework {name!r}. Give one of {known}, or a folder with a homework.py."
    )


def uses_torch(folder: Path) -> bool:
    """Tell without loading the homework, so that both processes can import torch at once."""
    return "import torch" in (folder / "lesson.md").read_text(encoding="utf-8-sig")


def load_homework(name: str | Path) -> "Homework":
    folder = find_homework(str(name))
    if folder in kit_folders():
        package = f"solutions.{folder.name}"
    else:
        package = f"homework_{zlib.crc32(bytes(folder)):x}"
        spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules.setdefault(package, importlib.util.module_from_spec(spec))
    return importlib.import_module(f"{package}.homework").HOMEWORK
