"""Each platform's download goes in, and its gradebook comes out."""

import zipfile

import pytest

from autograder.course.downloads import files
from autograder.course.downloads.times import parse_time

MAC = {"__MACOSX/._hw.ipynb": b"\0\5", ".DS_Store": b"\0"}
NO_WRITING = "[homework.hw7.points]\nwhy = 0\n"


@pytest.fixture(params=["zip", "folder", "wrapped"])
def pack(request, desk):
    def wrapped(contents):
        return desk.zip(MAC | {f"HW7/{name}": content for name, content in contents.items()})

    plain = {"zip": desk.zip, "folder": desk.folder}.get(request.param)
    return (lambda contents: plain(contents | MAC)) if plain else wrapped


def fill(desk, download, gradebook, course=NO_WRITING, **options):
    paths = {"gradebook": desk.write("book.csv", gradebook), "course": desk.write("c.toml", course)}
    return desk.grade(download, **paths, **options)


def column(desk, title, name="upload.csv", **dialect):
    return [row[title] for row in desk.table(name, **dialect)]


def test_canvas(desk, pack):
    download = pack(
        {
            "quillada_4821_990100_hw7.ipynb": desk.THREE,
            "quillada_LATE_4821_990112_hw7-1.ipynb": desk.EIGHT,
            "quillada_4822_990101_hw7.ipynb": desk.FIVE,
            "quillada_4822_990102_plots.pdf": "%PDF",
            "雨林_77_990103_作业.ipynb": desk.THREE,
            "fernzoé_78_text.html": "<p>See my email</p>",
            "excusedeve_80_990104_hw7.ipynb": desk.EIGHT,
            "notes.txt": "To do",
        }
    )
    book = (
        "Student,ID,SIS User ID,SIS Login ID,Section,HW6 (1),Homework 7 (2)\r\n"
        "    Points Possible,,,,,10.00,16.00\r\n"
        '"Quill, Ada",4821,0077,aq1,A,9.50,\r\n"Quill, Ada",4822,4821,aq2,A,EX,\r\n'
        '"雨, 林",77,003,yl,A,,\r\n"Fern, Zoé",78,004,zf,A,,\r\n"Gone, Gus",79,005,gg,A,1,4\r\n'
        '"Excused, Eve",80,006,ee,A,,EX\r\n'
    )
    rows = fill(desk, download, book)
    assert column(desk, "Homework 7 (2)") == ["16.00", "16", "10", "6"]
    assert column(desk, "SIS User ID") == ["", "0077", "4821", "003"]
    assert "HW6 (1)" not in desk.table("upload.csv")[0]
    assert "Attempt 2 of 2" in rows["quillada_4821"]["note"]
    assert "marks it late" in rows["quillada_4821"]["note"]
    assert (rows["fernzoé_78"]["status"], rows["gg"]["status"]) == ("pending", "missing")
    assert "notes.txt" in desk.text("index.html")


def test_moodle(desk, pack):
    download = pack(
        {
            "Zoé Fern_55012_assignsubmission_file/hw7.ipynb": desk.EIGHT,
            "Zoé Fern_55012_assignsubmission_onlinetext/onlinetext.html": "<p>Hello</p>",
            "Zoé Fern_55013_assignsubmission_file_/work/hw7.ipynb": desk.FIVE,
            "Иван Пример_55014_assignsubmission_file_hw7.ipynb": desk.THREE,
        }
    )
    book = (
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),"
        "Last modified (grade)\n"
        'Participant 55013,Zoé Fern,Submitted,,8.00,"Monday, 2 March 2026, 12:05 AM",-\n'
        'Participant 55012,Zoé Fern,Submitted,,8.00,"Sunday, 1 March 2026, 2:05 PM",-\n'
        'Participant 55014,Иван Пример,Submitted,,8.00,"Sunday, 1 March 2026, 2:05 PM",-\n'
    )
    late = (
        'timezone = "Europe/Paris"\nlate.percent_per_day = 10\n[homework.hw7]\ndue = 2026-03-01\n'
    )
    fill(desk, download, book, late + NO_WRITING)
    assert column(desk, "Grade") == ["4.5", "8", "3"]
    with zipfile.ZipFile(desk.out / "feedback.zip") as archive:
        assert "Zoé Fern_55012_assignsubmission_file_/feedback.html" in archive.namelist()


def test_a_moodle_team_in_german_is_not_the_participant_with_its_number(desk):
    download = desk.zip({"Team 1_12_assignsubmission_file/a.ipynb": desk.FIVE})
    book = (
        "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Zuletzt geändert (Abgabe);"
        "Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in10;Ada Quill;x;Team 1;;100,00;-;-\n"
        "Teilnehmer/in11;Zoé Fern;x;Team 1;;100,00;-;-\n"
        "Teilnehmer/in12;Gus Gone;x;Team 2;;100,00;-;-\n"
    )
    fill(desk, download, book)
    assert column(desk, "Bewertung") == ["62.5", "62.5"]


def test_blackboard(desk, pack):
    download = pack(
        {
            "HW_7_a_quill_attempt_2026-03-01-14-05-09_hw7.ipynb": desk.THREE,
            "HW_7_a_quill_attempt_2026-03-01-15-00-00_hw7.ipynb": desk.EIGHT,
            "HW_7_a_quill_attempt_2026-03-01-15-00-00.txt": "Name: Ada Quill (a_quill)\r\n",
            "HW_7_quill_attempt_2026-03-01-14-05-09_hw7.ipynb": desk.FIVE,
            "HW_7_007_attempt_2026-03-01-14-05-09_mémo.ipynb": desk.THREE,
        }
    )
    title = "HW7 [Total Pts: 8 Score] |123456"
    lines = [("Last Name", "Username", title), ("Quill", "quill", "Needs Grading")]
    lines += [("Quill", "a_quill", ""), ("雨", "007", "")]
    book = "".join('"' + '"\t"'.join(line) + '"\r\n' for line in lines).encode("utf-16")
    rows = fill(desk, download, book)
    assert column(desk, title, "upload.xls", encoding="utf-16", delimiter="\t") == ["5", "8", "3"]
    assert rows["a_quill"]["submitted"] == "2026-03-01 15:00:00"


def test_brightspace_leaves_equal_names_until_a_roster_tells_them_apart(desk, pack):
    download = pack(
        {
            "401-88 - Zoé Fern - Mar 1, 2026 1105 AM/hw7.ipynb": desk.THREE,
            "401-88 - Zoé Fern - Mar 1, 2026 205 PM/hw7.ipynb": desk.EIGHT,
            "402-88 - Ada Quill - Mar 1, 2026 205 PM - hw7 - v2.ipynb": desk.FIVE,
            "403-88 - Ada Quill - Mar 1, 2026 205 PM/hw7.ipynb": desk.THREE,
            "404-88 - 林 雨 - Mar 1, 2026 205 PM/hw7.ipynb": desk.FIVE,
            "index.html": "<html>",
        }
    )
    title = "HW7 Points Grade <Numeric MaxPoints:8>"
    book = f"OrgDefinedId,Last Name,First Name,{title},End-of-Line Indicator\n"
    book += "#001,Fern,Zoé,,#\n#002,Quill,Ada,,#\n#003,Quill,Ada,,#\n#004,雨,林,,#\n"
    rows = fill(desk, download, book)
    assert column(desk, title) == ["8", "5"]
    assert column(desk, "OrgDefinedId") == ["#001", "#004"]
    assert "fits lines 3 and 4" in rows["Ada Quill_402"]["note"]
    roster = "OrgDefinedId,Submission\n003,Ada Quill_402\n002,Ada Quill_403\n"
    fill(desk, download, book, roster=desk.write("roster.csv", roster))
    assert column(desk, title) == ["8", "3", "5", "5"]
    assert column(desk, "OrgDefinedId") == ["#001", "#002", "#003", "#004"]


def test_gradescope_credits_every_member(desk, pack):
    metadata = """---
submission_1:
  :submitters:
  - :name: Zoé Fern
    :sid: '007'
  - :name: 林雨
    :email: yl@example.edu
  :created_at: 2026-03-01 22:05:09.123456000 Z
  :results:
    output: text
...
  :history:
  - :created_at: 2026-03-09 22:05:09.000000000 Z
submission_2:
  :submitters:
  - :name: Zoé Fern
    :sid: 7
submission_3:
  :submitters:
  - :name: Gus Gone
    :sid: '9'
"""
    contents = {"submission_1/a.ipynb": desk.EIGHT, "submission_2/a.ipynb": desk.FIVE}
    download = pack(contents | {"submission_metadata.yml": metadata})
    marks = desk.write("marks.csv", "id,question,points\n007+yl@example.edu,why,1\n")
    rows = desk.grade(download, marks=marks)
    totals = {id: (row["score"], row["total"]) for id, row in rows.items()}
    assert totals == {
        "007": ("8", "9"),
        "yl@example.edu": ("8", "9"),
        "7": ("5", ""),
        "9": ("0", ""),
    }
    assert rows["007"]["submitted"] == "2026-03-01 22:05:09+00:00"
    assert "林雨" not in desk.text("students/007/feedback.html")


def test_nbgrader_takes_only_this_assignment(desk, pack):
    download = pack(
        {
            "submitted/007/hw7_sums/hw7_sums.ipynb": desk.FIVE,
            "submitted/007/hw7_sums/timestamp.txt": "2026-03-01 22:05:09.1 America/Los_Angeles",
            "submitted/007/hw6/hw6.ipynb": desk.EIGHT,
            "submitted/zoé/hw7_sums/hw7_sums.ipynb": desk.THREE,
            "submitted/gus/hw6/hw6.ipynb": desk.EIGHT,
        }
    )
    rows = desk.grade(download)
    assert {id: row["score"] for id, row in rows.items()} == {"007": "5", "zoé": "3"}
    assert rows["007"]["submitted"] == "2026-03-01 22:05:09-08:00"
    assert "gus/" in desk.text("index.html")


def test_otter_exports_alone_in_a_folder_and_in_a_download(desk):
    export = desk.zip({"hw7/hw7.ipynb": desk.FIVE, "__zip_filename__": "x"}, "ada.zip")
    assert desk.scores(export) == {"ada": "5"}
    names = ["hw7_2026_10_11T14_05_09_123456", "hw7_2026_10_11T14_06_00_654321"]
    folder = desk.folder({f"{name}.zip": export.read_bytes() for name in names})
    assert desk.scores(folder) == dict.fromkeys(names, "5")
    canvas = desk.zip({f"quillada_1_990100_{names[0]}.zip": export.read_bytes()})
    assert desk.scores(canvas) == {"quillada_1": "5"}


@pytest.mark.parametrize(
    "names",
    [
        ("ada_2026_101_x.ipynb", "gus_2026_102_x.ipynb"),
        ("cs_229_2026_ada.ipynb", "cs_229_2026_gus.ipynb"),
        ("hw_20260301_120000_ada.ipynb", "hw_20260301_130000_gus.ipynb"),
        ("Ada.ipynb", "ada.ipynb"),
        ("a/section/ada.ipynb", "a/section/gus.ipynb"),
    ],
)
def test_look_alike_names_never_join_two_students(desk, names):
    folder = desk.folder(dict(zip(names, (desk.EIGHT, desk.FIVE), strict=True)))
    assert sorted(desk.scores(folder).values()) == ["5", "8"]


def test_an_earlier_attempt_stands_in_for_a_damaged_or_a_refused_one(desk):
    name = "HW7_{}_attempt_2026-03-0{}-12-00-00_hw7.ipynb".format
    contents = {name("ada", 1): desk.FIVE, name("ada", 2): desk.EIGHT[:50]}
    contents |= {name("gus", 1): desk.THREE, name("gus", 9): desk.EIGHT}
    course = "late.max_days = 2\n[homework.hw7]\ndue = 2026-03-02 00:00:00Z"
    rows = desk.grade(desk.zip(contents), course=desk.write("c.toml", course))
    assert (rows["ada"]["score"], rows["gus"]["score"]) == ("5", "3")
    assert "no readable answers" in rows["ada"]["note"]
    assert "after the last day" in rows["gus"]["note"]


@pytest.mark.parametrize(("negate", "score", "is_held"), [("0 - x", "8", False), ("x", "5", True)])
def test_another_answer_holds_the_score_only_where_points_are_lost(desk, negate, score, is_held):
    folder = "Ada Quill_1_assignsubmission_file"
    contents = {
        f"{folder}/draft.ipynb": desk.notebook(double=None),
        f"{folder}/z.ipynb": desk.notebook(negate=negate),
    }
    course = desk.write("c.toml", NO_WRITING)
    row = desk.grade(desk.zip(contents), course=course)["Ada Quill_1"]
    assert (row["score"], row["status"] == "pending") == (score, is_held)
    assert ("draft.ipynb" in row["note"]) == is_held
    assert "draft.ipynb" in desk.text("index.html")


def test_a_tutorial_group_earns_the_missing_nothing(desk):
    roster = desk.write("r.csv", "Username,Name,Group\nada,Ada Quill,A\ngus,Gus Gone,A\n")
    rows = desk.grade(desk.folder({"ada.ipynb": desk.EIGHT, "eve.py": "x = 1"}), roster=roster)
    assert (rows["gus"]["status"], rows["gus"]["score"]) == ("missing", "")
    assert "not in the roster" in rows["eve"]["note"]


def test_links_are_not_followed(desk):
    folder = desk.folder({"ada.ipynb": desk.EIGHT, "sub/ada.ipynb": desk.EIGHT})
    (folder / "gus.ipynb").symlink_to("ada.ipynb")
    (folder / "eve").symlink_to("sub")
    assert desk.scores(folder) == {"ada": "8", "eve": "0", "gus": "0", "sub": "8"}
    assert "is a link" in desk.grade(folder / "gus.ipynb")["gus"]["note"]
    assert "def double" not in desk.text("students/gus/code.html")


def test_a_zip_writes_nothing_outside(desk):
    contents = {"../../up.ipynb": desk.FIVE, f"{desk.root}.ipynb": desk.FIVE, "..\\b.ipynb": "{"}
    assert len(desk.scores(desk.zip(contents))) == 3
    assert sorted(path.name for path in desk.root.iterdir()) == ["download.zip", "out"]
    assert not desk.root.with_suffix(".ipynb").exists()


def test_limits(desk, monkeypatch, capsys):
    plots = desk.EIGHT[:-1] + f', "plots": "{"A" * 50 * 2**20}"}}'
    folder = desk.folder({"plots.ipynb": plots, "huge.ipynb": "", "cut.zip": "PK"})
    with (folder / "huge.ipynb").open("wb") as sparse:
        sparse.truncate(2**33)
    rows = desk.grade(folder)
    assert rows["plots"]["score"] == "8"
    assert "the limit is 200" in rows["huge"]["note"] and "damaged" in rows["cut"]["note"]
    for limits, message in [((1, 50), "limit of 1 files"), ((9, 0), "limit of 0 GB")]:
        monkeypatch.setattr(files, "DOWNLOAD", files.Limits(*limits))
        assert desk.run(desk.zip({"a.py": "a", "b.py": "b"})) == 2
        assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mar 1, 2026 105 PM", "2026-03-01 13:05:00"),
        ("Mar 1, 2026 1205 AM", "2026-03-01 00:05:00"),
        ("1 March 2026 1405", "2026-03-01 14:05:00"),
        ("2026-03-01 14:05:09 -0800", "2026-03-01 14:05:09-08:00"),
        ("01/02/2026 14:05", "None"),
    ],
)
def test_times(text, expected):
    assert str(parse_time(text)) == expected


def test_a_student_is_not_the_group_with_their_number(desk):
    roster = desk.write("r.csv", "id,group\n1,2\n2,1\n3,Owls\n4,Owls\n")
    folder = desk.folder({"1.ipynb": desk.EIGHT, "owls.ipynb": desk.FIVE})
    assert desk.scores(folder, roster=roster) == {"1": "8", "2": "", "3": "5", "4": "5"}


def test_the_gradebook_links_a_roster_that_the_download_cannot(desk):
    roster = desk.write("r.csv", "Name,SID\nRain Lin,003\n")
    book = 'Student,ID,SIS User ID,Section,HW7 (2)\n"雨, 林",77,003,A,\n'
    rows = fill(desk, desk.zip({"雨林_77_990103_a.ipynb": desk.FIVE}), book, roster=roster)
    assert (list(rows), column(desk, "HW7 (2)")) == (["雨林_77"], ["5"])


def test_one_odd_name_does_not_change_the_platform(desk):
    contents = {"ada_1_901_Ada_5_assignsubmission_file_a.ipynb": desk.FIVE}
    contents["gus_2_902_a.ipynb"] = desk.THREE
    assert desk.scores(desk.zip(contents)) == {"ada_1": "5", "gus_2": "3"}


def test_broken_unicode_stops_nothing(desk):
    raising = "def negate(x):\n    raise ValueError(chr(0xD800) + chr(0))\n"
    contents = {"caf\udce9.ipynb": desk.notebook(negate=None, why="\ud800", extra=raising)}
    assert desk.scores(desk.folder(contents)) == {"caf?": "5"}


def test_an_id_does_not_depend_on_the_order_of_the_paths(desk):
    mon = desk.folder({"alex.ipynb": desk.EIGHT}, "mon")
    tue = desk.folder({"alex.ipynb": desk.FIVE}, "tue")
    assert desk.scores(mon, tue) == desk.scores(tue, mon) == {"alex (mon)": "8", "alex (tue)": "5"}


def test_equal_notebooks_under_two_names_are_reported(desk):
    contents = {"mon/ada.ipynb": desk.EIGHT, "mon/bob.ipynb": desk.EIGHT, "eve.ipynb": desk.FIVE}
    assert "ada and bob" in desk.grade(desk.folder(contents))["mon"]["note"]
