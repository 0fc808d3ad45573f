import dataclasses
import json
import shutil
import zipfile

import pytest

from autograder.cli import main
from autograder.homework.case_sets import CaseSet
from autograder.homework.lesson import solutions
from autograder.homework.questions import Criterion
from autograder.routes.staff.leaks import find_leaks
from bellmark.judging.plain import readable

SEED = "a seed that nobody knows"


@pytest.fixture
def own(own_homework, tmp_path):
    return shutil.copytree(own_homework.folder, tmp_path / "mine")


def build(homework, out, route="students"):
    return main(["build", str(homework), "-o", str(out), "--for", route])


def test_each_kind_of_secret_is_found(hw2):
    question = hw2.by_id["sarsa_update"]
    paper = CaseSet(question, SEED)
    case = paper.cases(paper.all_generators[0])[0]
    respaced = hw2.by_id["sarsa"].definition.body.replace("    ", "\t").replace("\n", " # so\n")
    cells = [{"cell_type": "markdown", "source": solutions(hw2)["with_no_exploration"]}]
    published = {"questions": {"glie_schedules": {"cases": [{"right": ["a", "d"]}]}}}
    files = {
        "a.txt": f"seed: {SEED}",
        "b.py": respaced,
        "c.ipynb": json.dumps({"cells": cells}),
        "d.cases.json": json.dumps(published),
        "e.json": json.dumps(readable(case.arguments), indent=2),
    }
    assert list(find_leaks(hw2, SEED, {name: text.encode() for name, text in files.items()})) == [
        "a.txt holds the hidden seed.",
        "b.py holds the solution of sarsa.",
        "c.ipynb holds the answer to with_no_exploration.",
        "d.cases.json holds the answer to glie_schedules.",
        "e.json holds a hidden case of sarsa_update.",
    ]


def test_a_case_that_ignores_the_seed_is_a_leak(hw2):
    fixed = Criterion("Fixed", 1, lambda rng: [{"k": 4, "epsilon_0": 0.5, "scale": 0.5}])
    question = dataclasses.replace(hw2.by_id["glie_epsilon"], criteria=[fixed])
    (leak,) = find_leaks(dataclasses.replace(hw2, questions=[question]), SEED, {})
    assert "glie_epsilon is public on every seed" in leak


@pytest.mark.parametrize("route", ["students", "gradescope", "nbgrader", "otter"])
def test_a_solution_in_the_lesson_stops_the_build(route, own, own_homework, tmp_path, capsys):
    question = own_homework.questions[0]
    with (own / "lesson.md").open("a") as lesson:
        lesson.write(f"\n```python\n{question.definition.source}```\n")
    assert build(own, tmp_path / "out", route) == 2
    assert f"holds the solution of {question.id}" in capsys.readouterr().err
    assert {path.name for path in tmp_path.glob("out/**/*") if path.is_file()} <= {"seed"}


def test_staff_files_and_student_files_never_share_a_folder(own, tmp_path, capsys):
    assert (build(own, tmp_path / "a"), build(own, tmp_path / "a" / "zip", "gradescope")) == (0, 2)
    assert "was built for students" in capsys.readouterr().err
    assert (build(own, tmp_path / "b", "gradescope"), build(own, tmp_path / "b")) == (0, 2)
    assert "holds the hidden seed" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["grade", "quiz", "demo"])
def test_grades_and_keys_stay_out_of_a_student_folder(command, own, tmp_path, capsys):
    handout = tmp_path / "handout"
    assert build(own, handout) == 0
    notebook = next(handout.glob("*.ipynb"))
    arguments = {"grade": [str(own), str(notebook)], "quiz": ["hw1"], "demo": []}[command]
    assert main([command, *arguments, "-o", str(handout / "out")]) == 2
    assert "was built for students" in capsys.readouterr().err
    assert not (handout / "out").exists()


def test_a_rebuild_keeps_the_seed_and_edited_files_and_renews_the_rest(own, tmp_path, capsys):
    out, course = tmp_path / "otter", tmp_path / "course"
    assert build(own, out, "otter") == build(own, course, "nbgrader") == 0
    notebook = out / "student" / "mine.ipynb"
    notebook.write_text(notebook.read_text().replace("YOUR CODE HERE", "Good luck"))
    kept = [notebook, out / "seed", course / "bellmark_staff/seed", course / "nbgrader_config.py"]
    before = [path.read_bytes() for path in kept]

    (own / "requirements.txt").write_text("pandas")
    assert build(own, out, "otter") == build(own, course, "nbgrader") == 0
    assert [path.read_bytes() for path in kept] == before
    assert f"Kept {notebook}" in capsys.readouterr().err
    assert "pandas" in (out / "student" / "requirements.txt").read_text()
    with zipfile.ZipFile(out / "autograder.zip") as archive:
        seed = json.loads(archive.read("bellmark-settings.json"))["seed"]
    assert seed == (out / "seed").read_text().strip()


def test_students_get_the_courses_points_and_no_more_hints(tools, hw2, course_file, tmp_path):
    out = tools.build("hw2", "students", tmp_path / "out", "--course", course_file)
    assert "*10 points" in (out / "hw2_control.ipynb").read_text()
    cases = json.loads((out / "bellmark" / "hw2_control.cases.json").read_bytes())["questions"]
    assert ["table" in question for question in cases.values()] == [False] * len(hw2.questions)


def test_every_homework_can_be_handed_out(bellmark, tmp_path):
    for name in ("hw1", "hw3", "hw4", "hw5"):  # hw2 is built by most other tests
        status, printed = bellmark("build", name, "-o", tmp_path / name)
        assert status == 0, printed
