"""In homework 1, a round limit or a result of the wrong form costs a little, and is named."""

import numpy as np
import pytest

from autograder.homework.case_sets import CaseSet
from autograder.loading.load import load_homework
from autograder.scoring.in_process import score_function
from reference_impl import prediction


def graded(name, answer):
    result = score_function(CaseSet(load_homework("hw1").by_id[name], "tests"), answer)
    return result.score, result.mistakes


def first_500_steps(episodes, V, alpha, gamma):
    return prediction.td0_prediction([steps[:500] for steps in episodes], V, alpha, gamma)


def clipped(*arguments):
    return prediction.td0_prediction(*arguments).clip(-500, 500)


def column(*arguments):
    return prediction.td0_prediction(*arguments)[:, None]


def recursive(episodes, V, alpha, gamma):
    def learn(steps):
        if steps:
            prediction.td0_prediction([steps[:1]], V, alpha, gamma)
            learn(steps[1:])

    learn([step for steps in episodes for step in steps])
    return V


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (first_500_steps, (7, ["limits-the-steps"])),
        (clipped, (7, ["limits-the-values"])),
        (column, (6.4, ["extra-dimension"])),
        (recursive, (8, [])),
    ],
)
def test_td0_prediction(answer, expected):
    assert graded("td0_prediction", answer) == expected


def test_a_dictionary_of_the_visited_states_loses_one_point():
    def answer(episodes, n_states, gamma):
        V = prediction.mc_prediction(episodes, n_states, gamma)
        return {np.int64(step.s): V[step.s] for steps in episodes for step in steps}

    assert graded("mc_prediction", answer) == (9, ["returns-a-dictionary"])
