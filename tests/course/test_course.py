import re
from datetime import datetime, timezone
from pathlib import Path

import pytest

from autograder.common.errors import InputError
from autograder.course.rules.file import parse_course
from autograder.loading.load import load_homework

TERMS = """
timezone = "America/New_York"
late = { percent_per_day = 10, grace_minutes = 5, max_days = 3 }
extensions = { Ada = 1 }
[homework.hw7]
due = 2026-10-31 23:59:00
extensions = { "gus@example.edu" = 2026-11-03 }
"""


def policy(text):
    return parse_course(text).policy("hw7_sums", {"double": 5, "negate": 3}, {"why": 2})


@pytest.mark.parametrize(
    ("when", "name", "days", "penalty"),
    [
        (datetime(2026, 11, 1, 0, 4), "eve", 0, 0),
        (datetime(2026, 11, 1, 4, 5, tzinfo=timezone.utc), "eve", 1, 0.8),
        (datetime(2026, 11, 1, 23, 50), "eve", 1, 0.8),  # the clocks went back: 25 hours
        (datetime(2026, 11, 1, 23, 50), "ADA", 0, 0),
        (datetime(2026, 11, 3, 23, 50), "gus@example.edu", 0, 0),
        (datetime(2026, 11, 4, 12, 0), "eve", 4, 8),
        (None, "eve", 0, 0),
    ],
)
def test_lateness(when, name, days, penalty):
    late = policy(TERMS).lateness(when, [[name]])
    assert (late.days, late.penalty(8, 10)) == (days, penalty)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("sede = 'x'", "sede"),
        ("[late]\npercent_per_dya = 1", "late.percent_per_dya"),
        ("[late]\npercent_per_day = 110", "late.percent_per_day"),
        ("[homework.hw7]\ndue = 2026-03-01", "homework.hw7.due has no time zone"),
        ("[homework.hw7]\ndue = '03/01/2026'", "homework.hw7.due"),
        ("[homework.hw7.points]\nduble = 1", "homework.hw7.points.duble"),
        ("[homework.hw77]", "homework.hw77"),
        ("timezone = 'Paris'", "timezone"),
        ("hints = 'some'", "hints"),
        ("[extensions]\nada.quill = 1", "extensions.ada"),
    ],
)
def test_a_typo_names_its_key(text, key):
    with pytest.raises(InputError, match=re.escape(key)):
        policy(text)


def test_the_documented_file_is_valid():
    page = (Path(__file__).parents[2] / "docs/course-file.md").read_text(encoding="utf-8")
    course = parse_course(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    homework = load_homework("hw2")
    points = ({q.id: q.points for q in each} for each in (homework.questions, homework.written))
    assert course.policy(homework.name, *points).max_total == 50


def test_points_hints_and_a_later_extension_need_no_regrade(desk):
    name = "HW7_{}_attempt_2026-11-01-12-00-00_hw7.ipynb".format
    download = desk.zip({name("eve"): desk.EIGHT, name("zoe"): desk.THREE})
    marks = desk.write("marks.csv", "id,question,points\neve,why,2\n")
    assert (
        desk.grade(download, course=desk.write("c.toml", TERMS), marks=marks)["eve"]["total"] == "9"
    )
    assert "Twice is not squared" in desk.text("students/zoe/feedback.html")

    course = desk.write("c.toml", TERMS.replace("Ada", "eve"))
    assert desk.grade(download, course=course, marks=marks)["eve"]["total"] == "10"
    assert desk.table("changes.csv")[-1]["why"] == "The lateness changed."

    course = desk.write("c.toml", TERMS + "points = 7\nhints = 'score'")
    eve = desk.grade(download, "--forget", course=course)["eve"]
    assert (eve["score"], eve["max_score"], eve["max_total"]) == ("5.6", "5.6", "7")
    assert "Twice" not in desk.text("students/zoe/feedback.html")
    assert desk.starts == 1


def late_download(desk, *logins):
    name = "HW7_{}_attempt_2026-11-02-12-00-00_hw7.ipynb".format
    return desk.zip({name(login): desk.EIGHT for login in logins})


def test_leaving_out_the_course_file_or_the_marks_changes_no_total(desk, capsys):
    download, course = late_download(desk, "eve"), desk.write("c.toml", TERMS)
    marks = desk.write("m.csv", "id,question,points\neve,why,2\n")
    assert desk.grade(download, course=course, marks=marks)["eve"]["total"] == "8"
    assert desk.grade(download)["eve"]["total"] == "8"
    course.unlink()
    assert desk.run(download) == 2
    assert "--forget" in capsys.readouterr().err
    assert desk.grade(download, "--forget", marks=marks)["eve"]["total"] == "10"


def test_a_mark_keeps_its_share_when_the_points_change(desk):
    folder = desk.folder({"ada.ipynb": desk.EIGHT})
    desk.grade(folder)
    desk.write("out/marks.csv", desk.text("marks.csv").replace("ada,why,,", "ada,why,2,"))
    course = desk.write("c.toml", "[homework.hw7]\npoints = 50")
    assert desk.grade(folder, course=course)["ada"]["total"] == "50"


def test_excused_lateness_brings_back_the_later_attempt(desk):
    name = "HW7_eve_attempt_2026-{}-12-00-00_hw7.ipynb".format
    download = desk.zip({name("10-30"): desk.THREE, name("11-20"): desk.EIGHT})
    assert desk.scores(download, course=desk.write("c.toml", TERMS)) == {"eve": "3"}
    marks = desk.write("m.csv", "id,question,points,comment\neve,days_late,0,Excused\n")
    assert desk.scores(download, marks=marks) == {"eve": "8"}


def test_a_homeworks_extension_replaces_the_courses_under_any_name():
    terms = policy(TERMS.replace("Ada = 1", "gus = 9"))
    assert terms.lateness(datetime(2026, 11, 4, 12), [["gus", "gus@example.edu"]]).days == 1
    assert terms.lateness(datetime(2026, 11, 4, 12), [["gus"], ["gus@example.edu"]]).days == 0


def test_an_extension_under_a_shared_name_is_refused(desk, capsys):
    roster = desk.write("r.csv", "username,name\nal,Ada\nam,Ada\n")
    course = desk.write("c.toml", TERMS)
    assert desk.run(late_download(desk, "al", "am"), course=course, roster=roster) == 2
    assert "fits al and am" in capsys.readouterr().err


def test_the_deadline_that_gradescope_used_counts_in_its_export(desk):
    metadata = """submission_1:
  :submitters:
  - :sid: '7'
  :created_at: 2026-11-03 12:00:00.000000000 Z
  :results:
    extra_data:
      bellmark_due: '2026-11-03T00:00:00+00:00'
"""
    export = desk.zip({"submission_1/a.ipynb": desk.EIGHT, "submission_metadata.yml": metadata})
    assert desk.grade(export, course=desk.write("c.toml", TERMS))["7"]["days_late"] == "1"
