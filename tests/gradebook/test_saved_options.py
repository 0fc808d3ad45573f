"""What staff gave in one run is not lost in the next."""

import pytest

HEADER = "id,question,points,comment\n"
GRADEBOOK = "Student,ID,Section,Sums (7),Other (8)\nPoints Possible,,,10,10\nAda Quill,41,A,,\n"
# As the first release wrote them.
GIVEN = '{"format":"1.1","value":{"course":["../c.toml"],"roster":[],"marks":["../m.csv"]}}'
LEDGER = (
    '{"format":"1.1","value":{"entries":{"ada":["2622bf4ba2f923a8fd7ba03158e130a8",10.0,12.0,'
    '{"double":10.0,"negate":0.0},{"course\'s points":"5700852325975318267",'
    '"marks":"[(\'why\', 2.0)]","lateness":"on time"},'
    '{"questions":"db57f8ed46fcc8c43a135282541cbfad",'
    '"reference":"e3b0c44298fc1c149afbf4c8996fb924","seed":"df04fe78e221d9d816fcc50dc27b26fd",'
    '"engine":"75f9218106ca7ee80945beb8bb09e3f0"}]},'
    '"changes":[{"when":"2026-03-04 16:06:34+00:00","id":"ada","score":[5.0,10.0],'
    '"total":[7.0,12.0],"why":"The course\'s points changed.","questions":"double 5 → 10"}]}}'
)


@pytest.fixture
def work(desk):
    return desk.folder({"ada.ipynb": desk.FIVE})


def test_marks_files_add_up_until_one_is_dropped(desk, work, capsys):
    first = desk.write("ta1.csv", HEADER + "ada,negate,3,A regrade\n")
    desk.grade(work, marks=first)
    second = desk.write("ta2.csv", HEADER + "ada,why,2,\n")
    assert desk.grade(work, marks=second)["ada"]["total"] == "10"
    assert desk.grade(work)["ada"]["total"] == "10"
    assert desk.run(work, marks=desk.write("ta3.csv", HEADER + "ada,why,1,\n")) == 2
    assert "--without" in capsys.readouterr().err
    assert desk.grade(work, without=first)["ada"]["total"] == "7"
    assert desk.grade(work)["ada"]["total"] == "7"


def test_the_gradebook_and_its_column_are_remembered(desk, capsys):
    download = desk.zip({"quillada_41_900_hw7.ipynb": desk.FIVE})
    gradebook = desk.write("g.csv", GRADEBOOK)
    desk.grade(download, gradebook=gradebook, column="Sums")
    desk.grade(download, "--allow-pending")
    assert desk.table("upload.csv")[-1]["Sums (7)"] == "5"
    fresh = gradebook.rename(desk.root / "fresh.csv")
    assert desk.run(download) == 2
    assert f"Give --gradebook again, or go on with --without {gradebook}" in capsys.readouterr().err
    desk.grade(download, gradebook=fresh)
    fresh.unlink()
    desk.grade(download, without=fresh)
    assert not (desk.out / "upload.csv").exists()


def test_a_sheet_of_marks_that_is_not_read_is_named(desk, work, capsys):
    desk.grade(work)
    strays = ["marks.xlsx", "marks (1).csv", "marks copy.csv", "Zoë's half.csv"]
    for name in strays:
        desk.write(f"out/{name}", HEADER + "ada,why,2,,a cell too many\n")
    desk.write("out/plan.csv", "week,topic\n1,Bandits\n")
    desk.write("out/~$marks.xlsx", "")
    given = desk.write("out/ta2.csv", HEADER + "ada,why,1,\n")
    capsys.readouterr()
    assert desk.grade(work, marks=given)["ada"]["total"] == "6"
    lines = [line for line in capsys.readouterr().err.splitlines() if "was ignored" in line]
    assert {line[9:].partition(" in the output")[0] for line in lines} == set(strays)


def test_every_warning_is_shown_or_counted(desk, work, capsys):
    desk.write("out/marks.csv", HEADER + "".join(f"x{n},why,1,\n" for n in range(70)))
    desk.grade(work)
    assert "and 61 more" in capsys.readouterr().err  # with the one about ada's new row
    assert desk.text("index.html").count('<p class="notice warning">') == 71


def test_a_folder_of_the_first_release_opens_whole(desk):
    work = desk.folder({"ada.ipynb": desk.notebook(negate="x")})
    desk.write("c.toml", "[homework.hw7]\npoints = 20\n")
    desk.write("m.csv", HEADER + "ada,why,2,\nada,negate,1,Nearly\n")
    desk.write("out/.bellmark/given.json", GIVEN)
    desk.write("out/.bellmark/ledger.json", LEDGER)
    row = desk.grade(work)["ada"]
    assert (row["total"], row["note"]) == ("13", "negate was set by hand: Nearly")
    assert [(c["old_total"], c["total"], c["why"]) for c in desk.table("changes.csv")] == [
        ("7", "12", "The course's points changed."),
        ("12", "13", "The marks changed."),
    ]


@pytest.mark.parametrize("name", ["given", "ledger"])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:30], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: text.replace('"1.1"', '"9"'), "has format 9"),
    ],
)
def test_what_cannot_be_made_again_is_never_dropped(desk, work, capsys, name, spoil, cause):
    desk.grade(work)
    path = desk.out / f".bellmark/{name}.json"
    path.write_text(spoilt := spoil(path.read_text()))
    assert desk.run(work) == 2
    assert f"{name}.json {cause}" in capsys.readouterr().err
    assert path.read_text() == spoilt
    assert desk.run(work, "--forget") == (0 if name == "given" else 2)
