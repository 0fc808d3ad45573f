import csv
import html
import json
import re
import shutil

import pytest

from autograder.homework.lesson import solutions
from autograder.routes.staff.leaks import files_already_in, find_leaks

NAME, FILE = "hw2_control", "hw2_control.ipynb"


@pytest.fixture(scope="module")
def generated(tools, built, tmp_path_factory):
    course = shutil.copytree(built("hw2", "nbgrader"), tmp_path_factory.mktemp("nb") / "course")
    tools.run("nbgrader", "generate_assignment", NAME, cwd=course)
    return course


@pytest.fixture
def course(generated, tmp_path):
    return shutil.copytree(generated, tmp_path / "course")


def submit(tools, course, student, answers, extra=(), edit=None):
    path = course / "submitted" / student / NAME / FILE
    tools.fill(course / "release" / NAME / FILE, path, answers, extra)
    if edit:
        edit_cells(path, edit)
    return path


def edit_cells(path, edit):
    notebook = json.loads(path.read_bytes())
    path.write_text(json.dumps(notebook | {"cells": edit(notebook["cells"])}))


@pytest.mark.sweep
def test_validate_names_what_fails_and_skips_the_experiments(tools, course, hw2):
    answers = solutions(hw2) | {question.id: "Mine." for question in hw2.written}
    del answers["expected_sarsa_update"]
    path = tools.fill(course / "release" / NAME / FILE, course / "release" / NAME / FILE, answers)
    cells = json.loads(path.read_bytes())["cells"]
    experiments = [cell for cell in cells if "with experiment(" in "".join(cell["source"])]
    assert experiments and all("skip-execution" in cell["metadata"]["tags"] for cell in experiments)

    said = tools.run("nbgrader", "validate", path).stdout
    assert "FAILED ON 1 CELL" in said and "expected_sarsa_update is not written yet" in said


def test_accidents_cost_nothing_and_feedback_shows_no_secret(tools, course, hw2, tmp_path):
    answers = {"greedy_policy": solutions(hw2)["greedy_policy"]}
    trace = tmp_path / "written by a student"
    accidents = ["import os; os._exit(1)", "while True: pass", f"open('{trace}', 'w')", "check = 3"]
    beside = {"cell_type": "markdown", "metadata": {}, "id": "mine", "source": "My own words."}
    edits = {
        "crashed": None,
        "stripped": lambda cells: [cell | {"metadata": {}} for cell in cells],
        "deleted": lambda cells: [c for c in cells if not c["id"].startswith("check-")],
        "copied": lambda cells: cells + [c | {"id": f"x{i}"} for i, c in enumerate(cells[:12])],
        "beside": lambda cells: [
            new for c in cells for new in [c, beside][: 1 + (c["id"] == "written-cliff_routes")]
        ],
    }
    for student, edit in edits.items():
        submit(tools, course, student, answers, () if edit else accidents, edit)
    for command in (["autograde", NAME], ["generate_feedback", NAME], ["export"]):
        tools.run("nbgrader", *command, cwd=course)

    with (course / "grades.csv").open() as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == dict.fromkeys(edits, 4)
    assert not trace.exists()
    with tools.gradebook(course) as gradebook:
        pending = [
            student
            for student in edits
            if gradebook.find_grade("written-cliff_routes", NAME, NAME, student).needs_manual_grade
        ]
    assert pending == ["beside"]

    page = (course / "feedback" / "crashed" / NAME / f"{NAME}.html").read_text()
    text = html.unescape(re.sub(r"<[^>]*>", "", page))
    assert "greedy_policy: 4 of 4" in text
    seed = (course / "bellmark_staff" / "seed").read_text().strip()
    assert list(find_leaks(hw2, seed, files_already_in(course / "release"))) == []
    # The one solution on the page is the student's own answer.
    assert list(find_leaks(hw2, seed, {"page": text.encode()})) == [
        "page holds the solution of greedy_policy."
    ]


def test_bellmark_grade_fills_the_gradebook_and_keeps_manual_marks(tools, course, hw2, tmp_path):
    from nbgrader.apps.api import NbGraderAPI
    from nbgrader.coursedir import CourseDirectory

    question = hw2.by_id["sarsa_update"]
    mistake = question.mistakes[0]
    answers = {question.id: mistake.source(question.definition), "cliff_routes": "Mine."}
    submit(tools, course, "ada", answers)
    grade = ["bellmark", "grade", "hw2", "submitted", "-o", tmp_path / "out", "--nbgrader", "."]
    tools.run(*grade, cwd=course)
    with tools.gradebook(course) as gradebook:
        assert (
            gradebook.find_comment(f"answer-{question.id}", NAME, NAME, "ada").comment
            == mistake.hint
        )
        written = gradebook.find_grade("written-cliff_routes", NAME, NAME, "ada")
        assert written.needs_manual_grade
        written.manual_score, written.needs_manual_grade = 2.5, False
        gradebook.find_comment("written-cliff_routes", NAME, NAME, "ada").manual_comment = "Good."
        gradebook.db.commit()

    submit(tools, course, "ada", answers | {question.id: question.definition.source})
    tools.run(*grade, cwd=course)
    # This is what formgrader's pages ask.
    api = NbGraderAPI(CourseDirectory(root=str(course)))
    (listed,) = api.get_notebook_submissions(NAME, NAME)
    assert (listed["score"], listed["needs_manual_grade"]) == (question.points + 2.5, False)
    tools.run("nbgrader", "generate_feedback", NAME, cwd=course)
    assert "Good." in (course / "feedback" / "ada" / NAME / f"{NAME}.html").read_text()


@pytest.mark.sweep
def test_the_course_file_applies_and_staffs_own_test_cell_runs(tools, hw2, course_file, tmp_path):
    course = tmp_path / "course"
    course.mkdir()
    (course / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'rl'")
    tools.build("hw2", "nbgrader", course, "--course", course_file)
    fields = {"schema_version": 3, "grade": True, "solution": False, "locked": True, "points": 7}
    own = {"cell_type": "code", "id": "own", "outputs": [], "execution_count": None}
    own |= {"source": "assert False", "metadata": {"nbgrader": fields | {"grade_id": "own"}}}
    edit_cells(course / "source" / NAME / FILE, lambda cells: [*cells, own])
    tools.run("nbgrader", "generate_assignment", NAME, cwd=course)
    for student in ("ada", "grace"):
        path = submit(tools, course, student, {"greedy_policy": solutions(hw2)["greedy_policy"]})
        path.with_name("timestamp.txt").write_text("2026-03-03 16:00:00.000000 UTC")
    tools.run("nbgrader", "autograde", NAME, cwd=course)

    with tools.gradebook(course) as gradebook:
        found = [gradebook.find_submission(NAME, student) for student in ("ada", "grace")]
        assert [(each.score, each.late_submission_penalty) for each in found] == [(10, 2), (10, 0)]
        assert gradebook.find_assignment(NAME).course_id == "rl"


@pytest.mark.sweep
def test_without_the_configuration_autograde_gives_no_score(tools, course):
    (course / "nbgrader_config.py").write_text("")
    submit(tools, course, "ada", {})
    said = tools.run("nbgrader", "autograde", NAME, cwd=course, status=1).stderr
    assert "lacks Bellmark's lines" in said
    assert set(tools.gradebook_scores(course, NAME, "ada").values()) == {None}


@pytest.mark.sweep
def test_a_solution_left_in_the_source_folder_stops_the_release(tools, course, hw2):
    (course / "source" / NAME / "notes.py").write_text(solutions(hw2)["sarsa"])
    done = tools.run("nbgrader", "generate_assignment", NAME, "--force", cwd=course, status=1)
    assert "notes.py holds the solution of sarsa" in done.stderr
    assert not (course / "release" / NAME).exists()
