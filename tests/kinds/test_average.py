"""Judging by the mean passes any fair way of drawing, and catches a probability off by 0.1."""

import pytest
import torch

from autograder.cases.versions import REFERENCE, Mistake
from autograder.homework.case_sets import CaseSet
from autograder.scoring.in_process import score_function
from bellmark.judging.plain import dumps
from solutions.hw5_off_policy.homework import HOMEWORK

DRAWS = {"q_target": "pi", "off_policy_actor_loss": "log_pi.detach().exp()"}


@pytest.fixture(params=DRAWS)
def question(request):
    return HOMEWORK.by_id[request.param]


def statuses(question, fn, n_seeds):
    return {score_function(CaseSet(question, f"seed {k}"), fn).status for k in range(n_seeds)}


def test_a_right_answer_passes_on_every_seed(question):
    assert statuses(question, question.function(), 15) == {"correct"}


@pytest.mark.parametrize("shift", [0.1, -0.1])
def test_a_probability_that_is_off_by_a_tenth_is_caught(question, shift):
    biased = Mistake(
        "biased",
        "",
        above=f"""
            def biased(p):
                likeliest = p == p.amax(1, keepdim=True)
                top = p.amax(1, keepdim=True)
                moved = torch.where(likeliest, p + {shift}, p * (1 - top - {shift}) / (1 - top))
                return torch.where((0.4 < top) & (top < 0.9), moved, p)
        """,
        edits={f"multinomial({DRAWS[question.id]}": f"multinomial(biased({DRAWS[question.id]})"},
    )
    assert "correct" not in statuses(question, question.function(biased), 5)


def test_one_draw_shared_by_every_row_is_caught(question):
    pi = DRAWS[question.id]
    shared = f"({pi}.cumsum(1)[:, :-1] < torch.rand(())).sum(1, keepdim=True)"
    version = Mistake("shared", "", edits={f"torch.multinomial({pi}, 1)": shared})
    assert "correct" not in statuses(question, question.function(version), 5)


def test_what_is_expected_does_not_depend_on_torch_s_generator(question):
    def expectations(torch_seed):
        torch.manual_seed(torch_seed)
        paper = CaseSet(question, "one seed")
        cases = [case for generator in paper.all_generators for case in paper.cases(generator)]
        return dumps([(question.kind.outcomes(case, REFERENCE), case.tolerance) for case in cases])

    assert expectations(1) == expectations(2)
