"""Slip days and the course's credit reach the real nbgrader's gradebook."""

import pytest

from autograder.homework.lesson import solutions
from tests.routes.test_nbgrader_loop import NAME, Course, column

COURSE = """timezone = "UTC"
late = { percent_per_day = 10, percent_of = "maximum", slip_days = 1 }
[homework.hw2]
due = 2026-06-01
points = 100
extra_credit = ["sarsa"]
full_credit = ["greedy_policy", "cliff_routes", "maximisation_bias"]
"""


@pytest.mark.sweep
def test_nbgrader_exports_the_terms_totals(tools, hw2, tmp_path):
    (tmp_path / "course.toml").write_text(COURSE)
    course = Course(tools, tmp_path / "course")
    tools.build("hw2", "nbgrader", course.path, "--course", tmp_path / "course.toml")
    course.nbgrader("generate_assignment", NAME)
    answers = {id: code for id, code in solutions(hw2).items() if id not in ("greedy_policy",)}
    for student in ("late", "set"):
        course.submit(student, answers, "2026-06-03 10:00:00.000000 UTC")
    (tmp_path / "marks.csv").write_text("id,question,points,comment\nset,total,50,Appeal")
    course.grade("bellmark", "--marks", tmp_path / "marks.csv")
    tools.run("bellmark", "term", tmp_path / "out", "-o", tmp_path / "term")
    totals = column(tmp_path / "term/term.csv", "id", "total")
    assert course.exported() == totals and totals["set"] == 50
    assert column(tmp_path / "out/grades.csv", "id", "penalty")["late"] == 10
