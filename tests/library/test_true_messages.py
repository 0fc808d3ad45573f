"""What a wrong answer is told is true."""

import numpy as np
import pytest

from bellmark.checking import check_quietly
from bellmark.envs.grids import Maze
from bellmark.stepping import step_through, walk


def told(name, fn):
    return check_quietly(fn, name).verdict.detail.partition("\nOne right way")[0].splitlines()[-1]


def test_a_wrong_shape_is_named_as_it_is():
    pytest.importorskip("torch")
    said = told("dqn_targets", lambda *args: args[1].rewards[:, None])
    assert said == "Its result has shape (1, 1), where (1,) is expected."


def test_a_refused_result_is_not_called_an_exception():
    said = told("mc_prediction", lambda *args: None)
    assert said == "The function should return an array of shape (3,), not None."


def test_a_number_is_asked_for_in_words():
    said = told("td0_update", lambda *args: np.zeros(1))
    assert said == "It returned shape (1,), where a single number is expected."


def test_the_step_through_keeps_the_true_numbers(capsys):
    def right(Q, s, a, r, s_next, terminated, alpha, gamma):
        return Q[s, a] + alpha * (r + gamma * Q[s_next].max() * (not terminated) - Q[s, a])

    def printed(update):
        step_through(Maze(), walk(Maze(), [1, 1, 0, 1, 0, 0]) * 2, update, alpha=0.5, gamma=0.9)
        return [line for line in capsys.readouterr().out.splitlines() if line]

    true = printed(right)
    assert len(true) == 12 and "yours" not in "".join(true)
    for result in 77.5, None:
        remark = f"    but yours returned {result}"
        lines = printed(lambda *args, result=result: result)
        assert all(remark in line for line in lines)
        assert [line.replace(remark, "") for line in lines] == true
