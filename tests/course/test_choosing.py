"""Every file that a student hands in is used or named, and a doubt holds the score."""

import contextlib
import io
import json
import tarfile
import zipfile
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from autograder.common.errors import InputError
from autograder.course.downloads import archives, copies
from autograder.course.downloads.choosing import choose, choose_in
from autograder.course.downloads.files import Limits
from autograder.course.downloads.matching import Person, enrol
from autograder.course.downloads.reading import Intake
from autograder.course.downloads.times import parse_time
from autograder.loading.load import load_homework
from bellmark.reading.work import read_work

QUESTIONS, HEADINGS = ["double", "negate"], {"why": "Written: why"}
ALL = {"double", "negate", "why"}
DOUBLE, NEGATE = "def double(x):\n    return 2 * x\n", "def negate(x):\n    return -x\n"
WRONG = NEGATE.replace("-x", "x")
STUBS = [f"def {name}(x):\n    raise NotImplementedError\n" for name in QUESTIONS]


def notebook(*code, why="Because."):
    cells = [{"cell_type": "code", "source": source} for source in code]
    cells += [{"cell_type": "markdown", "source": text} for text in ("## Written: why", why)]
    return json.dumps({"nbformat": 4, "cells": cells})


SOLVED, BLANK = notebook(DOUBLE, NEGATE), notebook(*STUBS, why="*Write your answer here.*")
IMPORTING = notebook("from algos import double, negate")


def packed(contents, kind="zip"):
    data = io.BytesIO()
    contents = {k: v.encode() if isinstance(v, str) else v for k, v in contents.items()}
    if kind == "zip":
        with zipfile.ZipFile(data, "w") as archive:
            for name, content in contents.items():
                archive.writestr(name, content)
    else:
        with tarfile.open(fileobj=data, mode=f"w:{kind}") as archive:
            for name, content in contents.items():
                info = tarfile.TarInfo(name)
                info.size = len(content)
                archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def held(choice):
    return {question for hold in choice.holds for question in hold.questions}


@pytest.fixture
def read(tmp_path):
    """Each argument is a download's files. The latest intake is kept as `read.intake`."""

    def read(*downloads, zone=None):
        paths = [
            each if isinstance(each, Path) else write(tmp_path / f"in{number}", each)
            for number, each in enumerate(downloads)
        ]
        read.intake = Intake("hw7", QUESTIONS, zone=zone)
        return {each.id: each for each in read.intake.read(paths, (), stack)}

    with contextlib.ExitStack() as stack:
        yield read


def chosen(submission):
    return choose(submission.uploads, QUESTIONS, lambda when: True, HEADINGS)


@pytest.mark.parametrize(
    ("name", "content", "questions"),
    [
        ("hw7_copy.ipynb", SOLVED, set()),
        ("handout.ipynb", BLANK, set()),
        ("hw7.py", "\n\n# In[ ]:\n\n".join([*STUBS, ""]), set()),
        ("hw7.py", f"# In[1]:\n{DOUBLE}\n# In[2]:\n{NEGATE.replace('-x', '(-x)  # so')}", set()),
        ("hw7.md", f"```python\n{DOUBLE}```", set()),
        ("hw7.pdf", "%PDF", set()),
        ("curve.png", b"\x89PNG", set()),
        ("data.csv.gz", b"\x1f\x8b", set()),
        ("settings.json", '{"alpha": 1}', set()),
        ("plots.py", "import matplotlib", set()),
        (".ipynb_checkpoints/hw7-checkpoint.ipynb", notebook(DOUBLE, WRONG), set()),
        ("draft.ipynb", notebook(WRONG), {"negate"}),
        ("bellmark/draft.ipynb", notebook(WRONG), {"negate"}),
        (".old/draft.py", WRONG, {"negate"}),
        ("essay.ipynb", notebook(why="On second thoughts."), {"why"}),
        ("new.ipynb", SOLVED[:60], ALL),
        ("more.rar", "Rar!", ALL),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 24 else "",
)
@pytest.mark.parametrize("zipped", [False, True])
def test_another_file_is_named_and_holds_only_what_it_could_change(
    tmp_path, name, content, questions, zipped
):
    contents = {"hw7.ipynb": SOLVED, name: content}
    write(tmp_path, {"a.zip": packed(contents)} if zipped else contents)
    choice = choose_in(tmp_path, QUESTIONS, HEADINGS)
    assert choice.hand_in().data.decode() == SOLVED
    assert held(choice) == questions
    (named,) = choice.passed_over
    assert name.startswith(named.removeprefix("a.zip/"))


@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3", "hw4", "hw5"])
def test_a_real_handout_beside_a_script_holds_nothing(tmp_path, name):
    homework = load_homework(name)
    root = Path(__file__).parents[2] / "assignments" / homework.name
    blank = (root / f"{homework.name}.ipynb").read_bytes()
    script = f"def {homework.questions[0].id}():\n    return 1\n"
    headings = {question.id: question.heading for question in homework.written}
    write(tmp_path, {"blank.ipynb": blank, "mine.py": script})
    choice = choose_in(tmp_path, list(homework.by_id), headings)
    assert (choice.upload.file.name, choice.holds) == ("mine.py", ())


def test_a_different_helper_is_a_different_answer(tmp_path):
    code = "def double(x):\n    return times(x)\n", NEGATE
    write(tmp_path, {f"{n}.ipynb": notebook(f"def times(x): return {n} * x", *code) for n in "23"})
    assert held(choose_in(tmp_path, QUESTIONS, HEADINGS)) == {"double"}


@pytest.mark.parametrize("name", ["hw7.ipynb.txt", "hw7.json", "hw7", "bellmark/hw7.ipynb"])
def test_a_notebook_is_known_by_its_content(tmp_path, name):
    write(tmp_path, {name: SOLVED, "hw7.ipynb": BLANK, "helpers.py": "x = 1"})
    choice = choose_in(tmp_path, QUESTIONS, HEADINGS)
    assert (choice.upload.file.name, choice.holds) == (name, ())


def test_a_document_may_hold_the_written_answers_that_a_notebook_lacks(tmp_path):
    write(tmp_path, {"hw7.py": DOUBLE, "plots.pdf": "%PDF"})
    assert held(choose_in(tmp_path, QUESTIONS, HEADINGS)) == set()
    write(tmp_path, {"answers.docx": "PK"})
    assert held(choose_in(tmp_path, QUESTIONS, HEADINGS)) == {"why"}


def test_an_export_beside_a_blank_notebook_may_be_the_work(tmp_path):
    write(tmp_path, {"hw7.ipynb": BLANK, "hw7.pdf": "%PDF"})
    assert held(choose_in(tmp_path, QUESTIONS, HEADINGS)) == ALL


def test_work_beyond_the_limit_is_named_and_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(copies, "MAX_FILES", 2)
    choice = choose_in(write(tmp_path, {f"{n}.ipynb": SOLVED for n in "abc"}), QUESTIONS, HEADINGS)
    assert (choice.passed_over, held(choice)) == (("b.ipynb", "c.ipynb"), ALL)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("ada_1_901_{}", "ada_1_902_{}"),
        ("ada_1_901_{}", "ada_LATE_1_902_{}"),
        ("HW_ada_attempt_2026-03-01-12-00-00_{}", "HW_ada_attempt_2026-03-02-12-00-00_{}"),
        ("Ada_1_assignsubmission_file_{}", "Ada_1_assignsubmission_file_{}"),
        ("1-2 - Ada - Mar 1, 2026 205 PM - {}", "1-2 - Ada - Mar 2, 2026 205 PM - {}"),
        ("1-2 - Ada - Mar 1, 2026 205 PM/{}", "1-2 - Ada - Mar 2, 2026 205 PM/{}"),
    ],
)
@pytest.mark.parametrize("module_first", [True, False])
def test_a_notebook_comes_with_its_module(read, first, second, module_first):
    module, book = (first, second) if module_first else (second, first)
    contents = {module.format("algos-1.py"): DOUBLE + NEGATE, book.format("hw7.ipynb"): IMPORTING}
    (submission,) = read(contents).values()
    choice = chosen(submission)
    assert read_work(choice.hand_in()).modules == {"algos.py": DOUBLE + NEGATE}
    assert (choice.holds, choice.passed_over, choice.flags) == ((), (), ())
    assert choice.upload.file.name == book.format("hw7.ipynb")
    assert choice.upload.marked_late == ("LATE" in second)


def test_the_latest_module_is_used(read):
    contents = {"ada_1_901_algos.py": DOUBLE + WRONG, "ada_1_902_algos-1.py": DOUBLE + NEGATE}
    choice = chosen(read(contents | {"ada_1_900_hw7.ipynb": IMPORTING})["ada_1"])
    assert choice.hand_in().beside == {"algos.py": (DOUBLE + NEGATE).encode()}
    assert (choice.holds, choice.passed_over) == ((), ("ada_1_901_algos.py",))


def test_nobody_is_given_a_module_that_may_be_another_students(read):
    contents = {"ada.ipynb": IMPORTING, "algos.py": DOUBLE + NEGATE, "bob.ipynb": SOLVED}
    assert chosen(read(contents)["ada"]).hand_in().beside == {}
    section = {f"mon/{name}": content for name, content in contents.items()}
    found = read(section | {"mon/cy.ipynb": "{", "mon/di.py": WRONG})
    assert {"mon - ada", "mon - bob", "mon - cy", "mon - di"} <= set(found)
    assert chosen(found["mon - ada"]).hand_in().beside == {}
    assert "someone else's" in found["mon - ada"].holds[0].cause
    assert "mon/algos.py" in dict(read.intake.strays)


@pytest.mark.parametrize(
    ("name", "content", "is_late", "questions"),
    [
        ("hw7-1.ipynb", notebook(DOUBLE, WRONG, why="No."), True, set()),
        ("final.ipynb", notebook(DOUBLE, WRONG), True, set()),
        ("hw7-1.ipynb", notebook(DOUBLE), True, {"negate"}),
        ("hw7-1.ipynb", SOLVED[:60], False, ALL),
        ("hw7.pdf", "%PDF", False, ALL),
        ("hw7-1.ipynb", BLANK, False, set()),
        ("plots.pdf", "%PDF", False, set()),
    ],
    ids=["again", "renamed", "partial", "damaged", "pdf", "blank", "plots"],
)
def test_late_follows_the_attempt_that_is_graded(read, name, content, is_late, questions):
    contents = {"ada_1_901_hw7.ipynb": SOLVED, f"ada_LATE_1_902_{name}": content}
    choice = chosen(read(contents)["ada_1"])
    assert (choice.upload.marked_late, held(choice)) == (is_late, questions)


def test_every_archive_has_a_row(read):
    work = {"./work/hw7.ipynb": SOLVED}
    kinds = {"a.tar": "", "b.tgz": "gz", "c.tar.gz": "gz", "d.tar.xz": "xz", "e.tar.bz2": "bz2"}
    contents = {name: packed(work, kind) for name, kind in kinds.items()}
    contents["f.zip"] = packed({"inner.tgz": packed({"deep.zip": packed(work)}, "gz")})
    contents |= {"g.rar": "Rar!", "h.7z": "7z", "i.tgz": contents["b.tgz"][:90]}
    contents |= {"j.zip": packed({"f.zip": contents["f.zip"]})}
    contents["k.tar"] = packed({"a.txt": "x", "hw7.ipynb": SOLVED}, "")[:1024]
    found = {id: chosen(each).hand_in() for id, each in read(contents).items()}
    assert [id for id, each in found.items() if each.data == SOLVED.encode()] == list("abcdef")
    causes = {"g": ".rar", "h": ".7z", "i": "damaged", "j": "limit", "k": "cut short"}
    assert all(cause in found[id].problem and not found[id].empty for id, cause in causes.items())


def test_nested_archives_share_one_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "STUDENT_ARCHIVE", Limits(files=3, gigabytes=1))
    inner = packed({"a.png": "", "b.png": ""}, "gz")
    write(tmp_path, {"a.zip": packed({"1.tgz": inner, "hw7.ipynb": SOLVED})})
    (hold,) = choose_in(tmp_path, QUESTIONS).holds
    assert "a.zip/1.tgz" in hold.cause and "limit of 3 files" in hold.cause


def test_a_download_may_be_a_tar_or_be_zipped_again(read, tmp_path):
    contents = {"ada_1_901_hw7.ipynb": SOLVED, "bob_2_902_hw7.zip": packed({"a.py": DOUBLE})}
    tar = packed(contents, "gz")
    write(tmp_path, {"a.tar.gz": tar, "b.zip": packed({"a.tgz": tar}), "cut.tgz": tar[:99]})
    for name in ("a.tar.gz", "b.zip"):
        found = read(tmp_path / name)
        data = {id: chosen(each).hand_in().data.decode() for id, each in found.items()}
        assert data == {"ada_1": SOLVED, "bob_2": DOUBLE}
    with pytest.raises(InputError, match="Download it again"):
        read(tmp_path / "cut.tgz")


def test_clutter_is_named_and_gets_no_row(read):
    clutter = {".ipynb_checkpoints/a.ipynb": SOLVED, ".git/HEAD": "x", "bellmark/b.py": "x = 1"}
    assert list(read(clutter | {"ada.ipynb.txt": SOLVED})) == ["ada"]
    assert set(dict(read.intake.strays)) == {".ipynb_checkpoints", ".git", "bellmark"}


def test_anonymous_canvas(read):
    names = "anon_k7TqZ_990112_a.ipynb", "anon_k7TqZ_990115_b.py", "LATE_anon_Bx3mP_990113_a.ipynb"
    found = read(dict(zip(names, (SOLVED, "x = 1", SOLVED), strict=True)))
    late = {id: chosen(each).upload.marked_late for id, each in found.items()}
    assert late == {"anon_k7TqZ": False, "anon_Bx3mP": True}


@pytest.mark.parametrize("who", ["Ada Quill 101234567", "101234567 - Ada Quill"])
def test_brightspace_with_a_student_number(read, who):
    found = read({f"40-88 - {who}- Mar {day}, 2026 905 AM/a.ipynb": SOLVED for day in (1, 3)})
    people = [Person(2, "Ada Quill", [("sid", "7")]), Person(3, "A. Q.", [("sid", "101234567")])]
    enrol(list(found.values()), people, "the gradebook", True)
    assert list(found) == ["Ada Quill_40"] and found["Ada Quill_40"].students[0].line == 3
    assert chosen(found["Ada Quill_40"]).upload.when.day == 3


@pytest.mark.parametrize(
    "form", ["40-88 - {} - Mar 1, 2026 205 PM/a.ipynb", "{}_55_assignsubmission_file/a.ipynb"]
)
def test_a_student_may_change_name_between_downloads(read, form):
    (one,) = read({form.format("Ada Quill"): SOLVED}, {form.format("Ada Stone"): SOLVED}).values()
    assert enrol([one], [Person(2, "Ada Stone", [])], "the roster", False) == []


def test_moodle_takes_feedback_in_a_folder_that_every_version_accepts(read):
    (team,) = read({"Team 1_12_assignsubmission_file/a.ipynb": SOLVED}).values()
    assert team.return_folder == "Team 1_12_assignsubmission_file_"


@pytest.mark.parametrize(("file", "group"), [("0429", "429"), ("12", "012"), ("team07", "Team 7")])
def test_a_group_is_known_without_its_leading_zeros(read, file, group):
    found = read({f"{file}.ipynb": SOLVED})
    people = [Person(n, "", [("any", f"s{n}")], each) for n, each in enumerate([group, group, "9"])]
    enrol(list(found.values()), people, "the roster", False)
    assert [student.id for student in found[file].students] == ["s0", "s1"]


@pytest.mark.parametrize(
    ("name", "course", "offset"),
    [
        ("EDT", None, "-04:00"),
        ("PST", "America/New_York", "-08:00"),
        ("CEST", None, "+02:00"),
        ("+03", None, "+03:00"),
        ("+0545", None, "+05:45"),
        ("CST", "America/Chicago", "-06:00"),
        ("CST", "Asia/Shanghai", "+08:00"),
        ("PST", "Asia/Manila", "+08:00"),
        ("CST", "America/New_York", None),
        ("IST", None, None),
        ("XYZT", None, None),
    ],
)
def test_a_zones_abbreviation_is_read_or_reported(read, name, course, offset):
    stamp = f"2026-03-03 10:00:00.000000 {name}"
    contents = {"ada/hw7/a.ipynb": SOLVED, "ada/hw7/timestamp.txt": stamp}
    upload = chosen(read(contents, zone=course and ZoneInfo(course))["ada"]).upload
    expected = parse_time(f"2026-03-03 10:00{offset}") if offset else None
    assert (upload.when, upload.time_unread) == (expected, "" if offset else stamp)
    assert (upload.when is None) == (offset is None)


@pytest.mark.parametrize(
    ("name", "is_held"),
    [("hw7.py.ipynb - Colab.pdf", False), ("answers.md", True), ("written.jpg", True)],
)
def test_a_printed_copy_holds_nothing_but_a_page_of_answers_does(tmp_path, name, is_held):
    write(tmp_path, {"hw7.py": DOUBLE, name.replace(".py", ""): "%PDF"})
    assert held(choose_in(tmp_path, QUESTIONS, HEADINGS)) == (set(HEADINGS) if is_held else set())
