"""Caps and seeds in homework 3, with other numbers than its catalogue uses."""

import pytest

from autograder.cases.versions import Variant
from autograder.homework.case_sets import CaseSet
from autograder.loading.load import load_homework
from autograder.scoring.in_process import score_function

WHILE = "while not (terminated or truncated):"
CAPPED = "for _ in range(500):\n            if terminated or truncated: break"


def results(name, edits):
    question = load_homework("hw3").by_id[name]
    answer = question.function(Variant("changed", edits=edits))
    return [score_function(CaseSet(question, seed), answer) for seed in "ab"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("linear_td_update", "* error", "* np.clip(error, -10, 10)"),
        ("linear_sarsa_update", "return W_new", "return W_new.clip(-1000, 1000)"),
        ("linear_sarsa", WHILE, CAPPED),
        ("ReplayBuffer", "size=batch_size", "size=min(batch_size, 256)"),
        ("dqn_targets", "future)", "future.clamp(-200, 200))"),
        ("double_dqn_targets", "batch.rewards", "batch.rewards.clamp(-1000, 1000)"),
        ("dqn_loss", ".mean()", "[:32].mean()"),
        ("update_target", "step % period != 0", "step % period != 0 or step > 100_000"),
    ],
)
def test_a_round_cap_costs_one_point(name, old, new):
    assert [each.max_score - each.score for each in results(name, {old: new})] == [1, 1]


@pytest.mark.parametrize(
    ("name", "line"), [("ReplayBuffer", "return [self"), ("dqn_action", "if rng")]
)
@pytest.mark.parametrize("seed", [1, 7, 42])
def test_a_constant_seed_is_named(name, line, seed):
    indent = " " * (8 if name == "ReplayBuffer" else 4)
    for result in results(name, {line: f"rng = np.random.default_rng({seed})\n{indent}{line}"}):
        assert result.score <= result.max_score / 3
        assert ["seed" in hint for hint in result.hints] == [True]


@pytest.mark.parametrize("capacity", ["10**6", "100 * capacity"])
@pytest.mark.parametrize("length", ["len(self.memory)", "min(len(self.memory), self.room)", "0"])
def test_a_buffer_that_never_drops_keeps_little(capacity, length):
    edits = {
        "self.capacity = capacity": f"self.capacity, self.room = {capacity}, capacity",
        "return len(self.memory)": f"return {length}",
    }
    assert all(each.score <= each.max_score / 3 for each in results("ReplayBuffer", edits))


def test_a_batch_in_sorted_order_is_right():
    draw = "rng.integers(len(self.memory), size=batch_size)"
    assert {each.status for each in results("ReplayBuffer", {draw: f"sorted({draw})"})} == {
        "correct"
    }
