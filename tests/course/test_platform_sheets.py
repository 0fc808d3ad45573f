"""Workbooks, the rows and times of platforms' gradebooks, and what an upload holds."""

import re
import zipfile
from datetime import datetime

import openpyxl
import pytest

from autograder.common.errors import InputError
from autograder.course.sheets.gradebooks import read_gradebook
from autograder.course.sheets.rosters import read_roster


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbooks_give_the_same_grades(desk):
    sheets = {
        "roster": [["Spring"], [], ["Student ID", "Name", "Username"], ["007", "Zoé Fern", "zf"]],
        "marks": [["id", "question", "points", "comment"], [7, "why", 1.5, "Good, 2 of 3"]],
        "gradebook": [["Username", "HW7 Points Grade", "End-of-Line Indicator"], ["zf", None, "#"]],
    }
    paths = {
        name: workbook(desk.root / f"{name}.xlsx", notes=[["Read me"]], data=rows)
        for name, rows in sheets.items()
    }
    assert desk.grade(desk.folder({"007.ipynb": desk.FIVE}), **paths)["007"]["total"] == "6.5"
    assert desk.text("upload.csv").splitlines()[1:] == ["zf,6.5,#"]


def test_a_workbooks_cells_are_read_as_they_are_shown(tmp_path):
    when = datetime(2026, 3, 1, 14, 5)
    rows = [["id", "submitted"], [7, when], [123456789012.0, when.date()]]
    book = openpyxl.load_workbook(path := workbook(tmp_path / "r.xlsx", a=rows, old=rows))
    book["a"]["A2"].number_format = "000"
    book.save(path)
    with pytest.raises(InputError, match="'a' and 'old' could each be meant"):
        read_roster(path)
    book["old"].sheet_state = "hidden"
    book.save(path)
    assert [(p.id, p.when, p.time_unread) for p in read_roster(path)] == [
        ("007", when, ""),
        ("123456789012", None, "2026-03-01"),
    ]


def test_a_formula_counts_by_its_saved_value(tmp_path):
    path = workbook(tmp_path / "r.xlsx", a=[["id"], ["=40+2"]])
    with pytest.raises(InputError, match="line 2: a formula has no saved value"):
        read_roster(path)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>42</v>", old.read(name)))
    assert [person.id for person in read_roster(tmp_path / "saved.xlsx")] == ["42"]


@pytest.mark.parametrize(
    ("row", "is_student"),
    [
        ("Points Possible,,,10", False),
        (",,Points Possible,10", False),
        ("Student,Test,f00d,", False),
        ("Total,,1,", False),
        (",,Class average,7.5", False),
        ("Total: 1 students,,,", False),
        ("Median,,,7.5", False),
        ("Total,Tom,tt,", True),
        ("Mean,,1002,7.5", True),
        ("Sum,Wai,,7.5", True),
        (",Tom,total,", True),
        ("Test,Tess,tt,", True),
    ],
)
def test_only_students_are_listed(tmp_path, row, is_student):
    (path := tmp_path / "r.csv").write_text(f"Surname,First name,id,HW1\nQuill,Ada,aq,9\n{row}\n")
    assert len(read_roster(path)) == 1 + is_student


ENGLISH = "Identifier,Status,Due date,Grade,Last modified (submission),Last modified (grade)"
FOREIGN = "Tunniste,Tila,Palautettava,Arvosana,Muokattu (palautus),Muokattu (arvosana)"
FIRST, FOURTH = '"Sunday, 1 March 2026, 2:05 PM"', '"Wednesday, 4 March 2026, 11:59 PM"'
DUE, UNKNOWN = datetime(2026, 3, 4, 23, 59), "4. maaliskuuta 2026 23:59"


@pytest.mark.parametrize(
    ("header", "cells", "due", "unread"),
    [
        (ENGLISH, f"Submitted,{FOURTH},,{FIRST}", DUE, ""),
        (ENGLISH, f'"Submitted - Extension granted until: {FOURTH[1:]},{FIRST},,{FIRST}', DUE, ""),
        (ENGLISH, "No submission,-,,-", None, ""),
        (ENGLISH, f"Submitted,{UNKNOWN},,{FIRST}", None, UNKNOWN),
        (FOREIGN, f"x,,,{UNKNOWN}", None, UNKNOWN),
        (FOREIGN, f"x,{UNKNOWN},,{FIRST}", None, UNKNOWN),
        (FOREIGN.replace("Palautettava", "Fälligkeitsdatum"), f"x,{FOURTH},,{FIRST}", DUE, ""),
    ],
)
def test_moodles_times_are_read_or_named(tmp_path, header, cells, due, unread):
    (path := tmp_path / "w.csv").write_text(f"{header}\nParticipant 5,{cells},-\n", "utf-8")
    (person,) = read_roster(path)
    assert (person.due, person.time_unread) == (due, unread)


@pytest.mark.parametrize(
    ("download", "upload"),
    [
        (
            "LastName,FirstName,ID,SIS Login ID,Section,Notes,HW1 (1),HW2 (2),Final Score\n"
            "  Points Possible,,,,,,5,20,(read only)\n"
            "Quill,Ada,1,aq,A,x,4,,9\nFern,Zoe,2,zf,A,,,3,",
            "LastName,FirstName,ID,SIS Login ID,Section,HW2 (2)\n"
            "Points Possible,,,,,20\nQuill,Ada,1,aq,A,16",
        ),
        (
            "Username,HW1 |1,HW2 |2,Feedback to Learner\nzf,1,3,Old\naq,4,,Old",
            '"Username","HW2 |2"\n"aq","8"',
        ),
        (
            "Username,HW1 Points Grade,HW2 Points Grade,End-of-Line Indicator\nzf,1,3,#\naq,4,,#",
            "Username,HW2 Points Grade,End-of-Line Indicator\naq,8,#",
        ),
        (
            "Identifier,Grade,Maximum grade,Last modified (submission),Last modified (grade),"
            "Feedback comments\nParticipant 2,3,10,-,-,Old\nParticipant 1,,10,-,-,Old",
            "Identifier,Grade,Maximum grade,Last modified (submission),Last modified (grade)\n"
            "Participant 1,8,10,-,-",
        ),
    ],
    ids=["Canvas", "Blackboard", "Brightspace", "Moodle"],
)
def test_an_upload_holds_no_grade_but_those_filled_in(tmp_path, download, upload):
    (path := tmp_path / "book.csv").write_text(download)
    assert read_gradebook(path, "hw2").filled({3: 8}, 10).decode().splitlines() == upload.split(
        "\n"
    )
