"""Time limits: for one answer, for one submission, and on a busy machine."""

import os
import signal

import pytest

from autograder.sandbox import forks, limits
from autograder.scoring.public_cases import publish

LOOP = "n = 0\nwhile True: n += 1"
FIRST = ["greedy_policy", "epsilon_greedy_probs"]


@pytest.mark.parametrize(
    "code", [LOOP, "while True:\n    try: sum(range(10**6))\n    except: pass"]
)
def test_a_timeout_says_the_limit_and_the_line(grade, notebook, short_limits, code):
    graded = grade(notebook().body("glie_epsilon", code))
    message = graded.of["glie_epsilon"].message
    assert "within 0.4 seconds" in message and "stuck at line" in message
    assert code.split("\n")[1].strip() in message and not graded.result.holds


def test_the_line_never_comes_from_a_hidden_case(grade, notebook, short_limits):
    name_a_file = "exec(compile('while True: pass', f'{k} {epsilon0}', 'exec'), globals())"
    cells = notebook().body("glie_epsilon", name_a_file)
    first = publish(cells.homework.by_id["glie_epsilon"])["cases"][0]["arguments"]
    assert f"of {first['k']} {first['epsilon0']}," in grade(cells).of["glie_epsilon"].message


def hanging(notebook):
    cells = notebook()
    for name in FIRST:
        cells.body(name, LOOP)
    return cells


def test_once_patience_is_used_up_limits_are_short(grade, notebook, short_limits, monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE_SECONDS", 0.3)
    monkeypatch.setattr(limits, "SHORT_SECONDS", 0.2)
    cells = hanging(notebook)
    graded = grade(cells)
    first, second = (graded.of[name].message for name in FIRST)
    assert "within 0.4 seconds" in first and "within 0.2 seconds" in second
    assert graded.full == cells.solved - set(FIRST)
    assert FIRST[1] in graded.result.holds[0].questions


def test_what_a_submission_has_no_time_for_is_held(grade, notebook, short_limits, monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE_SECONDS", 0.5)
    monkeypatch.setattr(limits, "SUBMISSION_SECONDS", 0.6)
    graded = grade(hanging(notebook))
    assert "was not reached" in graded.of["q_learning_update"].message
    assert "q_learning_update" in graded.result.holds[0].questions


def test_a_worker_that_gets_no_processor_is_a_fault_and_no_zero(grader, notebook, monkeypatch):
    send = forks.Fork.send

    def stall(fork, seconds, method, *arguments):
        if method == "run":  # it is then neither working nor asleep, as when others hog the cores
            os.kill(fork.pid, signal.SIGSTOP)
        send(fork, seconds, method, *arguments)

    monkeypatch.setattr(forks.Fork, "send", stall)
    monkeypatch.setattr(forks, "STARVED", 0.05)
    result = grader.grade(notebook())
    assert result.score is None and "too busy" in result.fault
