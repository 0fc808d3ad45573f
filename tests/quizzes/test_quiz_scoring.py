"""Scoring a sheet of responses."""

import csv
import json
from pathlib import Path

import pytest

from autograder.quizzes.papers import read_quiz

ROSTER = 'Student ID,Name\n007,Zoë Ünal\n12,"=1+1"\nb/3,<i>Kim</i>\n4,Away\n'
MAKE = ["quiz", "hw2", "--problems", "sarsa_backup,q_learning_backup", "-o", "quiz"]


def letter(paper, number, mistake=None):
    return "abcd"[[choice.mistake for choice in paper.items[number - 1].choices].index(mistake)]


@pytest.fixture
def papers(bellmark):
    Path("roster.csv").write_text(ROSTER, encoding="utf-8")
    assert bellmark(*MAKE, "--roster", "roster.csv")[0] == 0
    return read_quiz(Path("quiz/staff/key.json")).papers


@pytest.fixture
def score(bellmark):
    def run(text):
        Path("answers.csv").write_bytes(text.encode())
        status, printed = bellmark("quiz", "--score", "answers.csv", "-o", "quiz")
        if status:
            return printed
        with open("quiz/staff/scores.csv", encoding="utf-8-sig", newline="") as file:
            return [(row["id"], row["score"], row["mistakes"]) for row in csv.DictReader(file)]

    return run


@pytest.mark.parametrize(
    "layout",
    [
        "id,q1,q2\n007,{0},{1}\n12,{2},{3}\nb/3,,{4}\n4,,\n",
        "\ufeffQuiz 2\r\n\r\nID;Q1;Q2;\r\n7;{0};({1})\r\n12.0; {2} ;{3}\r\n;;\r\nB/3;-;{4})\r\n",
        "Question 2\tStudent ID\tQuestion 1\n{1}\t'007\t{0}\n{3}\t12\t{2}\n{4}\tb/3\t\n",
    ],
)
def test_each_student_is_scored_on_their_own_paper(papers, score, layout):
    zoe, formula, kim, _ = papers
    letters = [
        letter(zoe, 1),
        letter(zoe, 2).upper(),
        letter(formula, 1, "bootstraps-from-the-best-action"),
        letter(formula, 2),
    ]
    assert score(layout.format(*letters, letter(kim, 2, "sarsa-target"))) == [
        ("007", "2", ""),
        ("12", "1", "q1:bootstraps-from-the-best-action"),
        ("b/3", "0", "q2:sarsa-target"),
        ("4", "", ""),
    ]
    report = Path("quiz/staff/report.html").read_text(encoding="utf-8")
    assert (
        "1 of 2 bootstraps from the best action" in report
        and "1. A SARSA backup" in report
        and "The target uses the best next action" in report
    )


def test_the_blank_sheet_reads_back_and_names_stay_text(papers, score):
    sheet = Path("quiz/staff/responses.csv").read_text(encoding="utf-8")
    assert score(sheet) == [(paper.id, "", "") for paper in papers]
    for file in Path("quiz").rglob("*.csv"):
        assert ",'=1+1," in file.read_text(encoding="utf-8")
    pages = [file.read_text(encoding="utf-8") for file in Path("quiz").rglob("*.html")]
    assert len(pages) == 7 and not any("<i>" in page for page in pages)
    assert "Kim" not in Path("quiz/students/007.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,q1,q2\n12,a,e\n", "line 2: q2 is 'e'"),
        ("id,q1,q2\n12,a,b\n012,a,c\n", "line 3: '012' has an earlier row"),
        ("id,q1,q2\n99,a,b\n", "no paper was made for '99'"),
        ("id,q1,q2\n,a,b\n", "line 2: it needs a student's id"),
        ("id,q1\n12,a\n", "needs q1 to q2"),
        ("id,q1,q2,q3\n12,a,a,a\n", "needs q1 to q2"),
        ("", "no header row"),
    ],
)
def test_a_doubtful_sheet_is_refused(papers, score, text, message):
    assert message in score(text)
    assert not Path("quiz/staff/scores.csv").exists()


def test_versions_are_scored_by_their_number(bellmark, score):
    assert bellmark(*MAKE, "--versions", 2)[0] == 0
    one, two = read_quiz(Path("quiz/staff/key.json")).papers
    wrong = letter(one, 1, "bootstraps-from-the-best-action")
    rows = f"ann,2,{letter(two, 1)},{letter(two, 2)}\nbo,1,{wrong},\ncy,,,\n"
    assert score(f"name,version,1,2\n{rows}") == [
        ("ann", "2", ""),
        ("bo", "0", "q1:bootstraps-from-the-best-action"),
        ("cy", "", ""),
    ]
    assert "version '3' is not one of" in score("id,version,q1,q2\nann,3,a,a\n")
    assert "needs a column 'version'" in score("id,q1,q2\nann,a,a\n")


def test_ids_that_a_spreadsheet_would_merge_are_refused(bellmark):
    Path("roster.csv").write_text("id,name\n007,A\n7,B\n")
    status, printed = bellmark(*MAKE, "--roster", "roster.csv")
    assert status == 2 and "lines 2 and 3" in printed


@pytest.mark.parametrize(
    ("row", "cause"), [("007,a,b", "Is a cell missing?"), ("007,Away,a,b", "not Away")]
)
def test_a_row_that_slipped_is_refused(papers, score, row, cause):
    assert cause in score(f"id,name,q1,q2\n{row}\n")


OWN = "id,name\n1001,Ada Quill\n1002,Zoë Fern\n"
# Zoë's number in Canvas happens to be Ada's student number.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
    '"Quill, Ada",4821,1001,aquill,A\n"Fern, Zoe",1001,1002,zfern,A\n"Student, Test",9,,f00d,A\n'
)


def make(bellmark, roster):
    Path("roster.csv").write_text(roster, encoding="utf-8")
    status, printed = bellmark(*MAKE, "--roster", "roster.csv")
    assert status == 0, printed
    return read_quiz(Path("quiz/staff/key.json")).papers


@pytest.mark.parametrize("only_one_id", [False, True])
@pytest.mark.parametrize("rosters", [(OWN, CANVAS), (CANVAS, OWN)], ids=["own", "canvas"])
def test_a_rerun_under_other_ids_keeps_the_papers(bellmark, score, rosters, only_one_id):
    ada, zoe = first = make(bellmark, rosters[0])
    if only_one_id:  # as the first release kept them
        key = json.loads(Path("quiz/staff/key.json").read_bytes())
        key["papers"] = [{k: p[k] for k in ("id", "name", "items")} for p in key["papers"]]
        Path("quiz/staff/key.json").write_text(json.dumps(key))
    again = make(bellmark, rosters[1])
    assert [(p.id, p.items) for p in again] == [(p.id, p.items) for p in first]
    for title, one, two in ("SID", "1001", "1002"), ("id", "aquill", "ZFERN"):
        rows = f"{one},{letter(ada, 1)},{letter(ada, 2)}\n{two},{letter(zoe, 1)},\n"
        assert score(f"{title},q1,q2\n{rows}") == [(ada.id, "2", ""), (zoe.id, "1", "")]
    assert "has an earlier row" in score("login,SID,q1,q2\naquill,,a,a\n,1001,b,b\n")


def test_a_namesake_who_joins_late_gets_a_paper(bellmark):
    make(bellmark, OWN)
    assert [p.id for p in make(bellmark, "id,name\n1003,Ada Quill\n")] == ["1001", "1002", "1003"]


def test_a_name_must_fit_its_id(bellmark, score):
    make(bellmark, OWN)
    make(bellmark, OWN.replace("Quill", "Reed"))
    for name in "Ada Quill", '"REED, Ada"', "A. Reed", "Ada", "Ada May Reed", "":
        assert score(f"id,name,q1,q2\n1001,{name},,\nTotal,,1,1\n")[0] == ("1001", "", "")
    for name in "Gus Gone", "Ada Fern", "Fern Zoe", "Zoe":
        assert f"is Ada Reed, not {name}" in score(f"id,name,q1,q2\n1001,{name},a,b\n")


@pytest.mark.parametrize(
    "text", ["id,q1,q2\n007,a,b\n12,b\n", "id,q1,q2,note\n007,a,b,\n12,b,\n4,,,ill\n"]
)
def test_a_short_row_among_full_ones_is_refused(papers, score, text):
    assert "line 3: it is shorter than other rows" in score(text)
