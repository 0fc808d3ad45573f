"""Start a homework of your own, in a new folder."""

import argparse
import re
import shlex
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.kit import KIT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="NAME", type=Path, help="the folder to make")


def run(options: argparse.Namespace) -> int:
    folder: Path = options.folder
    if not re.fullmatch(r"\w[\w-]*", folder.name):
        raise InputError(
            f"{folder.name!r} will name the notebook too: use only letters, digits, _ and -."
        )
    if folder.exists():
        raise InputError(f"{folder} exists already, and is left as it is. Choose another name.")
    title = re.sub(r"[_-]+", " ", folder.name).strip().capitalize()
    folder.mkdir(mode=0o700, parents=True)
    # The template holds an answer, so it lies with the others, where students' code cannot read.
    for file in (KIT / "solutions/templates/homework").iterdir():
        if file.is_file():
            text = file.read_text(encoding="utf-8").replace("HOMEWORK TITLE", title)
            (folder / file.name).write_text(text, encoding="utf-8")
    path = shlex.quote(str(folder) if len(folder.parts) > 1 else f"./{folder}")
    print(f"Made {folder}. Edit its homework.py, lesson.md and quiz.py, then run:")
    print(f"  bellmark verify {path}\n  bellmark build {path}")
    return 0
