"""A written answer reaches the marker whole, and with nothing else."""

import json

import pytest

from autograder.engine.hidden_tests import HiddenTests
from autograder.homework.finding import kit_folders
from autograder.loading.load import load_homework
from bellmark.reading.notebooks import Cell, parse_cells
from bellmark.reading.written import PICTURE, written_answers

HIDDEN_TESTS = HiddenTests(load_homework("hw2"), "unused")
PLACEHOLDER = "*Write your answer here.*"


def with_answer(*own, keep_placeholder=False, handout=HIDDEN_TESTS.handed_out):
    cells = list(handout)
    at = cells.index(Cell("markdown", PLACEHOLDER))
    cells[at + keep_placeholder : at + 1] = [Cell(*cell) for cell in own]
    return cells


def answer(cells):
    found = written_answers(cells, HIDDEN_TESTS.homework.written, HIDDEN_TESTS.handed_out)
    assert found["maximisation_bias"] == ""
    return found["cliff_routes"]


def test_written_answers_are_found_by_heading():
    cells = with_answer(("markdown", "SARSA is *safer*.\n# My heading"), ("raw", "More."))
    assert written_answers(cells, HIDDEN_TESTS.homework.written, HIDDEN_TESTS.handed_out) == {
        "cliff_routes": "SARSA is *safer*.\n# My heading\n\nMore.",
        "maximisation_bias": "",
    }


@pytest.mark.parametrize("heading", ["## {} (DONE)", "**{}**", "## 3. {}"])
def test_an_edited_heading_still_leads_to_its_answer(heading):
    question = HIDDEN_TESTS.homework.written[0]
    cells = [Cell("markdown", f"{heading.format(question.heading)}\nSafer.")]
    assert written_answers(cells, [question], HIDDEN_TESTS.handed_out) == {question.id: "Safer."}


def test_a_deleted_heading_is_flagged(grade, notebook):
    heading = HIDDEN_TESTS.homework.written[0].heading
    cells = [cell._replace(source=cell.source.replace(heading, "Mine")) for cell in notebook()]
    assert ["cliff_routes is gone" in flag for flag in grade(cells).result.flags] == [True]


def test_a_script_with_the_lesson_in_comments_holds_only_the_students_prose(notebook):
    texts = [
        source if kind == "code" else "\n".join(f"# {line}" for line in source.splitlines())
        for kind, source in notebook()
    ]
    script = "\n\n# In[ ]:\n\n".join(texts).replace("*Write your answer here.*", "Safer.", 1)
    assert written_answers(
        [Cell("code", script)], HIDDEN_TESTS.homework.written, HIDDEN_TESTS.handed_out
    ) == {
        "cliff_routes": "Safer.",
        "maximisation_bias": "",
    }


@pytest.mark.parametrize(
    "text",
    [
        "Safer.\n\n**Without exploration**\n\nBoth would walk along the edge.",
        "### Without exploration\nBoth would walk along the edge.",
        "The target is\n$$\nr + Q\n$$\n\n| a | b |\n|---|---|\n| 1 | 2 |",
        'It is "safer"',
        "A long answer. " * 5000 + "The end.",
        f"Before.\n![plot](data:image/png;base64,{'A' * 50_000})\nAfter.",
    ],
    ids=range(6),
)
def test_an_answer_arrives_whole(text):
    assert answer(with_answer(("markdown", text))) == text
    assert answer(with_answer(("markdown", f"{PLACEHOLDER}\n\n{text}"))) == text


def test_an_attached_picture_arrives():
    cell = {"cell_type": "markdown", "source": "![a plot](attachment:my%20plot.png)"}
    cell["attachments"] = {"my plot.png": {"image/png": "QUJD\nRUZH"}}
    (read,) = parse_cells(json.dumps({"cells": [cell]}).encode(), ".ipynb")
    assert PICTURE.fullmatch(answer(with_answer(read)))["address"].endswith(",QUJDRUZH")


@pytest.mark.parametrize("heading", ["### Greedy only (done)", ""])
def test_the_next_question_stays_out_when_its_heading_is_changed(heading):
    cells = with_answer(("markdown", "Safer."))
    cells = [Cell(kind, text.replace("### Without exploration", heading)) for kind, text in cells]
    assert answer(cells) == "Safer."


@pytest.mark.parametrize(
    "code", ["x = 3\nprint(x)", "# try a larger step\n\nplots.curves(x)", "# TODO", "Q", "%who"]
)
def test_a_scratch_cell_is_no_answer_but_may_support_one(code):
    assert answer(with_answer(("code", code), keep_placeholder=True)) == ""
    supported = answer(with_answer(("markdown", "See this."), ("code", code)))
    assert supported == f"See this.\n\n```python\n{code}\n```"


@pytest.mark.parametrize("form", ["# {}", '"""{}"""', "{}", 'print("{}")'])
def test_prose_in_a_code_cell_is_an_answer(form):
    text = "SARSA allows for its own slips, so it keeps away from the edge."
    assert answer(with_answer(("code", form.format(text)), keep_placeholder=True)) == text


def test_an_answer_over_the_limit_is_held(grade, monkeypatch):
    monkeypatch.setattr("autograder.engine.written.MAX_CHARACTERS", 10)
    (hold,) = grade(with_answer(("markdown", "Rather long."))).result.holds
    assert hold.questions == ("cliff_routes",)


@pytest.mark.parametrize("folder", kit_folders(), ids=lambda folder: folder.name)
@pytest.mark.parametrize("text_as", [None, '"""{}"""', "comments"])
def test_every_question_gets_its_own_answer_only(folder, text_as):
    hidden_tests = HiddenTests(load_homework(folder), "unused")
    texts = {question.id: f"About {question.id}." for question in hidden_tests.homework.written}
    own = iter(texts.values())
    cells = [
        Cell(kind, next(own) if text == PLACEHOLDER else text)
        for kind, text in hidden_tests.handed_out
    ]
    if text_as:

        def exported(text):
            commented = "\n".join(f"# {line}" for line in text.split("\n"))
            return commented if text_as == "comments" else text_as.format(text)

        parts = [text if kind == "code" else exported(text) for kind, text in cells]
        cells = [Cell("code", "\n\n".join(parts))]
    assert written_answers(cells, hidden_tests.homework.written, hidden_tests.handed_out) == texts


def test_an_answer_goes_on_past_a_check_and_keeps_its_plot():
    cells = with_answer(("markdown", "See."), ("code", "check(sarsa)"), ("markdown", "So."))
    pictures = {cells.index(Cell("markdown", "See.")) + 1: ["data:x"]}
    found = written_answers(cells, HIDDEN_TESTS.homework.written, HIDDEN_TESTS.handed_out, pictures)
    assert found["cliff_routes"].endswith("```\n\n![output](data:x)\n\nSo.")


@pytest.mark.parametrize(
    "edited",
    [
        "",
        "### Greedy\n\nExploration is what set the two apart on the cliff. Now take it away.",
    ],
)
def test_the_next_question_stays_out_when_its_text_is_changed(edited):
    cells = with_answer(("markdown", "Safer."))
    cells[cells.index(Cell("markdown", "Safer.")) + 1] = Cell("markdown", edited)
    assert answer(cells) == "Safer."


def test_an_empty_answer_is_held_if_there_is_prose_elsewhere(grade):
    elsewhere = Cell(
        "markdown",
        "The maximum of several noisy values is too high on average, so two tables are better.",
    )
    (hold,) = grade([*with_answer(("markdown", "Safer.")), elsewhere]).result.holds
    assert hold.questions == ("maximisation_bias",) and "Is cell 109 the" in hold.cause
