import contextlib
import csv
import json
import zipfile

import pytest

from autograder import batch
from autograder.classwork import engine
from autograder.classwork.basis import basis_of
from autograder.cli import main
from autograder.homeworks import find_homework

# A homework of one's own, small enough to grade in a few milliseconds.
HOMEWORK = '''
from pathlib import Path

from autograder.authoring import Criterion, Homework, Mistake, Question, Written


def double(x):
    """Return twice x."""
    return 2 * x


def negate(x):
    """Return minus x."""
    return 0 - x


def cases(rng):
    yield {"x": float(rng.uniform(3, 9))}


SQUARE = Mistake("D1", "Twice is not squared.", edits={"2 * x": "x * x"})
HOMEWORK = Homework(
    "Small sums",
    Path(__file__).parent,
    [
        Question(double, [Criterion("It doubles", 5, cases)], mistakes=[SQUARE]),
        Question(negate, [Criterion("It negates", 3, cases)]),
    ],
    written=[Written("why", "Written: why", 2)],
)
'''
BLOCKS = ["from bellmark import check", "# question: double", "# question: negate"]
LESSON = "".join(f"```python\n{block}\n```\n\n" for block in BLOCKS)
LESSON += "## Written: why\n\n```python\n# written: why\n```\n"


def notebook(double="2 * x", negate="-x", why="Because.", extra=""):
    """Right answers earn 5 and 3 points. None leaves a function out."""
    sources = [
        f"def {name}(x):\n    return {body}\n"
        for name, body in (("double", double), ("negate", negate))
        if body
    ]
    cells = [{"cell_type": "code", "source": source} for source in [*sources, extra]]
    cells.append({"cell_type": "markdown", "source": f"## Written: why\n{why}"})
    return json.dumps({"nbformat": 4, "cells": cells})


class Desk:
    """A TA's folder, and the command as they would type it."""

    notebook = staticmethod(notebook)
    EIGHT, FIVE, THREE = notebook(), notebook(negate="x"), notebook(double="x * x")

    def __init__(self, root, homework):
        self.root, self.homework, self.out = root, homework, root / "out"

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def folder(self, files, name="in"):
        for file, content in files.items():
            self.write(f"{name}/{file}", content)
        return self.root / name

    def zip(self, files, name="download.zip"):
        with zipfile.ZipFile(self.root / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for file, content in files.items():
                archive.writestr(file, content)
        return self.root / name

    def arguments(self, *given, jobs=1, **options):
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
        given = map(str, given)
        return ["grade", str(self.homework), *given, f"-o{self.out}", f"-j{jobs}", *flags]

    def run(self, *given, **options):
        return main(self.arguments(*given, **options))

    def grade(self, *given, **options):
        assert self.run(*given, **options) == 0
        return {row["id"]: row for row in self.table("grades.csv")}

    def scores(self, *given, **options):
        return {id: row["score"] for id, row in self.grade(*given, **options).items()}

    def table(self, name, encoding="utf-8-sig", **dialect):
        with (self.out / name).open(newline="", encoding=encoding) as file:
            return list(csv.DictReader(file, **dialect))

    def text(self, name):
        return (self.out / name).read_text(encoding="utf-8-sig")


def write_homework(root):
    folder = root / "hw7_sums"
    folder.mkdir()
    (folder / "homework.py").write_text(HOMEWORK)
    (folder / "lesson.md").write_text(LESSON)
    return find_homework(str(folder))


@pytest.fixture(scope="package")
def sums(tmp_path_factory):
    return write_homework(tmp_path_factory.mktemp("homework"))


@pytest.fixture(scope="package")
def warm_grader(sums):
    with batch.Grader(sums, "a seed for tests") as grader:
        yield grader


@pytest.fixture
def desk(tmp_path, sums, warm_grader, monkeypatch):
    """The real grader, but started once for all tests. `starts` counts the requests for it."""
    desk = Desk(tmp_path, sums)
    desk.starts = 0

    def borrow(*arguments):
        desk.starts += 1
        return contextlib.nullcontext(warm_grader)

    monkeypatch.setattr(batch, "Grader", borrow)
    # The engine that is running is the one that was loaded, whatever is saved meanwhile.
    bases = {}
    monkeypatch.setattr(engine, "basis_of", lambda *of: bases.setdefault(of, basis_of(*of)))
    return desk


@pytest.fixture
def cold_desk(tmp_path):
    """With its own homework to edit, and nothing shared."""
    return Desk(tmp_path, write_homework(tmp_path))
