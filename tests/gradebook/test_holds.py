"""A total that may be wrong stays pending, and out of the upload, until a mark clears it."""

import json

import pytest
from msgspec.structs import replace

from autograder.common.results import Hold
from autograder.engine.hidden_tests import HiddenTests

GRADEBOOK = "Student,ID,Section,HW7 (7)\nPoints Possible,,,10\nAda Quill,41,A,\n"
CANVAS = "quillada_41_900_hw7.ipynb"
LATE = "timezone = 'UTC'\nlate.percent_per_day = 10\n[homework.hw7]\ndue = 2026-03-01\n"
WORKSHEET = (
    "Identifier,Full name,Status,Due date,Grade,Maximum grade,"
    "Last modified (submission),Last modified (grade)\n"
    'Participant 5,Ada Quill,Submitted for grading,"{}",,10,"{}",-\n'
)
MOODLE = "Ada Quill_5_assignsubmission_file/hw7.ipynb"


@pytest.fixture
def doubt(monkeypatch):
    """The holds that the engine adds to every result."""
    holds, grade = [], HiddenTests.grade
    monkeypatch.setattr(
        HiddenTests, "grade", lambda *given: replace(grade(*given), holds=list(holds))
    )
    return holds


def mark(desk, *rows, id="quillada_41"):
    lines = [f"{id},{row}\n" for row in ("why,2,", *rows)]
    desk.write("out/marks.csv", "".join(["id,question,points,comment\n", *lines]))


def only(desk, *given, **options):
    [row] = desk.grade(*given, **options).values()
    return row


def test_a_hold_is_said_everywhere_and_never_uploaded(desk, doubt, capsys):
    doubt.append(Hold("A magic was ignored.", ("negate",)))
    mark(desk)
    gradebook = desk.write("g.csv", GRADEBOOK)
    row = only(desk, desk.zip({CANVAS: desk.FIVE}), "--allow-pending", gradebook=gradebook)
    assert (row["status"], row["score"], row["total"]) == ("pending", "5", "")
    assert "A magic was ignored." in row["note"] and "quillada_41,negate,POINTS" in row["note"]
    assert not any(line["HW7 (7)"] for line in desk.table("upload.csv") if line["ID"] == "41")
    assert "A magic was ignored." in desk.text("index.html").partition('id="attention"')[2]
    results = json.loads(desk.text("students/quillada_41/results.json"))
    assert (results["total"], results["holds"][0]["questions"]) == (None, ["negate"])
    page = desk.text("students/quillada_41/feedback.html")
    assert "This is not a zero" in page and "magic" not in page and "0 / 3" not in page
    said = capsys.readouterr().err
    assert "Held until a person" in said and "Waiting for written" not in said


@pytest.mark.parametrize(
    ("questions", "rows", "total"),
    [
        (("double",), [], "7"),  # it has full points
        (("double", "negate"), ["negate,1,Nearly"], "8"),
        (("negate",), ["negate,,A comment alone"], ""),
        (("negate",), ["double,5,Fine", "days_late,0,Fine"], ""),
        (("negate",), ["reviewed,,It is wrong in any kernel"], "7"),
        ((), ["negate,3,Fine"], ""),
        ((), ["negate,3,Fine", "double,4,Fine"], "9"),
        ((), ["total,9,By hand"], "9"),
    ],
)
def test_which_marks_clear_a_hold(desk, doubt, questions, rows, total):
    doubt.append(Hold("In doubt.", questions))
    mark(desk, *rows)
    row = only(desk, desk.zip({CANVAS: desk.FIVE}))
    assert (row["total"], row["status"]) == (total, "graded" if total else "pending")


@pytest.mark.parametrize("row", ["reviewed,,", "reviewed,0,Seen"])
def test_a_reviewed_row_has_a_comment_and_no_points(desk, capsys, row):
    mark(desk, row)
    assert desk.run(desk.zip({CANVAS: desk.FIVE})) == 2
    assert "line 3: a reviewed row needs a comment" in capsys.readouterr().err


@pytest.mark.parametrize("row", ["reviewed,,Seen", "negate,0,Seen", "total,7,Seen"])
@pytest.mark.parametrize("run_between", [True, False])
def test_a_mark_clears_no_hold_on_a_later_file(desk, doubt, row, run_between):
    doubt.append(Hold("In doubt.", ("negate",)))
    desk.grade(first := desk.zip({CANVAS: desk.FIVE}))
    mark(desk, row)
    if run_between:
        assert only(desk, first)["total"] == "7"
    later = desk.zip({CANVAS: desk.notebook(negate="abs(x)")})
    for _ in range(2):
        held = only(desk, later)
        assert held["total"] == "" and "line 3 was made for an earlier file" in held["note"]
    mark(desk, f"{row} again")
    assert only(desk, later)["total"] == "7"


def test_an_override_of_an_earlier_file_is_pointed_out(desk):
    mark(desk, "negate,1,Nearly")
    assert "earlier file" not in only(desk, desk.zip({CANVAS: desk.FIVE}))["note"]
    assert "earlier file" in only(desk, desk.zip({CANVAS: desk.EIGHT}))["note"]


def test_an_unreadable_file_is_held_and_an_empty_one_is_not(desk):
    rows = desk.grade(desk.folder({"cut.ipynb": "{", "empty.ipynb": ""}))
    assert [row["status"] for row in rows.values()] == ["pending", "unreadable"]
    assert "0 / " not in desk.text("students/cut/feedback.html")


@pytest.mark.parametrize(
    ("name", "course", "is_held"),
    [
        ("quillada_LATE_41_900_hw7.ipynb", LATE, True),
        ("quillada_LATE_41_900_hw7.ipynb", "late.max_days = 0", True),
        ("quillada_LATE_41_900_hw7.ipynb", "", False),
        (CANVAS, LATE, False),
        (MOODLE, LATE, True),
        (MOODLE, LATE.replace("= 10", "= 0"), False),
        ("12-34 - Ada Quill - 1 mars 2026 2310/hw7.ipynb", LATE, True),
        ("ada.ipynb", LATE, False),
    ],
)
def test_work_that_may_be_late_is_held_where_that_would_cost(desk, name, course, is_held):
    download = desk.zip({name: desk.EIGHT})
    row = only(desk, download, course=desk.write("c.toml", course))
    assert ("days_late,DAYS" in row["note"]) == is_held
    mark(desk, id=row["id"])
    assert only(desk, download)["total"] == ("" if is_held else "10")
    mark(desk, "days_late,0,Checked", id=row["id"])
    assert only(desk, download)["total"] == "10"


@pytest.mark.parametrize(
    ("due", "when", "total"),
    [
        ("Wednesday, 4 March 2026, 11:59 PM", "Wednesday, 4 March 2026, 2:05 PM", "10"),
        ("Tuesday, 3 March 2026, 11:59 PM", "Wednesday, 4 March 2026, 2:05 PM", "9"),
        ("", "keskiviikko, 4. maaliskuuta 2026, 14:05", ""),
    ],
)
def test_moodles_own_deadline_counts(desk, due, when, total):
    mark(desk, id="Ada Quill_5")
    course, sheet = desk.write("c.toml", LATE), desk.write("w.csv", WORKSHEET.format(due, when))
    download = desk.zip({MOODLE: desk.EIGHT})
    assert only(desk, download, course=course, gradebook=sheet)["total"] == total
    assert only(desk, download)["total"] == total


def test_an_old_worksheet_does_not_vouch_for_a_new_file(desk):
    def worksheet(day):
        return desk.write("w.csv", WORKSHEET.format("", f"{day} March 2026, 2:05 PM"))

    mark(desk, id="Ada Quill_5")
    options = {"course": desk.write("c.toml", LATE), "gradebook": worksheet("Sunday, 1")}
    assert only(desk, desk.zip({MOODLE: desk.FIVE}), **options)["total"] == "7"
    again = desk.zip({MOODLE: desk.EIGHT})
    row = only(desk, again)
    assert row["total"] == "" and "Download that sheet again" in row["note"]
    assert only(desk, again, gradebook=worksheet("Tuesday, 3"))["total"] == "8"
