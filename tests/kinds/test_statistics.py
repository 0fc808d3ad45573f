"""The promised sensitivity of the judges that work by chance, and their fairness."""

import math

import numpy as np
import pytest
from scipy.stats import binom

from autograder.cases.versions import Variant
from autograder.homework.case_sets import CaseSet
from autograder.kinds.fairness import doubt_of_choices
from autograder.kinds.replayer import RandomChoice
from autograder.loading.load import load_homework
from autograder.scoring.in_process import score_function
from bellmark.judging.chance import REFUTED, doubt_of_count
from reference_impl.policies import epsilon_greedy_probs

QUESTIONS = load_homework("hw2").by_id
SEEDS = ["one", "two", "three"]


def marked(name, seed, **version):
    question = QUESTIONS[name]
    return score_function(CaseSet(question, seed), question.function(Variant("test", **version)))


@pytest.mark.parametrize("n", [80, 560, 4000])
@pytest.mark.parametrize("p", [0.01, 0.2, 0.5])
def test_a_right_sampler_is_refuted_by_one_count_less_than_once_in_1e13(n, p):
    refuting = [k for k in range(n + 1) if doubt_of_count(k, n, p) >= REFUTED]
    assert 0 < binom.pmf(refuting, n, p).sum() < 1e-13


def test_doubt_in_a_loop_is_as_rare_as_promised():
    rng = np.random.default_rng(0)
    steps = [(t % 7, 0.0, 0, t % 3 == 2, False) for t in range(60)]

    def doubt():
        choices, lean = [], 0.5
        for t in range(60):  # each probability depends on the draws before it
            index = int(rng.random() > lean)
            choices.append(RandomChoice(2, [lean, 1 - lean], index, t, True, False))
            lean = (0.15, 0.7)[index]
        return doubt_of_choices(choices, steps)

    doubts = np.array([doubt() for _ in range(1500)])
    n_bets = 8 * 3 * 8
    assert (doubts > 2).any()
    assert (doubts > 9).mean() <= n_bets * math.exp(-9)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shift", [0.1, -0.1])
@pytest.mark.parametrize("n_actions", [3, 6, 5])
def test_a_probability_that_is_off_by_a_tenth_on_one_case_is_caught(seed, shift, n_actions):
    def sampler(q, epsilon, rng):
        p = epsilon_greedy_probs(q, epsilon)
        if len(q) == n_actions:
            best = p.argmax()
            others = np.arange(len(q)) != best
            p[others] *= 1 - shift / p[others].sum()
            p[best] += shift
        return rng.multinomial(1, p).argmax()

    assert score_function(CaseSet(QUESTIONS["epsilon_greedy"], seed), sampler).status != "correct"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "shift", [0.25, -0.25]
)  # with five actions, 0.2 of the greedy one's chance
def test_a_probability_that_is_off_by_a_fifth_in_a_loop_is_caught(seed, shift):
    off = f"epsilon += {shift} * (0.5 < epsilon < 0.8); greedy = q"
    result = marked("q_learning", seed, edits={"greedy = q": off})
    assert [c.title for c in result.criteria if not c.passed] == [result.criteria[1].title]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_coin_that_is_off_by_a_fifth_is_caught(seed):
    result = marked("double_q_learning", seed, edits={"rng.integers(2)": "rng.random() < 0.7"})
    assert result.status == "partial"


def test_a_runaway_loop_is_stopped_at_once():
    assert marked("sarsa", "one", body="while True:\n    env.reset(); env.step(0)").score == 0
