"""Make otter's two halves: the students' folder, and the zip for `otter run`."""

import json

from autograder.homework.lesson import Piece
from autograder.homework.notebooks import notebook_of, notebook_text
from autograder.routes.handout.bundles import Bundle, inside, zipped
from autograder.routes.handout.students import student_files, student_pieces
from autograder.routes.staff.settings import Settings
from bellmark.reading.notebooks import Cell

STUDENT_FOLDER = "student"
_CONFIG = {"plugins": ["autograder.routes.otter_plugin.Bellmark"], "show_hidden": True}
_EXPORT = "grader.export(pdf=False)  # Save the notebook first. Hand in the zip that this makes."
_PUBLIC_TEST = """\
from otter.test_files import test_case

from bellmark.platforms import assert_passes

OK_FORMAT = False
name = "{name}"


@test_case(name="Public checks", points=0)
def test_public(env):
    assert_passes(env, name)
"""


def bundle(settings: Settings) -> Bundle:
    homework = settings.homework
    student = student_files(homework, settings.policy)
    student[f"{homework.name}.ipynb"] = _notebook(settings)
    student["requirements.txt"] += b"otter-grader>=7,<8\n"
    student |= {f"tests/{q}.py": _PUBLIC_TEST.format(name=q).encode() for q in homework.by_id}
    source = {
        "otter_config.json": json.dumps(_CONFIG, indent=1).encode(),
        "tests/README": b"otter needs this folder. The tests are in Bellmark's plugin.\n",
        **settings.files(),
    }
    files = {"autograder.zip": zipped(source), **inside(STUDENT_FOLDER, student)}
    return Bundle(files, student, STUDENT_FOLDER)


def _notebook(settings: Settings) -> bytes:
    cells = [
        piece._replace(cell=Cell("code", f'grader.check("{piece.id}")'))
        if piece.role == "check"
        else piece
        for piece in student_pieces(settings.homework, settings.policy)
    ]
    first_check = next(at for at, piece in enumerate(cells) if piece.role == "answer") - 1
    start = Cell("code", "import otter\n\ngrader = otter.Notebook()")
    cells.insert(first_check, Piece(start, "code", "otter"))
    cells.append(Piece(Cell("code", _EXPORT), "code", "export"))
    return notebook_text(notebook_of(cells)).encode()
