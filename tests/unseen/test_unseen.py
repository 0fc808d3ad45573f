"""Right answers that the grader was not built around earn full marks.

A model wrote each `hwN_STYLE.py` from the student notebook alone. If one loses a point, suspect
the grader or the wording first, and change the answer only if it is wrong.
"""

from pathlib import Path

import pytest

from autograder.engine.grader import Grader
from autograder.homework.finding import kit_folders

HERE = Path(__file__).parent
STYLES = ("plain", "terse", "odd")


@pytest.fixture(scope="module", params=["hw1", "hw2", "hw3", "hw4", "hw5"])
def results(request):
    (folder,) = (each for each in kit_folders() if each.name.startswith(f"{request.param}_"))
    paths = {style: HERE / f"{request.param}_{style}.py" for style in STYLES}
    with Grader(folder, "tests", confined=None) as grader:
        return {style: grader.grade(path) for style, path in paths.items()}


@pytest.mark.parametrize("style", STYLES)
def test_an_unseen_solution_gets_full_marks(results, style):
    result = results[style]
    assert result.fault is None
    lost = {q.id: q.message for q in result.questions if q.score < q.max_score}
    assert lost == {}
    assert result.score == result.max_score
