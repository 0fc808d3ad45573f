"""Which homeworks load, where the kit finds its own, and what a homework is known to import."""

import os
import subprocess
import sys

import pytest

from autograder.common.errors import InputError
from autograder.common.kit import KIT
from autograder.homework.finding import uses_torch
from autograder.loading.load import load_homework

CLASS = '''class answer:
    """A running sum."""
    def __init__(self, x):
        """Start at x."""
        self.total = x
    def add(self, x):
        """Add x."""
        self.total += x'''
ONE_CASE = "lambda rng: [dict(x=between(rng, 1, 9))]"


def function(parameters, result):
    return f'def answer({parameters}):\n    """Return it."""\n    return {result}'


def asked(kind="Value()"):
    return f"Question(answer, [Criterion('Right', 1, {ONE_CASE})], kind={kind})"


def homework(folder, reference, question):
    (folder / "lesson.md").write_text("# A lesson\n\n```python\n# question: answer\n```\n")
    (folder / "homework.py").write_text(
        f"from pathlib import Path\nfrom autograder.authoring import *\n{reference}\n"
        f"HOMEWORK = Homework('One', Path(__file__).parent, [{question}])\n"
    )
    return folder


@pytest.mark.parametrize(
    ("reference", "question", "message"),
    [
        (CLASS, asked(), "a class that does nothing"),
        (function("x", "None"), asked(), "returns nothing"),
        (function("x", "lambda y: x * y"), asked(), "the same result"),
        (function("x", "x * 1e-9"), asked(), "always returns 0"),
        (function("x", "x + 1e-9"), asked(), "returns x unchanged"),
        (function("x", "int(x > 5) + 1"), asked(), "the same result"),
        (function("x, rng", "rng.choice(2, p=[0, 1])"), asked("Sample()"), "the same result"),
        (function("", "None"), "pencil(answer, 1, Answer())", "returns nothing"),
    ],
)
def test_a_question_that_cannot_fail_is_refused(tmp_path, reference, question, message):
    with pytest.raises(InputError, match=f"question answer: .*{message}.* earns the points"):
        load_homework(homework(tmp_path, reference, question))


@pytest.mark.parametrize(
    ("reference", "question"),
    [
        (function("x", "x**2"), asked()),
        (function("x, rng", "rng.integers(2)"), asked("Sample()")),
        (function("", "0"), "pencil(answer, 1, Answer())"),
        (function("", "'b'"), "pencil(answer, 1, Answer('abc'))"),
    ],
)
def test_a_sound_question_loads(tmp_path, reference, question):
    assert load_homework(homework(tmp_path, reference, question)).points == 1


@pytest.mark.parametrize("file", ["lesson.md", "answers.py"])
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("from torch import nn", True),
        ("from torch.nn.functional import relu", True),
        ("import numpy as np, torch as th", True),
        ("x = 1; import  torch.nn", True),
        ("def f():\n    import torch", True),
        ("th = importlib.import_module('torch')", True),
        ("from bellmark import (\n    check,\n    deep,\n)", True),
        ("from autograder.kinds.average import Average", True),
        ("import torchlight  # not: import torch", False),
        ("from bellmark import check, plots", False),
    ],
)
def test_any_import_of_torch_counts(tmp_path, file, code, expected):
    homework(tmp_path, function("x", "x**2"), asked())
    (tmp_path / "venv").mkdir()
    (tmp_path / "venv" / "library.py").write_text("import torch")
    (tmp_path / file).write_text(f"{code}\n")
    assert uses_torch(tmp_path) == expected


def python_among_strays(folder, files, *arguments):
    for name in files:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("")
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("form", ["{}/__init__.py", "{}/notes.txt", "{}.py"])
def test_a_stray_package_displaces_neither_the_homeworks_nor_the_secrets(tmp_path, form):
    script = (
        "from autograder.cli import main; from autograder.sandbox.readable import kit_secrets; "
        "print(*kit_secrets()); exit(main(['verify', 'hw1', '-k', 'solution', '-j1']))"
    )
    strays = [form.format(name) for name in ("solutions", "reference_impl")]
    done = python_among_strays(tmp_path, strays, "-c", script)
    assert "hw1_prediction: 1 submissions, 0 problems" in done.stdout, done.stderr
    assert f"{KIT / 'reference_impl'} {KIT / 'solutions'}" in done.stdout


def test_a_stray_package_that_is_already_imported_is_named(tmp_path):
    script = "import solutions; from autograder.cli import main; exit(main(['verify', 'hw1']))"
    done = python_among_strays(tmp_path, ["solutions/__init__.py"], "-c", script)
    assert done.returncode == 2 and str(tmp_path / "solutions") in done.stderr


def test_verify_fails_when_the_kit_has_no_homework(bellmark, tmp_path, monkeypatch):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions" / "__init__.py").touch()
    monkeypatch.setattr("autograder.common.kit.KIT", tmp_path)
    status, printed = bellmark("verify")
    assert status == 2 and "holds no homework" in printed
