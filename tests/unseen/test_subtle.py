"""Wrong answers that are right on ordinary cases, and that have no hint of their own."""

import pytest

from autograder.cases.versions import Variant
from autograder.homework.case_sets import CaseSet
from autograder.loading.load import load_homework
from autograder.scoring.in_process import score_function

DRAW = "return rng.choice(len(q), p=epsilon_greedy_probs(q, epsilon))"
COIN_FOR_EACH_TIE = """best = 0
    for a in range(1, len(q)):
        if q[a] > q[best] or (q[a] == q[best] and rng.random() < 0.5):
            best = a
    return rng.integers(len(q)) if rng.random() < epsilon else best"""
HORIZON = "returns[t] = sum(gamma**k * r for k, r in enumerate(rewards[t : t + 100]))"
WHILE = "while not (terminated or truncated):"
CAPPED = "for _ in range(200):\n            if terminated or truncated: break"
WRONG_NOISE = "(pi.log() + torch.empty_like(pi).exponential_().log()).argmax(1, keepdim=True)"

SUBTLE = [
    ("hw1", "discounted_returns", "returns[t] = G", HORIZON),
    ("hw1", "mc_prediction", "in episodes:", "in dict.fromkeys(map(tuple, episodes)):"),
    ("hw1", "n_step_td", "t, n, gamma", "t, min(n, 16), gamma"),
    ("hw2", "sarsa", WHILE, CAPPED),
    ("hw2", "mc_control", WHILE, CAPPED),
    ("hw2", "q_learning", DRAW, COIN_FOR_EACH_TIE),
    ("hw2", "q_learning", "greedy = q == q.max()", "greedy = q.round(2) == q.round(2).max()"),
    ("hw2", "q_learning_update", "Q[s_next].max()", "Q[s_next][Q[s_next] != 0].max()"),
    ("hw2", "q_learning_from_transitions", "in transitions", "in dict.fromkeys(transitions)"),
    ("hw3", "dqn_action", "integers(len(q))", "integers(len(state))"),
    ("hw3", "dqn_loss", "batch.actions[:, None]", "batch.actions.unsqueeze_(1)"),
    ("hw3", "ReplayBuffer", "self.n_added += 1", "self.n_added -= 1"),
    ("hw4", "reward_to_go", "if ends[t] else", "if ends[t] and r[t] else"),
    ("hw4", "standardise", "(correction=0) + 1e-8", "(correction=0).clamp(min=1)"),
    ("hw5", "importance_weighted_loss", "(ratios *", "(ratios.clamp(max=10) *"),
    ("hw5", "q_target", "torch.multinomial(pi, 1)", WRONG_NOISE),
]


@pytest.mark.parametrize(("homework", "name", "old", "new"), SUBTLE, ids=[s[1] for s in SUBTLE])
def test_it_loses_points_on_every_seed(homework, name, old, new):
    question = load_homework(homework).by_id[name]
    answer = question.function(Variant("subtle", edits={old: new}))
    statuses = {score_function(CaseSet(question, seed), answer).status for seed in "abc"}
    assert statuses <= {"partial", "wrong"}
