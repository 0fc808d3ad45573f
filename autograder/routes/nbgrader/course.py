"""Add a homework to an nbgrader course folder, new or in use."""

import re
from pathlib import Path
from typing import Any

from autograder.common.files import replace_file
from autograder.homework.lesson import Piece
from autograder.homework.notebooks import notebook_of, notebook_text
from autograder.routes.handout.bundles import Bundle, inside
from autograder.routes.handout.students import student_files, student_pieces
from autograder.routes.staff.settings import Settings
from bellmark.reading.notebooks import Cell

STAFF_FOLDER = "bellmark_staff"
"""It is outside source/, because nbgrader releases everything in that folder."""
_CONFIG = b"""\
# Bellmark grades its own assignments, confined.
try:
    from autograder.routes.nbgrader_steps import configure

    configure(get_config())
except Exception as error:  # nbgrader would ignore this whole file
    import warnings

    warnings.warn(f"Bellmark did not load, so its assignments cannot be graded: {error!r}")
"""
_UNGUARDED_CONFIG = re.compile(
    rb"^(?:# Bellmark grades its own .*\n)?"
    rb"from autograder\.routes\.nbgrader_steps import configure\s+configure\(get_config\(\)\).*\n?",
    re.MULTILINE,
)
_CHECK = "from bellmark.platforms import check  # the same, but Validate hears when it fails"
_MARKED_SOLUTION = "{indent}### BEGIN SOLUTION\n{body}{indent}### END SOLUTION\n"
_HIDDEN = """
### BEGIN HIDDEN TESTS
from bellmark.platforms import hidden_tests

hidden_tests()
### END HIDDEN TESTS"""


def bundle(settings: Settings) -> Bundle:
    homework = settings.homework
    student = student_files(homework, settings.policy)
    source = student | {f"{homework.name}.ipynb": _source_notebook(settings)}
    files = inside(f"source/{homework.name}", source)
    return Bundle(files | inside(f"{STAFF_FOLDER}/{homework.name}", settings.files()), student)


def copy_course_file(staff: Path, settings: Settings) -> Path:
    """Return a file with the course's text as it was built, for `bellmark grade` to read."""
    path = staff / "course-as-built.toml"
    replace_file(path, settings.course_text.encode())
    return path


def extend_config(course: Path) -> None:
    path = course / "nbgrader_config.py"
    before = path.read_bytes() if path.exists() else b""
    text = _UNGUARDED_CONFIG.sub(_CONFIG, before or b"c = get_config()\n")
    if b"autograder.routes.nbgrader_steps" not in text:
        text += b"\n" + _CONFIG
    if text != before:
        path.write_bytes(text)  # in place, since it may be a link or have its own permissions


def _source_notebook(settings: Settings) -> bytes:
    homework, policy = settings.homework, settings.policy
    answers = {q.id: q.definition.with_bodies(_MARKED_SOLUTION) for q in homework.questions}
    pieces = student_pieces(homework, policy, answers)
    first_question = next(at for at, piece in enumerate(pieces) if piece.role == "answer") - 1
    pieces.insert(first_question, Piece(Cell("code", _CHECK), "code", "validate"))
    notebook = notebook_of(pieces)
    for cell, (_, role, name, tags) in zip(notebook["cells"], pieces, strict=True):
        metadata = cell["metadata"]
        if role == "answer":
            metadata["nbgrader"] = cell_metadata(f"answer-{name}", solution=True)
        elif role == "check":
            cell["source"] += _HIDDEN
            metadata["nbgrader"] = cell_metadata(f"check-{name}", points=policy.points[name])
        elif role == "written":
            metadata["nbgrader"] = cell_metadata(f"written-{name}", True, policy.written[name])
        elif role == "code" and "with experiment(" in cell["source"]:
            # nbgrader honours this tag, and Jupyter's Run All does not.
            metadata["tags"] = list(dict.fromkeys([*tags, "skip-execution"]))
    return notebook_text(notebook).encode()


def cell_metadata(name: str, solution: bool = False, points: float | None = None) -> dict[str, Any]:
    fields = {"schema_version": 3, "grade_id": name, "solution": solution, "locked": not solution}
    fields |= {"grade": points is not None, "task": False}
    return fields if points is None else fields | {"points": points}
