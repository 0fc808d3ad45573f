"""The page's marks, the sheets' marks and copies of a folder, as `bellmark grade` joins them."""

import shutil

import pytest

from autograder.common.errors import InputError
from autograder.gradebook.by_hand.journal import ItemEdited, Journal, Marked
from autograder.gradebook.pipeline import grade_class
from autograder.gradebook.saved_options import last_request

HEADER = "id,question,points,comment\n"


@pytest.fixture
def work(desk):
    folder = desk.folder({"ada.ipynb": desk.EIGHT, "bo.ipynb": desk.THREE})
    desk.grade(folder)
    return folder


def why(owner="ada", **fields):
    return Marked(owner=owner, question="why", **fields)


def totals(desk, work, **options):
    return [row["total"] for row in desk.grade(work, **options).values()]


def test_items_add_up_within_the_questions_points_and_follow_an_edit(desk, work):
    journal = Journal(desk.out)
    good, _ = journal.add(
        "Kim", ItemEdited("why", "a", "Good", 3), ItemEdited("why", "b", "No", -2)
    )
    journal.add("Kim", why(items=("a",)), why("bo", items=("a", "b")))
    assert totals(desk, work) == ["10", "4"]
    journal.add("Kim", ItemEdited("why", "a", "Fair", 1.5, replaces=(good.id,)))
    assert totals(desk, work) == ["9.5", "3"]
    course = desk.write("course.toml", "[homework.hw7]\npoints = 20\n")
    assert totals(desk, work, course=course) == ["19", "6"]


@pytest.mark.parametrize(
    ("row", "over", "total"),
    [
        ("ada,why,,", None, "10"),
        ("ada,why,2,", None, "10"),
        ("ada,why,1,", (1, ""), "10"),
        ("ada,why,1,", None, ""),
        ("ada,why,0.5,", (1, ""), ""),
    ],
)
def test_neither_a_sheet_nor_the_page_overwrites_the_other_unseen(desk, work, row, over, total):
    Journal(desk.out).add("Kim", why(points=2, over=over))
    desk.write("out/marks.csv", f"{HEADER}{row}\nada,reviewed,,Seen\n")
    ada = desk.grade(work)["ada"]
    assert ada["total"] == total
    assert ("Kim's mark" in ada["note"] and "marks.csv, line 2" in ada["note"]) == (not total)


def test_copies_are_merged_and_a_disagreement_is_held_until_it_is_settled(desk, work, tmp_path):
    copy = Journal(shutil.copytree(desk.out, tmp_path / "copy"))
    (first,) = Journal(desk.out).add("Kim", why(points=2))
    second, _ = copy.add("Lee", why(points=1), why("bo", points=1))
    for name in ("from Lee", "from Lee again"):
        shutil.copytree(copy.folder, desk.out / "marking" / name)
    assert totals(desk, work) == ["", "4"]
    Journal(desk.out).add("Kim", why(points=1.5, replaces=(first.id, second.id)))
    assert totals(desk, work) == ["9.5", "4"]


def test_half_a_last_line_is_left_but_a_damaged_line_stops_the_run(desk, work, capsys):
    Journal(desk.out).add("Kim", why(points=2))
    (path,) = (desk.out / "marking").iterdir()
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n") + b'{"type":"mark","ow')
    assert totals(desk, work) == ["10", ""]
    path.write_bytes(path.read_bytes() + b"\n")
    assert desk.run(work) == 2
    assert "line 2 is damaged" in capsys.readouterr().err


def test_an_item_that_has_left_the_rubric_holds_the_total(desk, work):
    Journal(desk.out).add("Kim", why(items=("gone",)), why("nobody", points=1))
    assert "no longer in the rubric" in desk.grade(work)["ada"]["note"]
    assert "not in this class" in desk.text("index.html")


def test_the_last_run_is_repeated_with_its_seed_and_never_regrades(cold_desk, capsys):
    desk = cold_desk
    course = desk.write("course.toml", 'seed = "the seed of this whole course"\n')
    desk.grade(desk.folder({"ada.ipynb": desk.EIGHT}), course=course, seed="another seed of my own")
    Journal(desk.out).add("Kim", why(points=1))
    assert grade_class(last_request(desk.out)) == 0
    assert desk.table("grades.csv")[0]["total"] == "9"
    (desk.homework / "notes.txt").write_text("A new file.")
    with pytest.raises(InputError, match="Run `bellmark grade` again"):
        grade_class(last_request(desk.out))
