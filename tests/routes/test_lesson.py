import json
import shutil
import subprocess
import sys

import pytest

from autograder.common.errors import InputError
from autograder.homework.lesson_file import read_lesson


@pytest.fixture
def cells(tmp_path):
    """Read a lesson as a new process would."""

    def read(text):
        (tmp_path / "lesson.md").write_bytes(text.encode())
        read_lesson.cache_clear()
        return [(*cell, *tags) for cell, tags in read_lesson(tmp_path / "lesson.md")]

    return read


@pytest.mark.parametrize("route", ["students", "nbgrader", "otter"])
def test_tagged_cells_are_code_and_keep_their_tags(route, bellmark, mine, tmp_path):
    mine("```python\nwith", '```python tags=["slow", "plot"]\nwith', "lesson.md")
    mine("```python\n# question", '```python tags=["core"]\n# question', "lesson.md")
    assert bellmark("build", "./mine", "--for", route, "-o", "out")[0] == 0
    [notebook] = (tmp_path / "out").rglob("mine.ipynb")
    cells = json.loads(notebook.read_bytes())["cells"]
    code = {cell["source"][0][:15]: cell for cell in cells if cell["cell_type"] == "code"}
    skipped = ["skip-execution"] * (route == "nbgrader")
    assert code["with experiment"]["metadata"]["tags"] == ["slow", "plot", *skipped]
    assert code["def update_mean"]["metadata"]["tags"] == ["core"]


@pytest.mark.parametrize("language", ["sh", "bash", "R", "text", "python3", ""])
def test_a_block_in_another_language_stays_text(language, cells):
    text = f"Run:\n\n```{language}\nls\n```\n\nand go on."
    assert cells(text + "\n\n```python\nx = 1\n```\n") == [("markdown", text), ("code", "x = 1")]


def test_a_lesson_as_editors_save_it(cells):
    header = "---\njupyter:\n  kernelspec:\n    name: python3\n    display_name: Python\n---\n\n"
    text = header + "One\n\n\nTwo\n\n```python \n%time x = 1\n```"
    expected = [("markdown", "One"), ("markdown", "Two"), ("code", "%time x = 1")]
    assert cells(text) == cells("\ufeff" + text.replace("\n", "\r\n")) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('```python tags=["a"\nx = 1\n```', "Write tags as"),
        ('```python tags="a"\nx = 1\n```', "jupytext cannot read"),
        ('```python\nx = """\n```\n\nText\n\n```python\ny = 1\n```', "unclosed"),
    ],
)
def test_a_slip_is_refused_with_its_cause(text, cause, cells):
    with pytest.raises(InputError, match=cause):
        cells(text)


def test_the_cache_may_be_stale_damaged_or_unwritable(cells, tmp_path):
    assert cells("One") == [("markdown", "One")]
    assert cells("Two") == [("markdown", "Two")]
    (tmp_path / "__pycache__/lesson.json").write_text("{")
    assert cells("Two") == [("markdown", "Two")]
    shutil.rmtree(tmp_path / "__pycache__")
    (tmp_path / "__pycache__").touch()
    assert cells("Two") == [("markdown", "Two")]


def test_jupytext_is_imported_only_for_a_lesson_that_is_new(tmp_path):
    (tmp_path / "lesson.md").write_text("One")
    script = (
        "import pathlib, sys, autograder.course.downloads.choosing\n"
        "from autograder.homework.lesson_file import read_lesson\n"
        "read_lesson(pathlib.Path(sys.argv[1])); print('jupytext' in sys.modules)"
    )
    command = [sys.executable, "-c", script, tmp_path / "lesson.md"]
    assert [subprocess.check_output(command).strip() for _ in range(2)] == [b"True", b"False"]
