"""Any answer that passes `check` in a real kernel keeps its points, or is held for a person."""

import json
import random
import re

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.engine.grader import Grader
from autograder.homework.finding import find_homework
from bellmark.reading.work import HandIn

ANSWERS = {
    "glie_epsilon": "def glie_epsilon(k, e):\n    {use}\n    return min(1, e / k**0.5)",
    "q_learning_update": (
        "def q_learning_update(Q, s, a, r, s2, end, lr, g):\n    {use}\n"
        "    return Q[s, a] + lr * (r + g * max(Q[s2]) * (not end) - Q[s, a])"
    ),
    "greedy_policy": (
        "def greedy_policy(Q):\n    {use}\n    best = Q == Q.max(1)[:, None]\n"
        "    return best / best.sum(1)[:, None]"
    ),
}
# Cells that come first, and a statement of the answer that works only after them. N is a number.
NEEDS = [
    ([], "pass"),
    (["!mkdir -p logN"], "open('logN/a', 'w').close()"),
    (["!echo 3 > dataN.txt", "dN = open('dataN.txt').read()"], "int(dN)"),
    (["%env LEVELN=2", "import os"], "os.environ['LEVELN']"),
    (["%%writefile toolN.py\nX = 1", "%%writefile -a toolN.py\nY = 2", "import toolN"], "toolN.Y"),
    (["%%writefile runN.py\ndef helpN(): pass", "%run runN.py"], "helpN()"),
    (["!echo 'Z = 1' > madeN.py", "from madeN import *"], "Z"),
    (["linesN = !echo a"], "linesN[0]"),
    (["%%capture outN\nprint(1)"], "outN.stdout"),
    (["%%time\ncN = []\nfor i in range(3): cN.append(i)"], "cN[2]"),
    (["import asyncio\nwN = await asyncio.sleep(0, 5)"], "wN + 1"),
    (["41 + 1", "lastN = _"], "lastN + 1"),
    (["import subprocess"], "subprocess.run(['true'])"),
    (["import os\nhereN = os.listdir('.')"], "hereN.index('bellmark')"),
    (["pN = 1", "pN = 2"], "assert pN == 2"),
    (["def hN(): return 1", "def hN(): return 2"], "assert hN() == 2"),
    (["    indentedN = 1"], "indentedN"),
    ([">>> pastedN = 1"], "pastedN"),
    (["tN = {}", "tN.update(a=1)"], "tN['a']"),
    (["%pylab inline\nfrom builtins import *"], "arange(2)"),
]
WRAPPINGS = ["{}", "{}", "%%time\n{}", "!pip --version\n{}", "{}\n1 / 0", "%%capture\n{}"]
AFTERWARDS = [
    "",
    "",
    "NAME = lambda *arguments: 0.0",
    "def NAME(*arguments): return 1",
    "del NAME",
    "pN = 3\ndef hN(): return 3\ntN = cN = None",
    "def NAME(:",
    "np = max = min = 0\ndel max, min\nimport numpy as np",
]


def messy_cells(rng):
    sources = ["import numpy as np\nfrom bellmark import check"]
    for name, answer in rng.sample(list(ANSWERS.items()), len(ANSWERS)):
        number = str(rng.randrange(10**9))
        first, use = rng.choice(NEEDS)
        own = [*first, rng.choice(WRAPPINGS).format(answer.format(use=use)), "check(NAME)"]
        for source in [*own, rng.choice(AFTERWARDS)]:
            sources.append(re.sub(r"N\b", number, source.replace("NAME", name)))
    return [nbformat.v4.new_code_cell(source) for source in sources]


@pytest.mark.parametrize("size", [20, pytest.param(150, marks=pytest.mark.sweep)])
def test_what_passes_in_the_kernel_keeps_its_points_or_is_held(folder, size):
    rng = random.Random(size)
    notebooks = [messy_cells(rng) for _ in range(size)]
    fresh = "%reset -f\nimport importlib; importlib.invalidate_caches()"
    cells = [cell for own in notebooks for cell in [nbformat.v4.new_code_cell(fresh), *own]]
    resources = {"metadata": {"path": folder("hw2").path}}
    session = nbformat.v4.new_notebook()
    session.cells = cells
    NotebookClient(session, allow_errors=True, resources=resources).execute()

    n_passed = n_held = 0
    with Grader(find_homework("hw2"), "a seed for tests") as grader:
        for own in notebooks:
            shown = json.dumps([cell.outputs for cell in own])
            passed = {name for name in ANSWERS if f"{name} passes" in shown}
            saved = [dict(cell) for cell in own]
            if rng.random() < 0.3:  # cells that were moved or deleted after they had run
                rng.shuffle(saved)
                saved = [cell for cell in saved if cell["outputs"] or rng.random() < 0.9]
            elif rng.random() < 0.7:  # so that no saved output gives the grader a clue
                saved = [cell | {"outputs": []} for cell in saved]
            result = grader.grade(HandIn("a.ipynb", json.dumps({"cells": saved}).encode()))
            held = {name for hold in result.holds for name in hold.questions or ANSWERS}
            kept = {question.id for question in result.questions if question.status == "correct"}
            assert passed <= kept | held, "\n--\n".join(cell["source"] for cell in saved)
            n_passed, n_held = n_passed + len(passed), n_held + len(passed & held)
    assert n_passed > 2.5 * size and 0 < n_held < 0.7 * n_passed
