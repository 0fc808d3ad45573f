"""The generated files that the repository keeps. `make generate` runs this module."""

import sys
from pathlib import Path

from autograder.handout.cells import pieces, solutions
from autograder.handout.notebooks import notebook_of, notebook_text, public_cases_text
from autograder.homeworks import kit_folders, load_homework
from autograder.questions import Homework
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
