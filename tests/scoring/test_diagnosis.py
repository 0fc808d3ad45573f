"""Naming and pricing, on a question that declares only a little."""

from functools import partial

import numpy as np
import pytest

from autograder.authoring import LITTLE, SLIP, Criterion, Mistake, Question, Variant
from autograder.cases.combining import Conflict, combined
from autograder.homework.case_sets import CaseSet
from autograder.scoring.in_process import score_function
from autograder.scoring.public_cases import publish
from bellmark.judging.probe import run_calls
from bellmark.judging.public import judge_publicly


def errors(rewards, values, ended, gamma):
    """Return each step's error, as a share of the batch."""
    future = np.roll(values, -1) * (1 - ended)
    return (rewards + gamma * future - values) / len(rewards)


def steps(rng, ending=False):
    for n in (4, 5, 7):
        ended = np.arange(n) % 2 * float(ending)
        numbers = {"rewards": rng.uniform(1, 2, n), "values": rng.uniform(3, 5, n)}
        yield numbers | {"ended": ended, "gamma": rng.uniform(0.6, 0.9)}


def endings(rng):
    return steps(rng, ending=True)


NO_MASK = Mistake("no-mask", "Endings?", edits={" * (1 - ended)": ""})
NO_DISCOUNT = Mistake("no-discount", "γ?", edits={"gamma * future": "future"})
BACKWARDS = Mistake("backwards", "Which way?", edits={"-1)": "1)"}, keeps=SLIP)
NO_BASELINE = Mistake("no-baseline", "Less what?", edits={" - values)": ")"})
DAMPED = Variant("damped", edits={"(rewards +": "(0.9 * rewards +"}, accepted=True)
QUESTION = Question(
    errors,
    [Criterion("Ordinary steps", 8, steps), Criterion("Endings", 2, endings)],
    mistakes=[NO_MASK, NO_DISCOUNT, BACKWARDS, NO_BASELINE],
    variants=[DAMPED],
)


def answer(mask=True, discount=True, shift=-1, baseline=True, weight=1.0, then=lambda x: x):
    def written(r, v, ended, gamma):
        ahead = [v[(t - shift) % len(v)] * (1 - ended[t] * mask) for t in range(len(v))]
        total = weight * r + (gamma if discount else 1) * np.array(ahead) - v * baseline
        return then(total / len(r))

    return written


@pytest.mark.parametrize(
    ("function", "names", "score"),
    [
        (answer(), [], 10),
        (answer(mask=False), ["no-mask"], 8),
        (answer(discount=False, baseline=False), ["no-discount", "no-baseline"], 0),
        (answer(discount=False, mask=False), ["no-mask", "no-discount"], 0),
        (answer(discount=False, weight=0.9), ["no-discount"], 0),
        (answer(shift=1), ["backwards"], 8),
        (answer(shift=1, weight=0.9), ["backwards"], 8),
        (answer(shift=1, mask=False), ["no-mask", "backwards"], 6.4),
        (answer(then=lambda x: 2 * x), ["constant-factor"], 8),
        (answer(then=lambda x: x * len(x)), ["sum-for-mean"], 8),
        (answer(then=lambda x: -x), ["wrong-sign"], 5),
        (answer(then=lambda x: x[:, None]), ["extra-dimension"], 8),
        (
            answer(shift=1, then=lambda x: x[:, None] / 3),
            ["backwards", "constant-factor", "extra-dimension"],
            5.12,
        ),
        (answer(discount=False, then=lambda x: -x), ["no-discount", "wrong-sign"], 0),
        (answer(mask=False, then=np.sin), ["ignores-ended"], 0),
        (answer(then=lambda x: x + x[:, None]), ["column-for-a-vector"], 0),
        (answer(then=lambda x: np.NINF), ["removed-numpy-name"], 0),
        (answer(then=lambda x: None), ["no-return"], 0),
        (answer(then=np.sin), [], 0),
    ],
)
def test_the_grader_and_check_name_the_same_mistakes(function, names, score):
    verdict = judge_publicly("errors", publish(QUESTION), partial(run_calls, function))
    for seed in "abc":
        result = score_function(CaseSet(QUESTION, seed), function)
        assert (result.mistakes, result.score) == (names, score)
        assert result.mistake == next(iter(names), None)
    assert list(verdict.mistakes) == names


def test_a_slip_on_the_public_cases_alone_earns_nothing():
    public = [case["arguments"]["gamma"] for case in publish(QUESTION)["cases"]]
    doubled = answer(then=lambda x: 2 * x)
    result = score_function(
        CaseSet(QUESTION, "a"), lambda *given: doubled(*given) * (given[-1] in public)
    )
    assert result.score == 0


def test_a_priced_mistake_that_is_a_constant_earns_nothing():
    one = Mistake("always-one", "Why 1?", body="return 1.0", keeps=SLIP)
    question = Question(errors, [Criterion("Ordinary steps", 8, steps)], mistakes=[one])
    result = score_function(CaseSet(question, "tests"), lambda *given: 1.0)
    assert (result.mistakes, result.score) == (["always-one"], 0)


def test_a_fault_that_defeats_the_purpose_keeps_little():
    fatal = Mistake("no-mask", "Endings?", edits=NO_MASK.edits, keeps=LITTLE)
    question = Question(errors, QUESTION.criteria, mistakes=[fatal])
    assert score_function(CaseSet(question, "a"), answer(mask=False)).score == 2.5


def test_two_mistakes_that_fit_equally_are_not_told_by_check():
    twin = Mistake("twin", "Another story.", edits={"gamma * future": "1.0 * future"})
    question = Question(errors, QUESTION.criteria, mistakes=[NO_DISCOUNT, twin])
    run = partial(run_calls, answer(discount=False))
    assert judge_publicly("errors", publish(question), run).mistakes == ("ignores-gamma",)


def test_two_changes_to_the_same_text_do_not_combine():
    other = Mistake("other", "?", edits={"gamma * future": "2 * future"})
    with pytest.raises(Conflict):
        QUESTION.function(combined(*((m, QUESTION.definition) for m in (NO_DISCOUNT, other))))
