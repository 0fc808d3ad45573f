"""Rosters, gradebooks and marks, as spreadsheets save them."""

import json

import pytest

from autograder.common.errors import InputError
from autograder.course.sheets.gradebooks import read_gradebook
from autograder.course.sheets.rosters import read_roster

SAVED = {
    "plain": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "utf-16 with tabs": lambda text: text.replace(",", "\t").encode("utf-16"),
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "upper case": str.upper,
    "title and blank rows": lambda text: "Spring term,,\n\n" + text.replace("\n", "\n,,\n"),
    "zeros dropped": lambda text: text.replace("007", "7"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_every_way_of_saving_gives_the_same_grades(desk, save):
    sheets = {
        "roster": "Student ID,Name,Username\n007,Zoé Fern,zf\n008,Gus Gone,gg\n",
        "marks": "id,question,points,comment\n007,why,1.5,Good\n",
        "gradebook": "Username,HW7 Points Grade,End-of-Line Indicator\n#gg,,#\n#zf,,#\n",
    }
    paths = {name: desk.write(f"{name}.csv", save(text)) for name, text in sheets.items()}
    rows = desk.grade(desk.folder({"007.ipynb": desk.FIVE}), **paths)
    assert [(row["status"], row["total"]) for row in rows.values()] == [
        ("graded", "6.5"),
        ("missing", ""),
    ]
    assert desk.text("upload.csv").lower().splitlines()[1:] == ["#zf,6.5,#"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("ada,why,3,", "more than the maximum of 2"),
        ("ada,why,good,", "'good' is not a number"),
        ("ada,why,1,5", "write 1.5"),
        ("ada,why,1,5 good", "1,5 is ambiguous"),
        ("ada,why,1,5,Good", "more cells than the header"),
        ("ada,wy,1,", "'wy' is not a question"),
        ("ada,double,4,", "needs its reason"),
        ('ada,why,1,"Good\nada,total,1,x', "quotes do not pair up"),
        ("ada,why,1,\nada,why,2,", "differ on ada's why"),
    ],
)
def test_a_slip_in_the_marks_names_its_line(desk, capsys, row, message):
    marks = desk.write("marks.csv", f"id,question,points,comment\n{row}\n")
    assert desk.run(desk.folder({"ada.ipynb": desk.FIVE}), marks=marks) == 2
    error = capsys.readouterr().err
    assert "line 2" in error and message in error


def test_marks_come_on_top_and_their_file_is_never_rewritten(desk):
    folder = desk.folder({"ada.ipynb": desk.FIVE, "gus.ipynb": desk.EIGHT})
    book = desk.write("b.csv", "Username,HW7 Points Grade,End-of-Line Indicator\nada,,#\ngus,,#\n")
    assert [row["total"] for row in desk.grade(folder).values()] == ["", ""]
    marks = desk.text("marks.csv").replace("ada,why,,", "ada,why,0,Say more")
    marks += "ada,negate,1.5,Nearly\nadda,why,2,\n"
    desk.write("out/marks.csv", marks)
    desk.folder({"eve.ipynb": desk.THREE})
    rows = desk.grade(folder, "--regrade", gradebook=book)
    assert (rows["ada"]["score"], rows["ada"]["total"], rows["gus"]["status"]) == (
        "5",
        "6.5",
        "pending",
    )
    assert [row["HW7 Points Grade"] for row in desk.table("upload.csv")] == ["6.5"]
    assert (desk.out / "marks.csv").read_bytes() == marks.encode()
    assert [row["id"] for row in desk.table("marks_2.csv")] == ["eve"]
    assert "no one student has the id adda" in desk.text("index.html")
    assert "Say more" in desk.text("students/ada/feedback.html")
    results = json.loads(desk.text("students/ada/results.json"))
    assert (results["score"], results["overrides"]["negate"]["comment"]) == (5, "Nearly")

    desk.folder({"ada.ipynb": desk.notebook(why="A new answer.")})
    rows = desk.grade(folder, "--allow-pending", gradebook=book)
    assert "is not the one that marks.csv, line 2" in rows["ada"]["note"]
    assert desk.table("upload.csv")[1]["HW7 Points Grade"] == "8"

    desk.write("out/marks_2.csv", desk.text("marks_2.csv").replace("eve,why,,", "eve,why,1,"))
    assert desk.grade(folder)["eve"]["total"] == "4"


def test_a_members_comment_joins_the_groups_mark(desk):
    roster = desk.write("r.csv", "id,group\nada,team 1-1\ngus,team 1-1\neve,team 11\n")
    marks = desk.write("m.csv", "id,question,points,comment\nteam 1-1,why,2,All\nada,why,,Yours\n")
    folder = desk.folder({"team 1-1.ipynb": desk.EIGHT, "team 11.ipynb": desk.THREE})
    rows = desk.grade(folder, roster=roster, marks=marks)
    assert {id: row["score"] for id, row in rows.items()} == {"ada": "8", "gus": "8", "eve": "3"}
    assert rows["ada"]["total"] == "10" and "All Yours" in desk.text("students/ada/feedback.html")


def test_an_unquoted_comma_in_a_comment_is_refused(desk, capsys):
    folder = desk.folder({"ada.ipynb": desk.FIVE})
    desk.grade(folder)
    desk.write("out/marks.csv", desk.text("marks.csv") + "ada,negate,3,Right, but misspelt\n")
    assert desk.run(folder) == 2
    assert "Put quotes around it" in capsys.readouterr().err


def test_a_total_row_and_a_code_fence_are_no_students(tmp_path):
    (path := tmp_path / "roster.csv").write_text("```csv\nid,name\nada,Ada\nTotal,1\n```\n")
    assert [person.id for person in read_roster(path)] == ["ada"]


def test_another_homeworks_empty_column_is_not_filled(tmp_path):
    (path := tmp_path / "book.csv").write_text("Student,ID,Section,HW1 (1)\nAda,1,A,\n")
    with pytest.raises(InputError, match="--column"):
        read_gradebook(path, "hw2_control")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name\nZoé\n".encode("cp1252"), "line 2: this is not UTF-8"),
        (b"PK\x03\x04", "is not an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "is an old .xls workbook"),
        (b"id,name,,\n1,Quill, Ada,\n", "line 2: it has more cells"),
        (b"id,name,group\n1,Quill, Ada,\n2,Zoe,\n", "line 2: it has more cells"),
        (b"id,name\n#N/A,Ada\n", "a formula gave #N/A"),
        (b"id,submitted\nada,2026-01-02 14:05\nada,2026-01-05 14:05\n", "another time"),
        (b"a,b\n1,2\n", "no header row"),
        (b"SID\n1.23457E+11\n", "has rounded an id"),
    ],
)
def test_a_bad_roster_names_the_cause(tmp_path, content, message):
    (tmp_path / "roster.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize("titles", ["HW1 (1)", "HW2 a (1),HW2 b (2)", "HW20 (1),HW2.1 (2)"])
def test_another_assignments_grades_are_not_overwritten_on_a_guess(tmp_path, titles):
    (path := tmp_path / "book.csv").write_text(f"Student,ID,Section,{titles}\nAda,1,A,9\n")
    with pytest.raises(InputError, match="--column"):
        read_gradebook(path, "hw2_control")
    assert read_gradebook(path, "hw2_control", titles.split(",")[0]).column.at == 3


@pytest.mark.parametrize("maximum", ["1,000.00", "1.000,00", "1 000,00", "1,000", "(read only)"])
def test_a_maximum_is_understood_or_refused(tmp_path, maximum):
    (path := tmp_path / "book.csv").write_text(
        f'Student,ID,Section,HW2 (1)\nPoints Possible,,,"{maximum}"\n'
    )
    gradebook = read_gradebook(path, "hw2")
    if maximum.endswith(("0.00", "0,00")):
        assert gradebook.maximum == 1000
    else:
        with pytest.raises(InputError, match="plain number"):
            gradebook.filled({}, 10)
