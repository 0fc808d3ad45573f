"""What a course stored with release 7590198 still works. make_stored.py says how it was made."""

import csv
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("stored")


@pytest.fixture(autouse=True)
def copy_of_stored(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(bellmark):
    def succeed(command):
        status, printed = bellmark(*command.split())
        assert status == 0, printed
        return printed

    return succeed


def rows(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def load(path):
    return json.loads(Path(path).read_bytes())


def assert_same_table(name, but=()):
    """Every row and column that the release wrote is still there. New columns may be added."""
    for old, new in zip(rows(STORED / name), rows(name), strict=True):
        kept = old.keys() - set(but)
        assert {column: new[column] for column in kept} == {column: old[column] for column in kept}


def assert_unchanged(*names):
    for name in names:
        assert Path(name).read_bytes() == (STORED / name).read_bytes()


def test_a_graded_folder_keeps_its_scores_marks_options_and_history(run):
    run("grade hw2 submissions -o graded -j 1")
    assert [row["total"] for row in rows("graded/grades.csv")] == ["108", "", "30", ""]
    assert_same_table("graded/grades.csv", but=["note"])
    assert rows("graded/changes.csv")
    assert_same_table("graded/changes.csv")
    assert_unchanged("graded/marks.csv", "graded/seed", "ta.csv")
    notes = " ".join(row["note"] for row in rows("graded/grades.csv"))
    assert "Right but for the last step." in notes and "Agreed with the lecturer." in notes
    page = Path("graded/students/ada/feedback.html")
    assert "Say why SARSA keeps away from the edge." in page.read_text(encoding="utf-8")


def test_a_notebook_that_was_handed_out_is_graded_as_it_was(run):
    run("grade hw2 submissions/ada.ipynb -o fresh -j 1 --course course.toml")
    old, new = (
        load(folder / "students/ada/results.json") for folder in (STORED / "graded", Path("fresh"))
    )
    assert (new["score"], new["written"]) == (105, old["written"])
    for before, now in zip(old["questions"], new["questions"], strict=True):
        assert (now["id"], now["score"]) == (before["id"], before["score"])
        assert bool(now["mistake"]) == bool(before["mistake"])


def test_a_quiz_is_scored_as_it_was_and_takes_a_new_student(run):
    Path("quiz/staff/scores.csv").unlink()
    run("quiz --score quiz/staff/responses.csv -o quiz")
    assert_same_table("quiz/staff/scores.csv", but=["mistakes"])
    for row in rows("quiz/staff/scores.csv"):
        assert len(row["mistakes"].split()) == 6 - int(row["score"])

    with open("roster.csv", "a") as roster:
        roster.write("dee,Dee Lark\n")
    run("quiz hw2 --roster roster.csv -o quiz")
    *kept, added = load("quiz/staff/key.json")["papers"]
    assert added["id"] == "dee"
    assert list(map(as_printed, kept)) == list(
        map(as_printed, load(STORED / "quiz/staff/key.json")["papers"])
    )
    assert_unchanged("quiz/staff/responses.csv", "quiz/staff/seed")


def as_printed(paper):
    """Return a paper and its key, without the mistakes' ids."""
    for item in paper["items"]:
        item["choices"] = [(c["text"], c["hint"], c["mistake"] is None) for c in item["choices"]]
    return paper["id"], paper["name"], paper["items"]


def test_an_instructors_homework_verifies_and_builds_the_same_cells(run):
    run("verify ./sarsa_lambda")
    run("build ./sarsa_lambda -o built")
    old, new = (
        [(cell["cell_type"], cell["source"]) for cell in load(path)["cells"] if is_lesson(cell)]
        for path in ("sarsa_lambda.ipynb", "built/sarsa_lambda.ipynb")
    )
    assert len(old) > 5 and new == old


def test_a_homework_from_the_template_verifies_and_makes_a_quiz(run):
    run("verify ./means")
    assert "Problems on each: 1" in run("quiz ./means -o own_quiz")


def is_lesson(cell):
    """The set-up cell and the last cells are Bellmark's own, and not the instructor's."""
    return not cell["id"].startswith(("code-set-up", "text-saved", "saved"))


def nbgrader(command):
    subprocess.run([sys.executable, "-m", "nbgrader", *command.split()], cwd="course", check=True)


@pytest.mark.parametrize("way", ["bellmark", "nbgrader"])
def test_an_nbgrader_course_in_use_is_graded_again(way, run):
    with closing(sqlite3.connect("course/gradebook.db")) as database:
        database.executescript(Path("course/gradebook.sql").read_text(encoding="utf-8"))
        # Only a real regrade can bring the scores back.
        database.executescript("UPDATE grade SET auto_score = 1 WHERE auto_score IS NOT NULL")
    if way == "nbgrader":
        nbgrader("autograde means --force")
    else:
        run("grade ./means course/submitted -o out -j 1 --nbgrader course")
    Path("course/grades.csv").unlink()
    nbgrader("export")
    assert [row["score"] for row in rows("course/grades.csv")] == ["4.5", "0.0"]
    assert_same_table("course/grades.csv")
    with closing(sqlite3.connect("course/gradebook.db")) as database:
        comments = database.execute("SELECT manual_comment FROM comment").fetchall()
    assert ("Mention the variance.",) in comments
