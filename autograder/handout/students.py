"""The folder that students get: the notebook, and the library with its public cases."""

from pathlib import Path

import bellmark
from autograder.handout.cells import pieces
from autograder.handout.notebooks import notebook_of, notebook_text, public_cases_text
from autograder.homeworks import uses_torch
from autograder.questions import Homework
from bellmark.checking import CASES_SUFFIX


def student_files(homework: Homework) -> dict[str, bytes]:
    """Return each file's content, by its path within the folder."""
    library = Path(bellmark.__file__).parent
    requirements = ["numpy>=2.0", "gymnasium>=1.1", "matplotlib", "tqdm", "jupyterlab"]
    requirements += ["torch"] * uses_torch(homework.folder)
    return {
        f"{homework.name}.ipynb": notebook_text(notebook_of(pieces(homework))).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
        f"bellmark/{homework.name}{CASES_SUFFIX}": public_cases_text(homework).encode(),
        **{
            f"bellmark/{file.relative_to(library).as_posix()}": file.read_bytes()
            for file in sorted(library.rglob("*.py"))
        },
    }
