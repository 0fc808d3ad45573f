"""A wrong answer gets a true lead: its smallest failing case, worked through."""

import json
import re
from functools import partial

import numpy as np
import pytest

from autograder.engine.feedback import message_for, public_verdict
from autograder.engine.grader import Grader
from autograder.engine.submission import SubmissionGrader
from autograder.homework.lesson import solutions
from autograder.loading.load import load_homework
from autograder.scoring.public_cases import publish_without_hints
from bellmark import checking
from bellmark.judging.compare import Tolerance
from bellmark.judging.diagnosis import call_of
from bellmark.judging.networks_in_words import describe_networks
from bellmark.judging.plain import readable
from bellmark.judging.probe import run_calls
from bellmark.judging.public import judge_publicly
from bellmark.judging.tracing import MAX_NOTES, trace
from bellmark.reading.loading import remember_sources
from bellmark.reading.work import HandIn, read_work

HW1 = load_homework("hw1")
NO_MASK = """\
def td0_update(V, s, r, s_next, terminated, alpha, gamma):
    goal = r + gamma * V[s_next]
    return V[s] + alpha * (goal - V[s])
"""
HALF_STEPS = """\
def td0_prediction(episodes, V, alpha, gamma):
    for episode in episodes:
        for x in episode:
            V[x.s] = td0_update(V, x.s, x.r + 0.123, x.s_next, x.terminated, alpha**2, gamma)
    return V
"""


@pytest.fixture(autouse=True)
def cases_without_hints(monkeypatch):
    names = "td0_update", "td0_prediction"
    questions = {name: publish_without_hints(HW1.by_id[name]) for name in names}
    monkeypatch.setattr(checking, "published", lambda: {"hw1": {"questions": questions}})


def defined(code, name):
    remember_sources({"cell": code})
    exec(compile(code, "cell", "exec"), namespace := {"np": np, "Array": np.ndarray})
    return namespace[name]


def lead(code, name="td0_update"):
    return checking.check_quietly(defined(code, name), name)


def test_the_line_where_the_values_part_is_shown_with_true_numbers():
    report = lead(NO_MASK)
    V, _, r, s_next, terminated, _, gamma = report.arguments.values()
    assert terminated
    assert f"target = {r:.6g}   (not found)" in report.verdict.detail
    assert report.verdict.detail.endswith(
        "Your `goal` (line 2 in td0_update) matches target on a case that passes. "
        f"Here it is {r + gamma * V[s_next]:.6g}, but target is {r:.6g}."
    )


def test_a_value_that_is_never_given_a_name_is_found():
    code = NO_MASK.split("\n")[0] + (
        "\n    return V[s] + (r + gamma * V[s_next] * (not terminated) + V[s]) * alpha"
    )
    detail = lead(code).verdict.detail
    assert re.search(r"target = \S+   \(found: line 2 in td0_update\)", detail)
    assert "Only the result was not found" in detail


def test_nothing_is_called_missing_when_the_source_cannot_be_read():
    exec(NO_MASK, namespace := {})
    detail = checking.check_quietly(namespace["td0_update"], "td0_update").verdict.detail
    assert "target = " in detail and "found" not in detail


def test_the_answer_is_left_as_it_was():
    fn = defined(NO_MASK, "td0_update")
    code, names = fn.__code__, set(fn.__globals__)
    assert "`goal`" in checking.check_quietly(fn, "td0_update").verdict.detail
    assert fn.__code__ is code and set(fn.__globals__) == names


def test_a_long_call_is_not_traced_to_its_end():
    fn = defined("def f(x):\n    while True:\n        x = x + 1\n", "f")
    case = {"harness": "bellmark.judging.probe:call", "options": {}, "arguments": {"x": 0.5}}
    notes, whole = trace(fn, call_of(case, 0))
    assert len(notes) == MAX_NOTES and not whole


@pytest.mark.parametrize("reply", [{"text": 3}, {"text": ["x"]}, {}, None])
def test_a_trace_that_goes_wrong_leaves_the_worked_case(reply):
    def run(calls):
        if calls[0].harness.endswith(":compare"):
            return [reply] if reply is not None else 1 / 0
        return run_calls(defined(NO_MASK, "td0_update"), calls)

    verdict = judge_publicly("td0_update", publish_without_hints(HW1.by_id["td0_update"]), run)
    assert verdict.status == "failed" and "target = " in verdict.detail


def test_the_case_shown_is_the_smallest_that_fails():
    report = lead(NO_MASK.replace("goal - V[s]", "goal"))
    sizes = [len(case["arguments"]["V"]) for case in checking._questions()["td0_update"]["cases"]]
    assert len(report.arguments["V"]) == min(sizes) < max(sizes)


def test_the_published_working_is_names_and_numbers_and_none_is_for_paper():
    rows = []
    for question in HW1.questions:
        published = publish_without_hints(question)
        assert ("working" in published) != ("form" in published)
        rows += [row for case in published.get("working", ()) for row in case]
    assert rows
    for name, value, _ in rows:
        assert re.fullmatch(r"the result|\w+(\[[-\d, ]+\])?", name) and np.size(value) <= 12


def test_a_failing_helper_is_to_be_fixed_first():
    assert lead(NO_MASK + HALF_STEPS, "td0_prediction").fix_first == ["td0_update"]
    assert lead(solutions(HW1)["td0_update"] + "\n" + HALF_STEPS, "td0_prediction").fix_first == []


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ([0, 0, 0], "did not move, but it should have"),
        ([2, 4, 4], "moved in the right direction, but twice as far as it should"),
        ([-1, -2, -2], "moved in the opposite direction"),
        ([2, 1, -2], "moved in a direction 90° away from the right one"),
    ],
)
def test_a_step_is_described_in_words(step, words):
    net = {"build": "network", "weights": [np.ones((1, 2))], "biases": [np.ones(1)]}
    said = partial(
        describe_networks,
        "step.actor",
        expected={"step.actor": np.array([1.0, 2, 2]), "step.critic": np.zeros(3)},
        arguments={"actor": net, "critic": net},
        tolerance=Tolerance(1e-6, 1),
    )
    assert said({"step.actor": np.array(step), "step.critic": np.ones(3)}).splitlines() == [
        f"actor {words}.",
        "critic moved, but it should have stayed as it was.",
    ]


def test_the_grader_gives_the_same_lead_and_no_text_from_beside_a_reference():
    talkative = HALF_STEPS.replace("    return V", "    raise ValueError('SECRET')")
    work = read_work(HandIn("hw1.py", (NO_MASK + talkative).encode(), {}))
    update, prediction = HW1.by_id["td0_update"], HW1.by_id["td0_prediction"]
    with Grader(HW1.folder, "seed", confined=None) as grader:
        tests = grader.hidden_tests
        with tests._runner(work, grader.slots[0]) as runner:
            graded = SubmissionGrader({q: tests.case_sets[q] for q in (update, prediction)}, runner)
            graded.grade_all()
            graded.results[update].message = ""  # as if its mistake were not a known one
            first, second = (message_for(runner, *x, HW1.by_id) for x in graded.results.items())
    assert first == lead(NO_MASK).verdict.detail
    assert "given a right td0_update. It then fails this public case." in second
    assert "target = " in second and "SECRET" not in second


def test_the_grader_gives_the_line_of_an_error_in_a_class():
    pytest.importorskip("torch")
    code = "class ReplayBuffer:\n    def __init__(self, n):\n        self.items = deque(n)\n"
    buffer = load_homework("hw3").by_id["ReplayBuffer"]
    with Grader(load_homework("hw3").folder, "seed", confined=None) as grader:
        work = read_work(HandIn("hw3.py", code.encode(), {}))
        with grader.hidden_tests._runner(work, grader.slots[0]) as runner:
            detail = public_verdict(runner, buffer, with_hint=False).detail
    assert re.search(r"line 3 of .*, in ReplayBuffer.__init__: self.items = deque", detail)


def test_in_a_kernel(folder):
    pytest.importorskip("torch")
    mine = folder("hw3")
    cases = next(mine.path.glob("bellmark/*.json"))
    fresh = {q.id: readable(publish_without_hints(q)) for q in mine.homework.questions}
    cases.write_text(json.dumps(json.loads(cases.read_bytes()) | {"questions": fresh}))
    loss = (
        "@torch.enable_grad()\n"
        "def dqn_loss(q_net, batch, targets):\n"
        "    q = q_net(batch.states).max(1).values\n"
        "    return ((q - targets) ** 2).mean() / 2\n"
    )
    update = (
        "def linear_sarsa_update(W, x, a, r, x_next, a_next, terminated, alpha, gamma):\n"
        "    return W + r\n"
    )
    mine.answer(linear_sarsa_update=update, linear_sarsa=mine.right["linear_sarsa"])
    _, checked, rerun, in_class, caller, steps, last = mine.run(
        "import numpy as np, torch\nfrom typing import Any, Callable\n"
        "from bellmark import *\nfrom bellmark.handing_in import check_saved",
        loss + "check(dqn_loss)",
        "%%capture\nargs = check(dqn_loss).arguments",
        "class ReplayBuffer:\n    def __init__(self, n): pass\n"
        "    def add(self, x):\n        self.items.append(x)\ncheck(ReplayBuffer)",
        f"{update}{mine.right['linear_sarsa']}\ncheck(linear_sarsa)",
        "print(dqn_loss(*args.values()).item(), isinstance(args['q_net'], torch.nn.Module))\n"
        "loop = check(linear_sarsa).arguments\n"
        "linear_sarsa(*loop.values())\nprint(len(loop['env'].actions) > 0)",
        "check_saved('hw3_approximation')",
    )
    assert not rerun
    assert re.search(r"taken = .*\((not found|found only as an entry)", mine.text(checked))
    assert "sends to q_net points in a direction" in mine.text(checked)
    assert "Only the result" not in mine.text(checked)
    assert "args = check(dqn_loss).arguments\n  dqn_loss(*args.values())" in mine.text(checked)
    assert "line 4 of its cell, in ReplayBuffer.add: self.items.append(x)" in mine.text(in_class)
    assert "Fix linear_sarsa_update first." in mine.text(caller)
    assert "linear_sarsa does not pass yet. Fix linear_sarsa_update first." in mine.text(last)
    assert mine.text(steps).splitlines()[0].endswith(" True") and mine.text(steps).endswith(
        "True\n"
    )
