import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.homework.lesson import solutions

FILE = "hw2_control.ipynb"
MODULE_TOP = "from __future__ import annotations\nimport numpy as np\n"


def test_check_and_export_then_grade_the_zip(tools, built, hw2, tmp_path):
    build = built("hw2", "otter")
    folder = shutil.copytree(build / "student", tmp_path / "student")
    answers = {"greedy_policy": solutions(hw2)["greedy_policy"], "maximisation_bias": "Mine."}
    notebook = nbformat.read(tools.fill(folder / FILE, folder / FILE, answers), 4)
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    shown = {cell.id: json.dumps(cell.get("outputs")) for cell in notebook.cells}
    assert "All test cases passed" in shown["check-greedy_policy"]
    assert "sarsa is not written yet" in shown["check-sarsa"]

    (export,) = folder.glob("hw2_control*.zip")
    scores = tools.scores(tools.otter(build, export))
    tools.run("bellmark", "grade", "hw2", export, "-o", tmp_path / "out")
    (result,) = [json.loads(path.read_bytes()) for path in tmp_path.glob("out/*/*/results.json")]
    assert scores == {question["id"]: question["score"] for question in result["questions"]}
    assert sum(scores.values()) == 4
    assert result["written"] == {"cliff_routes": "", "maximisation_bias": "Mine."}


@pytest.mark.sweep
def test_accidents_cost_nothing_and_the_course_file_applies(tools, hw2, course_file, tmp_path):
    build = tools.build("hw2", "otter", tmp_path / "build", "--course", course_file)
    trace = tmp_path / "written by a student"
    accidents = ["import os; os.chdir('/')", f"open('{trace}', 'w')", "exit()", "while True: pass"]
    answers = {"greedy_policy": solutions(hw2)["greedy_policy"]}
    upload = tools.fill(build / "student" / FILE, tmp_path / "ada" / FILE, answers, accidents)
    assert sum(tools.scores(tools.otter(build, upload)).values()) == 10
    assert not trace.exists()


@pytest.mark.sweep
def test_a_module_in_the_zip_is_used_and_a_hold_is_shown(tools, built, hw2, tmp_path):
    build, right, folder = built("hw2", "otter"), solutions(hw2), tmp_path / "ada"
    answers = {"greedy_policy": "from mine import greedy_policy"}
    tools.fill(build / "student" / FILE, folder / FILE, answers)
    (folder / "mine.py").write_text(MODULE_TOP + right["greedy_policy"])
    results = tools.otter(build, Path(shutil.make_archive(folder, "zip", folder)))
    assert sum(tools.scores(results).values()) == 4 and "output" not in results

    (folder / "rest.py").write_text(right["glie_epsilon"])
    results = tools.otter(build, Path(shutil.make_archive(folder, "zip", folder)))
    assert "not final" in results["output"] and "rest.py" in results["tests"][-1]["output"]
