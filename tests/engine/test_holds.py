"""A loss that may be the grader's doing is held. An ordinary right or wrong answer never is."""

import json
import sys

import numpy as np
import pytest

from autograder.engine.hidden_tests import HiddenTests
from autograder.homework.finding import kit_folders
from autograder.loading.load import load_homework
from bellmark.reading.notebooks import Cell
from bellmark.reading.work import HandIn

RIGHT = "def glie_epsilon(k, e):\n    return min(1, e / k**0.5)\n"
WRONG = "def glie_epsilon(k, e):\n    return e / 7\n"
before_312 = pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads it")
new_numpy = pytest.mark.skipif(hasattr(np, "trapz"), reason="this NumPy allows it")


def doing(statement):
    return RIGHT.replace("    return", f"    {statement}\n    return")


def code(*sources):
    return [Cell("code", source) for source in ["import numpy as np, math", *sources]]


OURS = [
    pytest.param([doing('f"{dict(a=1)["a"]}"')], "newer Python", marks=before_312),
    pytest.param(["def id_[T](x): return x", doing("id_(k)")], "newer Python", marks=before_312),
    pytest.param([doing("math.sumprod([1], [1])")], "version of Python", marks=before_312),
    pytest.param([doing("k = int(np.array([k]))")], "one element", marks=new_numpy),
    pytest.param(
        [doing("np.zeros(2)[0] = (\n        np.ones(1))")], "one element", marks=new_numpy
    ),
    pytest.param([doing("np.trapz([1, 2])")], "version of Python", marks=new_numpy),
    ([doing("np.Inf")], "version of Python"),
    ([doing("np.save('/tmp/q.npy', k)")], "uses a file"),
    (["!mkdir -p out", doing("np.save('out/q.npy', k)")], "uses a file"),
    (["T = np.load('table.npy')", doing("T.sum()")], "cell 2, line 1, which failed here"),
    (
        ["import os\n%env P=1", doing("e *= float(os.environ.get('P', 7))")],
        "settings of the machine",
    ),
    (["import not_installed", doing("not_installed.log(k)")], "uses a module"),
    (["from mine import *"], "uses a module"),
    (["%run mine.py"], "%run"),
    (["%store -r ROOT", doing("ROOT")], "%store"),
    ([f"%%writefile mine.py\n{RIGHT}"], "does not run"),
    (["def cell():\n    " + RIGHT.replace("\n ", "\n     ")], "does not run"),
    ([RIGHT, "glie_epsilon = lambda *arguments: 0.0"], "cell 2, line 1 would score more"),
    ([WRONG, RIGHT, WRONG + "# again"], "cell 3, line 1 would score more"),
    (["async def f(): return 1", "ONE = await f()", doing("ONE")], "could not be read"),
    (["a b\n" * 1001 + RIGHT], "the rest was not read"),
]


@pytest.mark.parametrize(("sources", "cause"), OURS)
def test_a_loss_that_may_be_ours_is_held_and_told_early(grader, grade, sources, cause):
    graded = grade(code(*sources))
    (hold,) = [hold for hold in graded.result.holds if "glie_epsilon" in hold.questions]
    assert cause in hold.cause
    question = grader.homework.by_id["glie_epsilon"]
    (verdict,) = grader.hidden_tests.check_publicly(code(*sources), grader.slots[0], [question])
    assert cause in verdict.caution or "defined more than once" in verdict.caution


@pytest.mark.parametrize(
    "sources",
    [
        [RIGHT, "!pip install x\nimport not_installed"],
        ["!pip install x\n%matplotlib inline\n%load_ext autoreload", WRONG],
        ["from google.colab import drive\ndrive.mount('/content')", WRONG],
        ["import not_installed\nnot_installed.go(", WRONG],
        [WRONG, WRONG.replace("7", "8")],
        [WRONG, "glie_epsilon = glie_epsilon(1, 1)"],
        [RIGHT.replace(":", "")],
        [doing("print(f'{k}'")],
        [doing("undefined_name")],
        [doing("np.sqtr(k)")],
        [doing("float(np.ones(3))")],
        [doing("np.zeros(2)[0] = np.ones(3)")],
        [doing("while k: k += 1")],
        ["# " + RIGHT.replace("\n", "\n# ")],
    ],
)
def test_an_ordinary_notebook_is_not_held(grade, notebook, short_limits, sources):
    assert grade(notebook(["greedy_policy"]) + code(*sources)).result.holds == []


@pytest.mark.parametrize("folder", kit_folders(), ids=lambda folder: folder.name)
def test_no_lesson_holds_what_looks_like_a_hidden_answer(folder):
    hidden_tests = HiddenTests(load_homework(folder), "unused")
    text = "\n".join(cell.source for cell in hidden_tests.handed_out)
    assert all(text.count(f"def {name}(") <= 1 for name in hidden_tests.homework.by_id)


def test_a_slow_right_answer_is_held(grade, short_limits):
    (hold,) = grade(code(doing("import time; time.sleep(0.2)"))).result.holds
    assert "only slow" in hold.cause


@pytest.mark.parametrize(("source", "is_held"), [(WRONG, True), (RIGHT, False)])
def test_a_saved_check_that_passed_holds_a_loss_and_earns_nothing(grade, source, is_held):
    output = {"data": {"text/plain": ["glie_epsilon passes the public checks."]}}
    cells = [{"source": source}, {"source": "check(glie_epsilon)", "outputs": [output]}]
    graded = grade(HandIn("a.ipynb", json.dumps({"cells": cells}).encode()))
    assert (bool(graded.result.holds), graded.result.score == 0) == (is_held, is_held)


@pytest.mark.parametrize(
    ("start", "name"),
    [("# Databricks notebook source", "Databricks"), ("app = marimo.App()", "marimo")],
)
def test_a_script_of_another_tool_is_held_under_its_name(grade, start, name):
    graded = grade(HandIn("a.py", f"{start}\n{RIGHT}".encode()))
    assert graded.full == {"glie_epsilon"}
    assert all(name in hold.cause for hold in graded.result.holds)
    assert {"sarsa", "cliff_routes"} < {id for h in graded.result.holds for id in h.questions}


def test_no_text_from_a_hidden_case_gets_into_a_hold(grade):
    (hold,) = grade(code(doing("open(f'/secret {k} {e}')"))).result.holds
    assert "secret" not in hold.cause
