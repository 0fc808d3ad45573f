import csv
import json
import shutil

import pytest
from msgspec.structs import replace

from autograder.cli import main
from autograder.common.errors import InputError
from autograder.common.results import Hold
from autograder.course.rules.file import parse_course
from autograder.engine.hidden_tests import HiddenTests
from autograder.gradebook.by_hand.journal import ItemEdited, Journal, Marked

COURSE = """timezone = "UTC"
[late]
percent_per_day = 10
max_days = 4
slip_days = 3
[homework.hw7]
due = 2026-03-20
points = {why = 0}
[homework.hw8]
due = 2026-03-10
points = {why = 0}
"""
FIRST, SECOND = "hw8_sums", "hw7_sums"
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,hw7 (1)\nPoints Possible,,,,,8\n"


class Term:
    """Two homeworks, of which the one with the higher number is due first."""

    def __init__(self, desk):
        self.desk, self.course = desk, desk.write("course.toml", COURSE)
        copy = shutil.copytree(desk.homework, desk.root / FIRST)
        self.homeworks = {FIRST: copy, SECOND: desk.homework}

    def grade(self, name, days, marks="", **options):
        """`days` says how late each student is. None is for one who hands in nothing."""
        desk, due = self.desk, 10 if name == FIRST else 20
        desk.homework, desk.out = self.homeworks[name], desk.root / f"out-{name}"
        files = {f"{id}.ipynb": desk.EIGHT for id, n in days.items() if n is not None}
        times = {id: "" if n is None else f"2026-03-{due + n} 12:00" for id, n in days.items()}
        lines = [f"{id},=Name {id},{when}\n" for id, when in times.items()]
        roster = desk.write(f"{name}.csv", "id,name,submitted\n" + "".join(lines))
        sheet = self.mark(name, marks)
        given = desk.folder(files, f"in-{name}")
        return desk.grade(given, course=self.course, roster=roster, marks=sheet, **options)

    def mark(self, name, rows):
        return self.desk.write(f"{name}-marks.csv", f"id,question,points,comment\n{rows}")

    def run(self, *names):
        outs = [str(self.desk.root / f"out-{name}") for name in names]
        return main(["term", *outs, "-o", str(self.desk.root / "term")])

    def rows(self, path="term/term.csv"):
        with (self.desk.root / path).open(encoding="utf-8", newline="") as file:
            return {row["id"]: row for row in csv.DictReader(file)}

    def totals(self):
        assert self.run(SECOND, FIRST) == 0
        columns = (FIRST, SECOND, "slip_days_used", "total")
        return {id: " ".join(row[c] or "-" for c in columns) for id, row in self.rows().items()}


@pytest.fixture
def term(desk):
    return Term(desk)


def test_slip_days_are_spent_in_order_of_deadline(term):
    first = {"Ada": 2, "007": 2, "gone": 5, "set": 2, "none": None, "only": 0}
    term.grade(FIRST, first, "set,total,6,Agreed\n")
    term.grade(SECOND, {"ada": 2, "7": 0, "gone": 3, "set": 3, "none": 4})
    assert term.totals() == {
        "Ada": "8 7.2 3 15.2",
        "007": "8 8 2 16",
        "gone": "0 8 3 8",
        "set": "6 8 3 14",
        "none": "- 7.2 3 7.2",
        "only": "8 - 0 8",
    }
    assert term.rows()["Ada"]["name"] == "'=Name Ada"
    assert term.rows(f"out-{SECOND}/grades.csv")["ada"]["total"] == "7.2"
    assert "2 days late, 1 slip day used, 10%" in term.desk.text("students/ada/feedback.html")

    def written():
        files = [*term.desk.root.rglob("*.csv"), *term.desk.root.rglob("*.html")]
        return {path: path.read_bytes() for path in files}

    before = written()
    assert term.run(FIRST, SECOND) == 0 and written() == before


def test_a_late_total_is_uploaded_only_once_it_is_counted(term, capsys):
    gradebook = term.desk.write("canvas.csv", CANVAS + "Ada,1,ada,ada,A,\n")
    term.grade(FIRST, {"ada": 2})
    assert term.grade(SECOND, {"ada": 2}, gradebook=gradebook)["ada"]["total"] == ""
    assert "bellmark term" in capsys.readouterr().err and "Ada" not in term.desk.text("upload.csv")
    term.totals()
    assert term.desk.table("upload.csv")[-1]["hw7 (1)"] == "7.2"
    assert term.grade(SECOND, {"ada": 2})["ada"]["total"] == "7.2"
    assert term.grade(SECOND, {"ada": 3})["ada"]["total"] == ""


def test_changes_are_followed(term, capsys):
    term.grade(FIRST, {"ada": 3, "bo": 1})
    term.grade(SECOND, {"ada": 2, "bo": 2})
    assert term.totals() == {"ada": "8 6.4 3 14.4", "bo": "8 8 3 16"}
    term.course.write_text(COURSE + "[homework.hw8.extensions]\nada = 2\n")
    term.grade(FIRST, {"ada": 3, "bo": 1})
    assert "free again for later homeworks: ada" in capsys.readouterr().err
    term.mark(FIRST, "bo,days_late,3,By email\n")
    assert term.totals() == {"ada": "8 8 3 16", "bo": "8 6.4 3 14.4"}


def test_nothing_unsettled_is_summed(term):
    term.course.write_text(COURSE.replace("points = {why = 0}", "", 1))
    term.grade(FIRST, {"ada": 0, "bo": 0, "cy": 0})
    term.grade(SECOND, {"ada": 1, "bo": 1, "cy": 1}, "bo,why,2,\ncy,why,2,\n")
    roster = term.desk.root / f"{FIRST}.csv"
    roster.write_text(roster.read_text().replace("bo,2026-03-10 12:00", "bo,at dusk"))
    assert term.totals() == {"ada": "8 - 1 -", "bo": "- - 0 -", "cy": "8 10 1 18"}
    term.mark(FIRST, "bo,days_late,3,From the log\n")
    assert term.totals()["bo"] == "8 9 3 17"


def test_no_day_is_spent_twice_by_leaving_a_folder_out(term, capsys):
    term.grade(FIRST, {"ada": 3})
    term.grade(SECOND, {"ada": 3})
    assert term.run(SECOND) == 2 and "hw8 is due before" in capsys.readouterr().err
    assert term.run(FIRST, FIRST) == 2 and "given twice" in capsys.readouterr().err
    assert term.run(FIRST) == 0 and "Not in this table: hw7" in capsys.readouterr().err


def test_members_of_a_group_spend_their_own_days(term):
    term.grade(FIRST, {"ada": 3, "bo": 0})
    desk = term.desk
    desk.homework, desk.out = term.homeworks[SECOND], desk.root / f"out-{SECOND}"
    members = [{":name": id, ":sid": id, ":email": f"{id}@example.edu"} for id in ("ada", "bo")]
    about = {"submission_1": {":submitters": members, ":created_at": "2026-03-22 12:00:00 Z"}}
    files = {"submission_metadata.yml": json.dumps(about), "submission_1/hw7.ipynb": desk.EIGHT}
    desk.grade(desk.folder(files), course=term.course)
    assert term.totals() == {"ada": "8 6.4 3 14.4", "bo": "8 8 2 16"}


def test_full_credit_goes_to_everyone_who_handed_in(desk, monkeypatch):
    grade, holds = HiddenTests.grade, [Hold("A magic was ignored.", ("negate",))]
    monkeypatch.setattr(HiddenTests, "grade", lambda *given: replace(grade(*given), holds=holds))
    given = desk.folder({f"{id}.ipynb": desk.FIVE for id in ("ada", "bo", "cy")})
    roster = desk.write("roster.csv", "id,name\nada,Ada\nbo,Bo\ncy,Cy\ndee,Dee\n")
    marks = desk.write("m.csv", "id,question,points,comment\nbo,negate,1,Close\nbo,why,1,\n")
    assert "Held" in desk.grade(given, roster=roster, marks=marks)["cy"]["note"]
    course = desk.write("c.toml", '[homework.hw7]\nfull_credit = ["negate", "why"]')
    totals = {id: row["total"] for id, row in desk.grade(given, course=course).items()}
    assert totals == {"ada": "10", "bo": "10", "cy": "10", "dee": ""}
    assert desk.text("students/ada/feedback.html").count("gets full credit") == 2
    assert "full credit for everyone" in desk.table("changes.csv")[0]["why"]
    course.write_text("")
    assert desk.grade(given)["bo"]["total"] == "7"


def test_extra_credit_is_not_in_the_maximum(desk):
    course = desk.write("c.toml", '[homework.hw7]\npoints = 14\nextra_credit = ["negate"]')
    marks = desk.write("m.csv", "id,question,points,comment\nada,why,4,\nbo,total,20,Agreed\n")
    given = desk.folder({"ada.ipynb": desk.EIGHT, "bo.ipynb": desk.FIVE})
    rows = desk.grade(given, course=course, marks=marks)
    assert [(row["total"], row["max_total"]) for row in rows.values()] == [("20", "14")] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("late.slip_days = 1.5", "whole number"),
        ("homework.hw7.late.slip_days = 1", "allowance"),
        ('homework.hw7.full_credit = "negate"', "list of questions"),
        ('homework.hw7.full_credit = ["negat"]', "meant negate"),
        ('homework.hw7.extra_credit = ["negate"]', "no maximum"),
    ],
)
def test_bad_keys_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_course(text).policy("hw7_sums", {"negate": 3}, {})


def test_a_run_points_to_the_marking_page_and_lists_its_items(desk, capsys):
    given = desk.folder({"ada.ipynb": desk.EIGHT})
    desk.grade(given)
    assert f"bellmark mark {desk.out}" in capsys.readouterr().err
    Journal(desk.out).add("TA", ItemEdited("why", "half", "Half right", 1))
    Journal(desk.out).add("TA", Marked("ada", "why", items=("half",)))
    desk.grade(given)
    assert "bellmark mark" not in capsys.readouterr().err
    mark = json.loads(desk.text("students/ada/results.json"))["marks"]["why"]
    assert mark["items"] == [{"text": "Half right", "points": 1}]
