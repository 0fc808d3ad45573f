"""What `bellmark quiz` writes, read back as a browser, Canvas and Moodle would read it."""

import html
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from autograder.quizzes.folder import write_quiz
from autograder.quizzes.papers import read_quiz

HOSTILE = r"<b>$x$ `y` \num{1} *z* & ]]>"


@pytest.fixture
def make(bellmark):
    def run(*arguments, out="quiz"):
        status, printed = bellmark("quiz", *arguments, "-o", out)
        assert status == 0, printed
        return read_quiz(Path(out, "staff/key.json"))

    return run


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup or "")).split())


def statement(item):
    cells = [cell for row in item.table for cell in row if cell]
    return " ".join([item.given, *cells, item.ask])


def as_keyed(item):
    return statement(item), [(c.text, c.mistake is None, c.hint) for c in item.choices]


def from_canvas(path):
    """Return each group's questions, in the form of `as_keyed`."""
    package = zipfile.ZipFile(path)
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    file = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    groups = ElementTree.fromstring(package.read(file)).findall(".//{*}section/{*}section")
    assert {group.findtext(".//{*}selection_number") for group in groups} == {"1"}

    def question(item):
        scoring = item.find(".//{*}respcondition[{*}setvar='100']")
        right = scoring.findtext(".//{*}varequal")
        hints = {
            e.get("ident"): e.findtext(".//{*}mattext") for e in item.findall("{*}itemfeedback")
        }
        return words(item.findtext("{*}presentation/{*}material/{*}mattext")), [
            (
                words(label.findtext(".//{*}mattext")),
                ident == right,
                words(hints.get(f"{ident}_fb")),
            )
            for label in item.findall(".//{*}response_label")
            for ident in [label.get("ident")]
        ]

    return [[question(item) for item in group.findall("{*}item")] for group in groups]


def from_moodle(path):
    categories = []
    for question in ElementTree.parse(path).getroot():
        if question.get("type") == "category":
            assert question.findtext("category/text").startswith("$course$/top/")
            categories.append([])
            continue
        assert (question.get("type"), question.findtext("single")) == ("multichoice", "true")
        choices = [
            (
                words(a.findtext("text")),
                a.get("fraction") == "100",
                words(a.findtext("feedback/text")),
            )
            for a in question.findall("answer")
        ]
        categories[-1].append((words(question.findtext("questiontext/text")), choices))
    return categories


def assert_all_agree(quiz):
    keyed = [[as_keyed(item) for item in pool] for pool in quiz.pools()]
    assert from_canvas("quiz/staff/canvas.zip") == keyed
    assert from_moodle("quiz/staff/moodle.xml") == keyed
    key = words(Path("quiz/staff/key.html").read_text(encoding="utf-8"))
    for paper in quiz.papers:
        page = words(Path(f"quiz/students/{paper.id}.html").read_text(encoding="utf-8"))
        for number, item in enumerate(paper.items, start=1):
            choices = " ".join(f"({a}) {c.text}" for a, c in zip("abcd", item.choices, strict=True))
            assert f"{statement(item)} {choices}" in page
            assert (
                f"{number}. {item.title}: ({item.key}) {statement(item)} {item.working[0]}" in key
            )


def test_every_format_has_the_same_problems_and_the_same_key(make):
    quiz = make("hw2", "--versions", 3)
    assert (len(quiz.papers), len(quiz.problems)) == (3, 6)
    assert_all_agree(quiz)


def test_an_authors_text_stays_text(make, mine):
    mine('"What is the mean now?"', repr(HOSTILE), "quiz.py")
    mine('"Which way should the mean move?"', repr(HOSTILE))
    quiz = make("mine", "--versions", 1, "--title", "<script>\n1. Oops")
    assert quiz.papers[0].items[0].ask == HOSTILE
    assert_all_agree(quiz)
    assert "<script>" not in Path("quiz/print.html").read_text(encoding="utf-8")


def test_nothing_for_students_depends_on_the_key(make):
    def handed_out():
        files = (path for path in Path("quiz").rglob("*.*") if "staff" not in path.parts)
        return {path: path.read_bytes() for path in files}

    quiz, before = make("hw2"), handed_out()
    for item in (item for paper in quiz.papers for item in paper.items):
        item.working = ["other working"]
        for position, choice in enumerate(item.choices):
            choice.mistake, choice.hint = "other" if position else None, "another hint"
    write_quiz(Path("quiz"), quiz)
    assert len(before) == 5 and handed_out() == before


def test_the_seed_is_new_unless_it_is_given(make):
    first, second = make("hw2", out="a"), make("hw2", out="b")
    assert first != second
    assert make("hw2", "--seed", Path("a/staff/seed").read_text().strip(), out="c") == first


def test_no_two_papers_are_alike_even_with_few_to_choose_from(make, mine, bellmark):
    mine("wholes(rng, 2, 1, 30)", "(60, pick(rng, 180, 240, 300))", "quiz.py")
    quiz = make("mine", "--versions", 6)
    assert len({paper.items[0].given for paper in quiz.papers}) == 6
    status, printed = bellmark("quiz", "mine", "--versions", 10, "-o", "more")
    assert status == 2 and "different papers" in printed


def test_a_paper_never_changes_once_it_is_drawn(make, mine):
    Path("roster.csv").write_text("id,name\n7,Ada\n8,Bo\n")
    before = make("mine", "--roster", "roster.csv").papers
    Path("quiz/staff/responses.csv").write_text("half typed")
    Path("roster.csv").write_text("id,name\n6,Late\n8,Bo\n")
    mine("1, 30", "40, 70", "quiz.py")
    after = make("mine", "--roster", "roster.csv").papers
    assert after[:2] == before and after[2].name == "Late"
    assert Path("quiz/staff/responses.csv").read_text() == "half typed"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--problems", "sarsa_backup"], "holds the key to another quiz"),
        (["--seed", "other"], "holds another seed"),
        (["--problems", "sarsa"], "There is no problem 'sarsa'"),
        (["--versions", 0], "--versions must be"),
    ],
)
def test_a_refusal_leaves_the_key_alone(make, bellmark, arguments, message):
    before = make("hw2", "--versions", 1)
    status, printed = bellmark("quiz", "hw2", *arguments, "-o", "quiz")
    assert status == 2 and message in printed
    assert read_quiz(Path("quiz/staff/key.json")) == before
