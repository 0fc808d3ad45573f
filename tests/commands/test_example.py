"""Follow docs/authoring.md outside the checkout, to add SARSA(λ)."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from autograder.homework.case_sets import CaseSet
from autograder.loading.load import load_homework
from autograder.scoring.in_process import score_function
from bellmark.harnesses.recording import ScriptedEnv

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/sarsa_lambda"
GUIDE = (ROOT / "docs/authoring.md").read_text(encoding="utf-8")

# It shares no line with the reference: traces in a dict, and the standard library's draws.
STUDENT = """
import random

def sarsa_lambda(env, Q, episodes, alpha, gamma, lam, eps, rng):
    def act(s):
        options = range(len(Q[s]))
        if random.random() >= eps:
            options = [a for a in options if Q[s][a] == max(Q[s])]
        return random.choice(options)

    for _ in range(episodes):
        trace, s, over = {}, env.reset()[0], False
        a = act(s)
        while not over:
            s2, r, done, cut, _ = env.step(a)
            a2 = None if done else act(s2)
            error = r - Q[s][a] + (0 if done else gamma * Q[s2][a2])
            trace[s, a] = trace.get((s, a), 0) + 1
            for pair in trace:
                Q[pair] += alpha * error * trace[pair]
                trace[pair] *= gamma * lam
            s, a, over = s2, a2, done or cut
    return Q
"""


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def test_the_guides_code_is_the_templates():
    (shown,) = blocks("python")
    assert shown in (ROOT / "solutions/templates/homework/homework.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("seeds", [10, pytest.param(300, marks=pytest.mark.sweep)])
def test_another_right_answer_passes_on_every_seed(seeds):
    (question,) = load_homework(EXAMPLE).questions
    student = {}
    exec(STUDENT, student)
    papers = (CaseSet(question, str(seed)) for seed in range(seeds))
    assert {score_function(paper, student["sarsa_lambda"]).score for paper in papers} == {10}


def test_the_reference_matches_a_backup_by_hand():
    (question,) = load_homework(EXAMPLE).questions
    env = ScriptedEnv(3, 1, [(0, 0.0, 1, False, False), (1, 8.0, 2, True, False)])
    Q = question.reference(env, np.zeros((3, 1)), 1, 0.25, 0.5, 0.8, 0.0, np.random.default_rng(0))
    assert Q[:, 0] == pytest.approx([0.25 * 8 * 0.5 * 0.8, 0.25 * 8, 0])


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_from_new_to_a_grade_on_gradescope(bellmark, tmp_path):
    assert bellmark("new", "sarsa_lambda")[0] == 0
    Path("sarsa_lambda/quiz.py").unlink()
    for name in ("homework.py", "lesson.md"):
        shutil.copy(EXAMPLE / name, "sarsa_lambda")
    for line in blocks("sh")[-1].splitlines():
        status, printed = bellmark(*shlex.split(line, comments=True)[1:])
        assert status == 0, printed
    assert Path("handout/sarsa_lambda.ipynb").is_file()
    shutil.rmtree("sarsa_lambda")  # the zip must do without it

    root = tmp_path / "autograder"
    zipfile.ZipFile("upload/autograder.zip").extractall(root / "source")
    (root / "submission").mkdir()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def submit(source):
        (root / "submission/answer.py").write_text(source)
        environment = os.environ | {"AUTOGRADER_ROOT": str(root), "PATH": path}
        subprocess.run(["bash", root / "source/run_autograder"], env=environment, check=True)
        text = (root / "results/results.json").read_text(encoding="utf-8")
        return sum(test.get("score", 0) for test in json.loads(text)["tests"]), text

    assert submit(STUDENT)[0] == 10
    score, text = submit(STUDENT.replace("trace.get((s, a), 0) + 1", "1"))
    assert score == 9 and "A revisit sets the trace to 1" in text
