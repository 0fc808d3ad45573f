"""The folder that students get: the notebook, its tests, and the library with the public cases."""

import json
from collections.abc import Mapping
from pathlib import Path

import bellmark
from autograder.common.files import read_text
from autograder.course.rules.policy import Policy
from autograder.homework.finding import uses_torch
from autograder.homework.framing import archive_name
from autograder.homework.lesson import Piece, pieces
from autograder.homework.notebooks import notebook_of, notebook_text
from autograder.homework.questions import Homework
from autograder.routes.handout.bundles import zipped
from autograder.scoring.public_cases import public_cases_text
from bellmark.checking import CASES_SUFFIX

_TESTS = '''\
"""The public checks, on the notebook as it was last saved. Run `pytest` in this folder."""

from pathlib import Path

import matplotlib
import pytest

from bellmark.platforms import assert_passes
from bellmark.saved import load_notebook

QUESTIONS = {questions}


@pytest.fixture(scope="module")
def notebook():
    matplotlib.use("Agg")
    return load_notebook(Path(__file__).with_name("{name}.ipynb"))


@pytest.mark.parametrize("question", QUESTIONS)
def test_public(question, notebook):
    __tracebackhide__ = True
    assert_passes(notebook, question)
'''


def student_files(homework: Homework, policy: Policy | None = None) -> dict[str, bytes]:
    """Return each file's content, by its path within the folder."""
    name = homework.name
    needs = ["numpy>=2.0", "gymnasium>=1.1", "matplotlib", "tqdm", "jupyterlab", "pytest"]
    needs += ["torch"] * uses_torch(homework.folder)
    tests = _TESTS.format(name=name, questions=json.dumps(list(homework.by_id), indent=4))
    library = {f"bellmark/{name}{CASES_SUFFIX}": _public_cases(homework, policy).encode()}
    library |= library_files()
    if own := own_requirements(homework):
        library["bellmark/requirements.txt"] = own
    return {
        f"{name}.ipynb": notebook_text(notebook_of(student_pieces(homework, policy))).encode(),
        f"test_{name}.py": tests.encode(),
        "pytest.ini": b"[pytest]\npythonpath = .\n",
        "requirements.txt": "\n".join([*needs, ""]).encode() + own,
        archive_name(homework): zipped(library),
        **library,
    }


def student_pieces(
    homework: Homework, policy: Policy | None, answers: Mapping[str, str] | None = None
) -> list[Piece]:
    """Return the lesson's cells, with the course's points beside each question."""
    return pieces(homework, answers, policy.points | policy.written if policy else {})


def library_files() -> dict[str, bytes]:
    library = Path(bellmark.__file__).parent
    return {
        f"bellmark/{file.relative_to(library).as_posix()}": file.read_bytes()
        for file in sorted(library.rglob("*.py"))
    }


def own_requirements(homework: Homework) -> bytes:
    """Return what an instructor's homework needs beyond the kit's libraries."""
    path = homework.folder / "requirements.txt"
    return read_text(path).encode() + b"\n" if path.exists() else b""


def _public_cases(homework: Homework, policy: Policy | None) -> str:
    text = public_cases_text(homework)
    if policy is None or policy.hints == "full":
        return text
    published = json.loads(text)
    for question in published["questions"].values():
        question.pop("table", None)
        question.pop("working", None)
    return json.dumps(published, separators=(",", ":"))
