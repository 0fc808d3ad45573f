"""Set up nbgrader and otter to run our own checks inside the student's kernel, and time them.

Each gets its fastest form that needs no Docker: one `nbgrader autograde` for the whole sample,
and otter's Python API in one process, which saves its start-up for each submission.
"""

import csv
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat

from autograder.homework.lesson import Piece
from autograder.homework.notebooks import notebook_of
from autograder.homework.questions import Homework
from benchmarks.timing import BIN

CHECK = """\
from autograder.homework.case_sets import CaseSet
from autograder.loading.load import load_homework
from autograder.scoring.in_process import score_function
question = load_homework({homework!r}).by_id[{name!r}]
score = score_function(CaseSet(question, {seed!r}), {function}).score
"""
OTTER_TEST = """\
from otter.test_files import test_case
OK_FORMAT = False
name = {name!r}
@test_case(points={points})
def test(env):
{check}
    assert score == {points}
"""
OTTER_BATCH = """\
import sys
from otter.api import grade_submission
print([grade_submission(path, "autograder.zip", quiet=True).total for path in sys.argv[1:]])
"""


def with_test_cells(homework: Homework, pieces: list[Piece], seed: str | None = None) -> object:
    """Return the notebook with nbgrader's cells: as released, or with a seed, as its source."""
    notebook = nbformat.from_dict(notebook_of(pieces))
    common = {"schema_version": 3, "task": False}
    for cell, piece in zip(notebook.cells, pieces, strict=True):
        if piece.role == "answer":
            role = {"grade_id": piece.id, "solution": True, "grade": False, "locked": False}
            cell.metadata.nbgrader = common | role
    for question in homework.questions:
        name = question.id
        check = CHECK.format(homework=homework.name, name=name, seed=seed, function=name)
        hidden = f"### BEGIN HIDDEN TESTS\n{check}score\n### END HIDDEN TESTS"
        cell = nbformat.v4.new_code_cell(hidden if seed else "")
        role = {"grade_id": f"test_{name}", "solution": False, "grade": True, "locked": True}
        cell.metadata.nbgrader = common | role | {"points": question.points}
        notebook.cells.append(cell)
    return notebook


def run(folder: Path, *command: object) -> str:
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def time_nbgrader(source: object, files: list[Path], folder: Path) -> tuple[float, list[float]]:
    """Return the seconds taken, and the scores."""
    (folder / "source/hw").mkdir(parents=True)
    nbformat.write(source, folder / "source/hw/hw.ipynb")
    (folder / "nbgrader_config.py").write_text("c.ExecutePreprocessor.timeout = 600\n")
    run(folder, BIN / "nbgrader", "generate_assignment", "hw")
    for file in files:
        (folder / "submitted" / file.stem / "hw").mkdir(parents=True)
        shutil.copy(file, folder / "submitted" / file.stem / "hw/hw.ipynb")
    started = time.perf_counter()
    run(folder, BIN / "nbgrader", "autograde", "hw")
    seconds = time.perf_counter() - started
    run(folder, BIN / "nbgrader", "export")
    with (folder / "grades.csv").open() as table:
        rows = sorted(csv.DictReader(table), key=lambda row: row["student_id"])
    return seconds, [float(row["score"]) for row in rows]


def time_otter(
    homework: Homework, seed: str, files: list[Path], folder: Path
) -> tuple[float, list[float]]:
    """Return the seconds taken, and the scores, which otter gives no partial credit in."""
    (folder / "tests").mkdir(parents=True)
    for question in homework.questions:
        name = question.id
        check = CHECK.format(
            homework=homework.name, name=name, seed=seed, function=f"env[{name!r}]"
        )
        indented = "\n".join(f"    {line}" for line in check.splitlines())
        test = OTTER_TEST.format(name=name, points=question.points, check=indented)
        (folder / "tests" / f"{name}.py").write_text(test)
    run(folder, BIN / "otter", "generate")
    started = time.perf_counter()
    printed = run(folder, sys.executable, "-c", OTTER_BATCH, *files)
    seconds = time.perf_counter() - started
    return seconds, [float(score) for score in printed.splitlines()[-1].strip("[]").split(",")]
