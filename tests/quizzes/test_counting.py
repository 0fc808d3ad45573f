"""How misconceptions are counted and worded."""

import pytest

from autograder.common.misconceptions import typeset_hint, what_they_do
from autograder.quizzes.counting import misconceptions
from autograder.quizzes.papers import Choice, Item


def counted(choices, *students):
    """Each problem has one wrong choice. A student is the numbers of those that they chose."""
    right = Choice("0")
    items = [Item("p", "", "", [], "", [], [right, Choice("1", *each)]) for each in choices]
    answers = [
        [(n, item, item.choices[n in wrong]) for n, item in enumerate(items, start=1)]
        for wrong in students
    ]
    return [(m.n_chose, m.n_offered, m.problems) for m in misconceptions(answers)]


def test_a_student_counts_once_for_a_misconception_in_several_problems():
    choices = [("no-discount", "One."), ("no-discount", "Two."), ("gamma-is-one", "Two.")]
    assert counted(choices, {1, 2, 3}, {3}, set()) == [(2, 3, [1, 2, 3])]


def test_a_code_that_two_homeworks_share_is_not_one_misconception():
    assert counted([("M1", "One."), ("M1", "Two.")], {1, 2}, {2}) == [(2, 2, [2]), (1, 2, [1])]


@pytest.mark.parametrize(
    ("ids", "count", "said"),
    [
        (["bootstraps-from-terminal"], 2, "bootstrap from terminal"),
        (["copies-into-q"], 1, "copies into Q"),
        (["never-explores"], 2, "never explore"),
        (["returns-capped"], 2, "make this mistake: returns capped"),
        (
            ["returns-the-sum", "no-baseline"],
            2,
            "return the sum, or make this mistake: no baseline",
        ),
        (["own", "own-too"], 1, "thinks that it is so"),
    ],
)
def test_a_statement_follows_a_count(ids, count, said):
    assert (
        what_they_do(ids, dict.fromkeys(["own", "own-too"], "think that it is so"), count) == said
    )


def test_a_hint_shows_no_tex_and_stays_text():
    assert typeset_hint("<b> R_{t+1}, V(s_t), γ^n, s_next, `a_b`") == (
        "&lt;b&gt; R<sub>t+1</sub>, V(s<sub>t</sub>), γ<sup>n</sup>, s_next, <code>a_b</code>"
    )
