import re
import shutil

from autograder.homework.lesson import solutions

MODULE_TOP = "from __future__ import annotations\nimport numpy as np\n"


def test_a_student_runs_the_public_checks_in_the_built_folder(tools, built, hw2, tmp_path):
    folder = shutil.copytree(built("hw2", "students"), tmp_path / "hw2")
    question = hw2.by_id["q_learning_update"]
    answers = {
        "greedy_policy": "%%time\n" + solutions(hw2)["greedy_policy"],
        "glie_epsilon": "!pip list\n" + solutions(hw2)["glie_epsilon"],
        "sarsa": "def sarsa(",
        question.id: question.mistakes[0].source(question.definition),
    }
    notebook = folder / "hw2_control.ipynb"
    tools.fill(notebook, notebook, answers, ["input()", "exit()"])
    said = tools.run("pytest", "-rp", cwd=folder, status=1).stdout

    assert re.findall(r"PASSED .*\[(\w+)\]", said) == ["greedy_policy", "glie_epsilon"]
    assert "q_learning_update does not pass yet" in said and "sarsa is not defined" in said


def test_staff_pick_questions_with_k(tools, built, blank, hw2, tmp_path):
    # Its helpers are blank, which must cost nothing even though they are not picked.
    upload = tools.fill(blank, tmp_path / "ada.ipynb", {"sarsa": solutions(hw2)["sarsa"]})
    scores = tools.hidden_pytest(built("hw2", "pytest"), upload, "-k", "sarsa and not update")
    assert scores == {"sarsa": hw2.by_id["sarsa"].points}


def test_a_missing_submission_is_a_usage_error(tools, built):
    done = tools.run("pytest", built("hw2", "pytest"), status=4)
    assert "--submission=FILE" in done.stdout


def test_a_module_is_used_and_a_hold_is_shown(tools, built, blank, hw2, tmp_path):
    answers = {"greedy_policy": "from mine import greedy_policy"}
    upload = tools.fill(blank, tmp_path / "ada" / "hw2.ipynb", answers)
    upload.with_name("mine.py").write_text(MODULE_TOP + solutions(hw2)["greedy_policy"])
    for given in (upload, upload.parent):
        scores = tools.hidden_pytest(built("hw2", "pytest"), given, "-k", "greedy_policy")
        assert scores["greedy_policy"] == 4

    upload.write_text('{"cells": [')
    said = tools.run("pytest", built("hw2", "pytest"), f"--submission={upload}", status=1).stdout
    assert "Held for you to check: Unreadable" in said
