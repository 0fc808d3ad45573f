"""Files as people really save them."""

import json
import tracemalloc

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.engine.hidden_tests import HiddenTests
from autograder.homework.lesson import Piece
from autograder.homework.notebooks import notebook_of
from autograder.loading.load import load_homework
from bellmark.reading import notebooks
from bellmark.reading.notebooks import Cell, Unreadable, parse_cells
from bellmark.reading.program import Program

HIDDEN_TESTS = HiddenTests(load_homework("hw2"), "unused")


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
        (b'{"cells": [\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n]}', "git merge conflict"),
        (b"\xff\xd9", "neither a notebook"),
        (b"[1, 2]", "no list of cells"),
        (b"%PDF-1.7\n\xff\xfe", "is a PDF"),
        (b"<!doctype html>", "is an HTML page"),
        (b"[" * 10**5, "not a notebook"),
        (json.dumps({"cells": [{"source": "x" * 2**21}]}).encode(), "limit"),
    ],
    ids=range(9),
)
def test_unreadable_file_is_told_why(grade, tmp_path, data, cause):
    (tmp_path / "work.ipynb").write_bytes(data)
    result = grade(tmp_path / "work.ipynb").result
    assert result.score == 0
    assert cause in (result.holds[0].cause if data else result.flags[0])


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
    program = Program(
        [Cell("code", source), Cell("code", answer)], ["glie_epsilon"], HIDDEN_TESTS.kit
    )
    assert program.statements[-1].source == answer


def test_experiments_and_unrelated_training_are_not_run(notebook):
    cells = notebook(solved=HIDDEN_TESTS.homework.by_id)
    cells.scratch("import torch\nn = 10**9\nfor step in range(n):\n    sarsa(Cliff(), step)")
    program = Program(cells, list(HIDDEN_TESTS.homework.by_id), HIDDEN_TESTS.kit)
    assert all(statement.is_inert for statement in program.statements)
    assert not any("torch" in statement.binds for statement in program.statements)


@pytest.mark.parametrize(
    "before",
    [
        "!pip install x\n" + f'"""![](data:image/png;base64,{"A" * 200_000})"""\n',
        "not Python at all\n" * 300,
        'oops(:\n"""\n' + "A line of prose.\n" * 300 + '"""\n',
    ],
    ids=["a long picture", "many errors", "a long string"],
)
def test_no_amount_of_mess_drops_the_code_after_it(grade, before):
    answer = 'def glie_epsilon(k, e):\n    """ε."""\n    return min(1, e / k**0.5)'
    assert grade([Cell("code", before + answer)]).full == {"glie_epsilon"}


def test_memory_grows_as_a_chain_of_cells_does():
    def peak(n):
        chain = [Cell("code", f"x{i + 1} = [x{i}]") for i in range(n)]
        tracemalloc.start()
        program = Program([*chain, Cell("code", f"def f(): return x{n}")], ["f"], HIDDEN_TESTS.kit)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert sum(not statement.from_kit for statement in program.statements) == n + 1
        return most

    # Python's own table of names may happen to grow during one run.
    assert min(peak(1200), peak(1200)) < 5 * peak(300)
