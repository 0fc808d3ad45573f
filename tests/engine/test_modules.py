"""A notebook may import the student's own files."""

import json

import pytest

from bellmark.reading.work import HandIn, read_work

SARSA = ["epsilon_greedy_probs", "epsilon_greedy", "sarsa_update", "sarsa"]


def hand_in(cells, **beside):
    notebook = {"cells": [{"cell_type": kind, "source": source} for kind, source in cells]}
    files = {f"{name.replace('_', '/')}.py": text.encode() for name, text in beside.items()}
    return HandIn("hw2.ipynb", json.dumps(notebook).encode(), files)


def module(cells):
    answers = [cells[cells.position(name)].source for name in SARSA]
    return "\n".join(["import numpy as np\nfrom bellmark import *", *answers])


@pytest.mark.parametrize(
    ("name", "importing"),
    [
        ("mine", "from mine import *"),
        ("solutions", "from solutions import *"),
        ("lib_mine", "from lib.mine import *"),
        ("lib_mine", "import sys; sys.path.append('lib')\nfrom mine import *"),
        ("mine", "import mine as m\n" + "".join(f"def {q}(*a): return m.{q}(*a)\n" for q in SARSA)),
    ],
)
def test_a_wrong_helper_in_a_module_is_charged_once(grade, notebook, name, importing):
    text = module(notebook(SARSA).body("sarsa_update", "return Q[s, a] + alpha * r"))
    graded = grade(hand_in(notebook([]).scratch(importing, at=2), **{name: text}))
    assert (graded.full, graded.result.holds) == (set(SARSA) - {"sarsa_update"}, [])


def test_a_written_file_may_be_appended_to(grade, notebook):
    first, cut, second = module(notebook(SARSA)).partition("def sarsa(")
    cells = notebook([]).scratch(f"%%writefile lib/mine.py\n{first}")
    cells.scratch(f"%%writefile -a lib/mine.py\n{cut}{second}").scratch("from lib.mine import *")
    assert grade(cells).full == set(SARSA)


def test_only_imported_files_count_as_used():
    cells = [("code", "from bellmark import plots\nimport a as c  # not b")]
    files = {"a": "from d import x", "b": "", "c": "", "d": "", "plots": ""}
    assert list(read_work(hand_in(cells, **files)).modules) == ["a.py", "d.py"]


def test_an_error_in_a_module_is_shown_at_its_line(grade):
    text = "def glie_epsilon(k, e):\n    return e[k]"
    graded = grade(hand_in([("code", "from mine import *")], mine=text))
    assert "line 2 of mine.py, in glie_epsilon: return e[k]" in graded.of["glie_epsilon"].message


def test_a_module_is_confined(grade):
    text = "from reference_impl.policies import glie_epsilon"
    assert grade(hand_in([("code", "from mine import *")], mine=text)).result.score == 0
