"""Load a homework by its name or its path."""

from pathlib import Path

from autograder.homework.finding import find_homework, import_from, kit_folders
from autograder.homework.questions import Homework
from autograder.loading.proofreading import proofread


def load_homework(name: str | Path) -> Homework:
    """An instructor's homework is proofread here. The kit's own are proofread by its tests."""
    folder = find_homework(str(name))
    homework = getattr(import_from(folder, "homework"), "HOMEWORK", None)
    if folder in kit_folders() and isinstance(homework, Homework):
        return homework
    return proofread(homework, folder)
