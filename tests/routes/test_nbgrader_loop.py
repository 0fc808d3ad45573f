"""A course's whole term with the real nbgrader: from the release to the export."""

import csv
import getpass
import json
import shutil
import sys

import pytest

from autograder.cli import main
from autograder.homework.lesson import solutions
from autograder.routes.nbgrader.course import extend_config

NAME, FILE = "hw2_control", "hw2_control.ipynb"
MODULE_TOP = "from __future__ import annotations\nimport numpy as np\n"
COURSE = """
timezone = "America/Los_Angeles"
[late]
percent_per_day = 10
max_days = 3
[homework.hw2]
due = 2026-06-01 23:59:00
points = { greedy_policy = 10, cliff_routes = 8 }
"""
UNGUARDED = """
# Bellmark grades its own assignments, confined. Keep these two lines last.
from autograder.routes.nbgrader_steps import configure
configure(get_config())
"""
both_ways = pytest.mark.parametrize("way", ["bellmark", "nbgrader"])


class Course:
    def __init__(self, tools, path):
        self.tools, self.path = tools, path

    def nbgrader(self, *command, **options):
        return self.tools.run("nbgrader", *command, cwd=self.path, **options).stderr

    def grade(self, way, *options, **more):
        if way == "nbgrader":
            return self.nbgrader("autograde", NAME, "--force")
        command = ["grade", "hw2", self.path / "submitted", "-o", self.path.parent / "out"]
        return self.tools.run(
            "bellmark", *command, "--nbgrader", self.path, *options, **more
        ).stderr

    def submit(self, student, answers, time="2026-06-01 10:00:00.000000 UTC", file=FILE):
        path = self.path / "submitted" / student / NAME / file
        self.tools.fill(self.path / "release" / NAME / FILE, path, answers)
        path.with_name("timestamp.txt").write_text(time)
        return path

    def mark(self, student, cell, points):
        """Do what formgrader does when a mark is typed in."""
        with self.tools.gradebook(self.path) as gradebook:
            grade = gradebook.find_grade(cell, NAME, NAME, student)
            grade.manual_score, grade.needs_manual_grade = points, False
            gradebook.db.commit()

    def exported(self):
        self.said = self.nbgrader("export")
        return column(self.path / "grades.csv", "student_id", "score")


def column(path, key, title):
    with path.open(encoding="utf-8-sig") as file:
        return {
            row[key]: round(float(row[title]), 4) if row[title] else None
            for row in csv.DictReader(file)
        }


@pytest.fixture(scope="module")
def generated(tools, tmp_path_factory):
    folder = tmp_path_factory.mktemp("loop")
    (folder / "course.toml").write_text(COURSE)
    tools.build("hw2", "nbgrader", folder / "course", "--course", folder / "course.toml")
    with (folder / "course" / "nbgrader_config.py").open("a") as config:
        config.write("c.CourseDirectory.course_id = 'rl'\n")
    tools.run("nbgrader", "generate_assignment", NAME, cwd=folder / "course")
    return folder / "course"


@pytest.fixture
def course(tools, generated, tmp_path):
    return Course(tools, shutil.copytree(generated, tmp_path / "course"))


@pytest.fixture
def answers(hw2):
    return {"greedy_policy": solutions(hw2)["greedy_policy"], "cliff_routes": "Mine."}


@pytest.mark.sweep
@both_ways
def test_feedback_reaches_a_student_who_renamed_the_notebook(way, tools, course, answers, tmp_path):
    home, exchange, student = tmp_path / "home", tmp_path / "exchange", getpass.getuser()
    home.mkdir()
    exchange.mkdir()
    exchange.chmod(0o777)
    shared = f"""
c.CourseDirectory.course_id = 'rl'
c.Exchange.root = {str(exchange)!r}
c.Exchange.cache = {str(tmp_path / "cache")!r}
c.Exchange.timezone = 'America/Los_Angeles'
"""
    (home / "nbgrader_config.py").write_text(shared)
    with (course.path / "nbgrader_config.py").open("a") as config:
        config.write(shared)
    course.nbgrader("release_assignment", NAME)
    tools.run("nbgrader", "fetch_assignment", NAME, cwd=home)
    tools.fill(home / NAME / FILE, home / NAME / "mine.ipynb", answers)
    (home / NAME / FILE).unlink()
    tools.run("nbgrader", "submit", NAME, cwd=home)
    course.nbgrader("collect", NAME)
    stamp = course.path / "submitted" / student / NAME / "timestamp.txt"
    stamp.chmod(0o644)
    stamp.write_text("2026-06-02 01:00:00.000000 PDT")  # read as UTC, it would be on time

    course.grade(way)
    course.mark(student, "written-cliff_routes", 6)
    course.nbgrader("generate_feedback", NAME)
    course.nbgrader("release_feedback", NAME)
    tools.run("nbgrader", "fetch_feedback", NAME, cwd=home)

    (page,) = (home / NAME / "feedback").glob("*/*.html")
    assert "greedy_policy: 10 of 10" in page.read_text() and "Score: 14.4 /" in page.read_text()
    assert course.exported() == {student: 14.4}
    assert "held" not in course.said


@both_ways
def test_late_totals_copies_and_holds(way, tools, course, answers, hw2):
    course.submit("late", answers, "2026-06-02 01:00:00.000000 PDT")
    course.submit("punctual", answers, "2026-06-02 08:00:00.000000 CEST")
    course.submit("too_late", answers, "2026-06-09 01:00:00.000000 UTC")
    course.submit("unknown_time", answers, "2026-06-02 01:00:00.000000 XYZT")
    course.submit("copy", {})
    course.submit("copy", answers, file="hw2_control-Copy1.ipynb")
    course.submit("renamed", answers, file="mine.ipynb")
    module = course.submit("module", answers | {"greedy_policy": "from mine import greedy_policy"})
    module.with_name("mine.py").write_text(MODULE_TOP + answers["greedy_policy"])
    course.submit("damaged", answers).write_text('{"cells": [')
    course.grade(way)

    students = [folder.name for folder in (course.path / "submitted").iterdir()]
    with tools.gradebook(course.path) as gradebook:
        records = {each: gradebook.find_submission_notebook(NAME, NAME, each) for each in students}
        held = {
            student
            for student, record in records.items()
            if record.flagged
            and any(g.needs_manual_grade for g in record.grades if "check" in g.name)
        }
        blank = gradebook.find_grade("written-maximisation_bias", NAME, NAME, "late")
        assert (blank.auto_score, blank.needs_manual_grade) == (0, False)
    assert held == {"damaged", "unknown_time"}
    assert "damaged or cut short" in (course.path / "autograded/damaged" / NAME / FILE).read_text()
    for student in set(students) - held:
        course.mark(student, "written-cliff_routes", 6)
    full = dict.fromkeys(("punctual", "copy", "renamed", "module"), 16)
    others = {"late": 14.4, "too_late": 0, "damaged": None, "unknown_time": None}
    assert course.exported() == full | others
    assert "damaged in hw2_control is held" in course.said


@pytest.mark.sweep
def test_the_marks_file_and_the_gradebook_agree_or_say_so(course, answers, tmp_path):
    rows = ["id,question,points,comment"]
    for student in ("override", "excused", "total", "both"):
        course.submit(student, answers, "2026-06-02 01:00:00.000000 PDT")
        rows += [f"{student},cliff_routes,6,", f"{student},maximisation_bias,0,"]
    rows += ["override,sarsa,2,Seen", "excused,days_late,0,Ill", "total,total,50,Appeal"]
    (tmp_path / "marks.csv").write_text("\n".join(rows))
    assert "Warning: For" not in course.grade("bellmark", "--marks", tmp_path / "marks.csv")

    expected = {"override": 16.2, "excused": 16, "total": 50, "both": 14.4}
    assert course.exported() == column(tmp_path / "out/grades.csv", "id", "total") == expected
    seeds = (tmp_path / "out/seed", course.path / "bellmark_staff/seed")
    assert seeds[0].read_text() == seeds[1].read_text()
    course.mark("both", "written-cliff_routes", 8)
    assert "For both, formgrader and the marks file disagree on cliff" in course.grade("bellmark")
    course.grade("nbgrader")
    assert course.exported() == expected | {"both": 16.2}


def test_another_course_file_or_seed_is_refused(course, answers, tmp_path, capsys):
    path = course.submit("ada", answers)
    (tmp_path / "other.toml").write_text(COURSE.replace("10\n", "20\n"))
    command = ["grade", "hw2", path, "-o", tmp_path / "out", "--nbgrader", course.path]
    for option in (["--course", tmp_path / "other.toml"], ["--seed", "another"]):
        assert main(list(map(str, command + option))) != 0
        assert "was built with" in capsys.readouterr().err


@pytest.mark.sweep
def test_changing_the_points_changes_the_scores_already_given(tools, course, answers, tmp_path):
    course.submit("ada", answers)
    course.grade("nbgrader")
    course.mark("ada", "written-cliff_routes", 6)
    halved = COURSE.replace("policy = 10, cliff_routes = 8", "policy = 5, cliff_routes = 4")
    (tmp_path / "course.toml").write_text(halved)
    tools.build("hw2", "nbgrader", course.path, "--course", tmp_path / "course.toml")
    course.nbgrader("generate_assignment", NAME, "--force")
    assert course.exported() == {"ada": 8}

    with tools.gradebook(course.path) as gradebook:
        gradebook.find_grade("check-greedy_policy", NAME, NAME, "ada").auto_score = 10
        gradebook.db.commit()
    assert "before its points were changed" in course.nbgrader("export", status=1)


@pytest.mark.sweep
@pytest.mark.parametrize(
    "own",
    [
        "c.Autograde.autograde_preprocessors = ['nbgrader.preprocessors.Execute', "
        "'nbgrader.preprocessors.SaveAutoGrades', mine]\nc.Autograde.sanitize_preprocessors = []",
        "c.Autograde.autograde_preprocessors.append(mine)",
    ],
)
def test_the_courses_own_settings_hold_also_for_formgraders_button(own, tools, course, answers):
    (course.path / "gradebook.db").rename(course.path / "moved.db")
    (course.path / "nbgrader_config.py").write_text(f"""
c.CourseDirectory.db_url = 'sqlite:///moved.db'
c.CourseDirectory.course_id = 'rl'
def mine(notebook, resources):
    notebook.metadata.seen = True
    return notebook, resources
{own}{UNGUARDED}""")
    course.submit("ada", answers, file="mine.ipynb")
    button = (
        "from nbgrader.apps import NbGrader, NbGraderAPI\n"
        "app = NbGrader(); app.load_config_file()\n"
        f"done = NbGraderAPI(config=app.config).autograde({NAME!r}, 'ada')\n"
        "assert done['success'], done"
    )
    tools.run("python", "-c", button, cwd=course.path)
    saved = json.loads((course.path / "autograded/ada" / NAME / FILE).read_bytes())
    assert saved["metadata"]["seen"] and course.exported() == {"ada": 10}
    course.submit("grace", answers)
    course.grade("bellmark")
    assert course.exported() == {"ada": 10, "grace": 10}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_older_config_is_upgraded_and_then_works_without_bellmark(
    newline, tmp_path, monkeypatch
):
    from traitlets.config.loader import PyFileConfigLoader

    path = tmp_path / "nbgrader_config.py"
    path.write_text(f"c.A.before = 1\n{UNGUARDED}c.A.after = 2", newline=newline)
    extend_config(tmp_path)
    once = path.read_bytes()
    extend_config(tmp_path)
    assert path.read_bytes() == once and once.count(b"import configure") == 1

    monkeypatch.setitem(sys.modules, "autograder.routes.nbgrader_steps", None)
    with pytest.warns(UserWarning, match="Bellmark did not load"):
        assert PyFileConfigLoader(str(path)).load_config().A == {"before": 1, "after": 2}
