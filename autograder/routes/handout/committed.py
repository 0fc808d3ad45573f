"""The generated files that the repository keeps. `make generate` runs this module."""

import sys
from pathlib import Path

from autograder.homework.finding import kit_folders
from autograder.homework.lesson import pieces, solutions
from autograder.homework.notebooks import notebook_of, notebook_text
from autograder.homework.questions import Homework
from autograder.loading.load import load_homework
from autograder.scoring.public_cases import public_cases_text
from bellmark.checking import CASES_SUFFIX


def committed_files(homework: Homework) -> dict[Path, str]:
    assignment = homework.folder.parent.parent / "assignments" / homework.name
    solved = pieces(homework, solutions(homework))
    return {
        assignment / f"{homework.name}.ipynb": notebook_text(notebook_of(pieces(homework))),
        assignment / f"{homework.name}{CASES_SUFFIX}": public_cases_text(homework),
        homework.folder / "solution.ipynb": notebook_text(notebook_of(solved)),
    }


if __name__ == "__main__":
    for name in sys.argv[1:] or kit_folders():
        for path, text in committed_files(load_homework(name)).items():
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
