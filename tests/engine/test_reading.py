"""Files as people really save them."""

import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading import Exam
from autograder.handout.cells import Piece
from autograder.handout.notebooks import notebook_of
from autograder.homeworks import load_homework
from bellmark.reading import notebooks
from bellmark.reading.notebooks import Cell, Unreadable, parse_cells
from bellmark.reading.program import Program
from bellmark.reading.written import written_answers

EXAM = Exam(load_homework("hw2"), "unused")


def stripped(nb):
    nb["cells"] = [{"cell_type": c["cell_type"], "source": c["source"]} for c in nb["cells"]]
    del nb["metadata"]
    return json.dumps(nb).encode()


def with_crlf(nb):
    for cell in nb["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n").splitlines(keepends=True)
    return json.dumps(nb).encode()


def script(nb):
    return "\n\n".join(c["source"] for c in nb["cells"] if c["cell_type"] == "code")


SAVED = {
    "bom.ipynb": lambda nb: json.dumps(nb, ensure_ascii=False).encode("utf-8-sig"),
    "utf16.ipynb": lambda nb: json.dumps(nb, ensure_ascii=False).encode("utf-16"),
    "stripped.ipynb": stripped,
    "crlf.ipynb": with_crlf,
    "kernel.ipynb": lambda nb: json.dumps(
        nb | {"metadata": {"kernelspec": {"name": "?"}}}
    ).encode(),
    "version3.ipynb": lambda nb: nbformat.writes(nbformat.from_dict(nb), version=3).encode(),
    "Copy of hw (2).ipynb.txt": lambda nb: json.dumps(nb).encode(),
    "notebook.py": lambda nb: json.dumps(nb).encode(),
    "script.py": lambda nb: f"!pip install x\n{script(nb)}".encode("utf-8-sig"),
    "script.ipynb": lambda nb: script(nb).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_forms_get_the_same_grade(grade, notebook, tmp_path, name):
    cells = notebook()
    (tmp_path / name).write_bytes(SAVED[name](notebook_of(Piece(cell, "text") for cell in cells)))
    assert grade(tmp_path / name).full == cells.solved


def test_colab_comments_out_timed_cells():
    text = (
        "# Commented out IPython magic to ensure Python compatibility.\n"
        "# %%time\n# def f():\n#     return 1\n\n# a comment\n"
    )
    assert parse_cells(text.encode(), ".py")[0].source == "def f():\n    return 1\n\n# a comment\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'{"cells": [{"source', "cut short"),
        (b"[1, 2]", "no list of cells"),
        (b"%PDF-1.7\n\xff\xfe", "neither a notebook"),
        (b"<!doctype html>", "not a notebook"),
        (b"[" * 10**5, "not a notebook"),
        (json.dumps({"cells": [{"source": "x" * 2**21}]}).encode(), "limit"),
    ],
    ids=range(7),
)
def test_unreadable_file_is_told_why(grade, tmp_path, data, cause):
    (tmp_path / "work.ipynb").write_bytes(data)
    result = grade(tmp_path / "work.ipynb").result
    assert result.score == 0
    assert cause in result.flags[0]


def test_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.ipynb").open("wb") as file:
        file.truncate(notebooks.MAX_FILE_BYTES + 1)
    with pytest.raises(Unreadable, match="limit"):
        notebooks.read_cells(tmp_path / "huge.ipynb")


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=8) | st.sampled_from(["code", "def f(): pass"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["cells", "source", "cell_type", "worksheets"]), inner)
    ),
)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.binary() | JSON.map(lambda value: json.dumps(value).encode()), st.sampled_from([".py", ""])
)
def test_any_bytes_give_cells_or_a_cause(data, suffix):
    try:
        cells = parse_cells(data, suffix)
    except Unreadable as cause:
        assert str(cause)
    else:
        assert all(isinstance(cell.source, str) for cell in cells)


FRAGMENTS = st.sampled_from(
    [
        *"\n\n\n ()[]:=%!?@\\'\"#\0\f",
        "    ",
        "'''",
        "def f",
        "class C",
        "if x",
        "else",
        "x",
        "%%time",
    ]
)


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.lists(FRAGMENTS, max_size=25).map("".join))
def test_no_cell_disturbs_the_next(source):
    answer = "def glie_epsilon(k, epsilon0):\n    return epsilon0"
    program = Program([Cell("code", source), Cell("code", answer)], ["glie_epsilon"], EXAM.kit)
    assert program.statements[-1].source == answer


def test_experiments_and_unrelated_training_are_not_run(notebook):
    cells = notebook(solved=EXAM.homework.by_id)
    cells.scratch("import torch\nn = 10**9\nfor step in range(n):\n    sarsa(Cliff(), step)")
    program = Program(cells, list(EXAM.homework.by_id), EXAM.kit)
    assert all(statement.is_inert for statement in program.statements)
    assert not any("torch" in statement.binds for statement in program.statements)


def test_written_answers_are_found_by_heading(notebook):
    cells = notebook()
    at = next(i for i, cell in enumerate(cells) if "Write your answer" in cell.source)
    cells[at : at + 1] = [Cell("markdown", "SARSA is *safer*.\n# My heading"), Cell("raw", "More.")]
    assert written_answers(cells, EXAM.homework.written, EXAM.handed_out) == {
        "cliff_routes": "SARSA is *safer*.\n# My heading\n\nMore.",
        "maximisation_bias": "",
    }


@pytest.mark.parametrize("heading", ["## {} (DONE)", "**{}**", "## 3. {}"])
def test_an_edited_heading_still_leads_to_its_answer(heading):
    question = EXAM.homework.written[0]
    cells = [Cell("markdown", f"{heading.format(question.heading)}\nSafer.")]
    assert written_answers(cells, [question], EXAM.handed_out) == {question.id: "Safer."}


def test_a_deleted_heading_is_flagged(grade, notebook):
    heading = EXAM.homework.written[0].heading
    cells = [cell._replace(source=cell.source.replace(heading, "Mine")) for cell in notebook()]
    assert ["cliff_routes is gone" in flag for flag in grade(cells).result.flags] == [True]


def test_a_script_with_the_lesson_in_comments_holds_only_the_students_prose(notebook):
    texts = [
        source if kind == "code" else "\n".join(f"# {line}" for line in source.splitlines())
        for kind, source in notebook()
    ]
    script = "\n\n# In[ ]:\n\n".join(texts).replace("*Write your answer here.*", "Safer.", 1)
    assert written_answers([Cell("code", script)], EXAM.homework.written, EXAM.handed_out) == {
        "cliff_routes": "Safer.",
        "maximisation_bias": "",
    }
