"""Faults that a short run hides lose the same points on every seed, and get a true hint."""

import random

import numpy as np
import pytest

from autograder.cases.versions import Variant
from autograder.homework.case_sets import CaseSet
from autograder.kinds.replay import Replay
from autograder.loading.load import load_homework
from autograder.scoring.in_process import score_function
from autograder.scoring.public_cases import publish
from bellmark.harnesses.seeding import fresh_seeds
from bellmark.judging.probe import run_calls
from bellmark.judging.public import judge_publicly

QUESTIONS = load_homework("hw2").by_id
SEEDS = "abc"

DOUBLE_Q = """
{top}
for k in range(n_episodes):
    {episode}
    s, _ = env.reset({reset})
    for t in {steps}:
        {step}
        q, u = Q1[s] + Q2[s], {source}.random()
        if u < epsilon:
            a = {explore}
        else:
            a = max(range(len(q)), key=lambda b: (q[b], {source}.random()))
        s2, r, done, cut, _ = env.step(a)
        A, B = (Q1, Q2) if {coin} < 0.5 else (Q2, Q1)
        A[s, a] += alpha * (r + gamma * (not done) * B[s2, A[s2].argmax()] - A[s, a])
        {after}
        s = s2
        if done or cut:
            break
return Q1, Q2
"""
IMPORTS = "import itertools, random\nfrom numpy.random import default_rng\nMAX_STEPS = 1000"


def double_q(source="rng", **changes):
    lines = dict.fromkeys(["top", "episode", "reset", "step", "after"], "") | {
        "steps": "itertools.count()",
        "explore": f"int({source}.random() * len(q))",
        "coin": f"{source}.random()",
    }
    body = DOUBLE_Q.format(source=source, **lines | changes)
    return "double_q_learning", {"body": body, "above": IMPORTS}


POLICY_ITERATION = """
R, live = model.R, ~model.terminal[:, None]
policy = np.ones(R.shape) / R.shape[1]
while True:
    V = np.zeros(len(R))
    for _ in range({sweeps}):
        Q = (R + gamma * model.P @ V) * live
        V, old = (policy * Q).sum(axis=1), V
        if abs(V - old).max() < 1e-8:
            break
    improved = np.eye(R.shape[1])[Q.argmax(axis=1)]
    if ({same}).all():
        return {result}
    policy = improved
"""


def policy_iteration(sweeps="10**9", same="improved == policy", result="Q"):
    body = POLICY_ITERATION.format(sweeps=sweeps, same=same, result=result)
    return "policy_iteration", {"body": body}


def edited(name, old, new):
    return name, {"edits": {old: new}}


RESET = "s, _ = env.reset()"
WHILE = "while not (terminated or truncated):"
CAPPED = "for _ in range(1000):\n            if terminated or truncated: break"
UPDATE = "Q[s, a] + alpha * (target - Q[s, a])"
SEEDED = {
    "top": double_q(top="rng = np.random.default_rng(42)"),
    "imported": double_q(top="rng = default_rng(seed=1)"),
    "episode": double_q(episode="rng = np.random.default_rng(0)"),
    "counter": double_q(episode="rng = np.random.default_rng(k)"),
    "step": double_q(step="rng = np.random.RandomState(0)"),
    "global": double_q("np.random", top="np.random.seed(0)"),
    "standard": double_q("random", episode="random.seed(0)"),
    "object": double_q(top="rng = random.Random(3)"),
    "coin": double_q(coin="np.random.default_rng(0).random()"),
    "reset": double_q(reset="seed=0"),
    "first-reset": double_q(reset="seed=None if k else 7"),
    "space": double_q(top="env.action_space.seed(0)", explore="env.action_space.sample()"),
    "sarsa": edited("sarsa", RESET, f"{RESET}; rng = np.random.default_rng(0)"),
    "monte-carlo": edited("mc_control", "env.reset()", "env.reset(seed=k)"),
}
WRONG = {
    **{f"seed-{name}": (answer, 9.5, "same number") for name, answer in SEEDED.items()},
    "decay": (double_q(episode="epsilon *= 0.999"), 8, "less and less"),
    "decay-by-step": (double_q(after="epsilon *= 0.999"), 8, "less and less"),
    "decay-in-sarsa": (edited("sarsa", RESET, f"{RESET}; epsilon *= 0.999"), 8, "less and less"),
    "cap": (double_q(steps="range(MAX_STEPS)"), 9.5, "long episode"),
    "low-cap": (double_q(steps="range(100)"), 9.5, "long episode"),
    "cap-in-monte-carlo": (edited("mc_control", WHILE, CAPPED), 9.5, "long episode"),
    "clamp": (double_q(after="A[s, a] = np.clip(A[s, a], -100, 100)"), 9.5, "±100"),
    "clamp-in-monte-carlo": (
        edited("mc_control", "(G - Q", "(np.clip(G, -100, 100) - Q"),
        9.5,
        "±100",
    ),
    "clamped-update": (
        edited("sarsa_update", UPDATE, f"max(-100, min(100, {UPDATE}))"),
        4.5,
        "±100",
    ),
    "shared-action": (double_q(explore="int(u * len(q))"), 8, "one random number"),
    "shared-coin": (double_q(coin="u"), 8, "number of its own"),
    "shared-coin-reversed": (double_q(coin="1 - u"), 8, "number of its own"),
    "sweeps": (policy_iteration(sweeps=1000), 5, "thousands of sweeps"),
    "clamped-values": (policy_iteration(result="Q.clip(-100, 100)"), 5, "±100"),
    "action-zero": (policy_iteration(same="improved.argmax(1) == policy.argmax(1)"), 5, "action 0"),
    "seeded-sampler": (
        edited("epsilon_greedy", "return rng.choice", "np.random.seed(1); return np.random.choice"),
        None,
        "seeded again",
    ),
}
RIGHT = {
    "plain": double_q(),
    "seeded-from-rng": double_q(top="rng = np.random.default_rng(rng.integers(1000))"),
    "reset-from-rng": double_q(reset="seed=int(rng.integers(10))"),
    "unseeded": double_q(episode="rng = np.random.default_rng()"),
    "fallback": double_q(top="rng = np.random.default_rng(0) if rng is None else rng"),
    "wrapped": double_q(top="rng = np.random.default_rng(rng)"),
    "tests-the-type": double_q(top="assert not isinstance(rng, np.random.RandomState)"),
    "rescaled-draw": double_q(explore="int(u / epsilon * len(q))"),
    "other-number": double_q(after="progress = 100 * k / n_episodes"),
    "sweeps": policy_iteration(),
}


def graded(name, version):
    question = QUESTIONS[name]
    answer = question.function(Variant("test", **version))
    return [score_function(CaseSet(question, seed), answer) for seed in SEEDS]


def checked(name, version):
    answer = QUESTIONS[name].function(Variant("test", **version))
    return judge_publicly(name, publish(QUESTIONS[name]), lambda calls: run_calls(answer, calls))


@pytest.mark.parametrize(("answer", "score", "hint"), WRONG.values(), ids=WRONG)
def test_it_loses_the_same_points_on_every_seed_and_is_told_why(answer, score, hint):
    results = graded(*answer)
    assert {result.score for result in results} == {results[0].score if score is None else score}
    assert results[0].status != "correct"
    for result in results:
        assert len(result.hints) == 1
        assert hint in result.hints[0]


@pytest.mark.parametrize("answer", RIGHT.values(), ids=RIGHT)
def test_a_right_answer_that_looks_similar_loses_nothing(answer):
    assert {result.status for result in graded(*answer)} == {"correct"}
    assert checked(*answer).status == "passed"


def test_check_blames_only_the_seed():
    verdict = checked(*SEEDED["top"])
    assert len(verdict.failed) == 1
    assert verdict.mistakes == ("constant-seed",)


def test_by_default_a_constant_seed_fails_the_criteria_about_draws():
    kind = Replay()
    assert "seeds" in kind.public_parts(["choices"])
    assert "seeds" not in kind.public_parts(["value"])


def test_seeds_work_as_before_once_the_answer_has_returned():
    def draws():
        return np.random.default_rng(0).random(), random.Random(0).random()

    before = draws()
    with fresh_seeds(draws):
        assert not set(draws()) & set(before)
    assert draws() == before
