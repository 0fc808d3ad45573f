"""The kit's own catalogues and prices, on answers that they were not made from."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from autograder.homework.case_sets import CaseSet
from autograder.homework.finding import kit_folders
from autograder.loading.load import load_homework
from autograder.scoring.in_process import score_function
from benchmarks import wrong_answers
from benchmarks.wrong_answers.__main__ import outcomes

every_homework = pytest.mark.parametrize("name", [folder.name[:3] for folder in kit_folders()])


@every_homework
def test_most_wrong_answers_are_named_and_none_keeps_full_marks(name):
    path = Path(wrong_answers.__file__).with_name("tuning") / f"{name}.txt"
    found = list(outcomes(path, SimpleNamespace(k="", v=False, seed="tests")))
    assert sum(each.is_named for each in found) >= 0.8 * len(found) > 20
    most = [each.share for each in found if each.credit == "most"]
    assert most.count(0) <= 0.15 * len(most)
    assert max(each.share for each in found) < 1


@every_homework
def test_no_price_rewards_an_answer_that_does_no_work(name):
    idle = [lambda *given: None, lambda *given: 0.0, lambda *given: 1, lambda *given: np.zeros(4)]
    idle += [lambda *given: 0 * given[0], lambda *given: np.ones(len(given[0]))]
    idle += [lambda *given: np.ones(len(given[0])) / len(given[0])]
    idle += [lambda *given, at=at: given[at] for at in range(3)]
    for question in load_homework(name).questions:
        case_set = CaseSet(question, "tests")
        if case_set.cases(case_set.all_generators[0])[0].arguments:
            assert [score_function(case_set, f).score for f in idle] == [0] * len(idle), question.id
