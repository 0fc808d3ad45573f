"""Keep seeds, keys and grades out of a folder that will be handed out."""

from pathlib import Path

from autograder.common.errors import InputError
from bellmark.checking import CASES_SUFFIX


def refuse_student_folder(out: Path) -> None:
    for folder in (out.resolve(), *out.resolve().parents):
        if any(folder.glob(f"bellmark/*{CASES_SUFFIX}")):
            raise InputError(f"{folder} was built for students. Put staff files somewhere else.")
