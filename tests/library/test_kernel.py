"""The built folder, in a real kernel."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest
from jupyter_client import AsyncKernelManager

import bellmark
from autograder.homework.finding import kit_folders

# Stands in for the two services of Colab that the notebook uses.
COLAB = """
import json, shutil, sys, types
type(get_ipython()).__module__ = "google.colab._shell"
colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules["google.colab.files"] = types.SimpleNamespace(upload=lambda: shutil.copy({zip!r}, "."))
colab._message = types.SimpleNamespace(
    blocking_request=lambda *_, **__: {{"ipynb": json.load(open({notebook!r}, "rb"))}}
)
"""


@pytest.mark.parametrize("name", [path.name for path in kit_folders()])
def test_run_all_on_an_untouched_notebook_shows_what_is_left(folder, name):
    mine = folder(name)
    *cells, last = mine.run()
    for output in (output for outputs in cells for output in outputs):
        assert output.get("name") != "stderr", output.text
        assert "image/png" not in output.get("data", {})
    said = "".join(map(mine.text, cells))
    experiments = sum("with experiment():" in c.source for c in mine.notebook.cells)
    assert said.count("This experiment will run once") == experiments
    headline, *lines = mine.text(last).splitlines()
    assert f"0 of {len(mine.homework.questions)} questions pass" in headline
    left = [*mine.homework.by_id, *(question.heading for question in mine.homework.written)]
    assert lines == [f"{each} is not written yet." for each in left]
    assert all(f"{each} is not written yet." in said for each in mine.homework.by_id)


def test_check_in_a_kernel_stops_a_hang_and_points_at_lines(folder):
    mine = folder("hw2")
    _, hang, error, waiting, seeded, alive = mine.run(
        "import numpy as np, bellmark.checking\nfrom bellmark import *\nkept = 42",
        "def glie_epsilon(k, e):\n    while k: k += 1\n"
        "bellmark.checking.TIME_LIMIT = 0.3\ncheck(glie_epsilon)\n"
        "bellmark.checking.TIME_LIMIT = 60",
        "def glie_epsilon(k, e):\n    k += 1\n    return e[k]\ncheck(glie_epsilon)",
        "def epsilon_greedy(*_): raise NotImplementedError\n"
        + f"{mine.right['q_learning']}\ncheck(q_learning)",
        "\n".join(mine.right.values()).replace(
            "    for _episode", "    rng = np.random.default_rng(0)\n    for _episode"
        )
        + "\ncheck(q_learning)",
        "kept",
    )
    assert "Does every loop in it end?" in mine.text(hang)
    assert "in glie_epsilon" in mine.text(hang)
    assert "line 3 of its cell, in glie_epsilon: return e[k]" in error[0].data["text/html"]
    assert "It is waiting for epsilon_greedy." in mine.text(waiting)
    assert "Not met: It has no constant seed" in mine.text(seeded)
    assert mine.text(alive) == "42"


def test_colab_needs_one_cell_and_one_file(folder, tmp_path):
    """Set COLAB_PYTHON to an interpreter with Colab's versions to run it on those."""
    mine = folder("hw2")
    mine.answer(**mine.right)
    code = [
        cell.source
        for cell in mine.notebook.cells
        if cell.cell_type == "code" and "with experiment()" not in cell.source
    ]
    colab = COLAB.format(zip=str(mine.path / "colab_hw2_control.zip"), notebook=str(mine.file))
    mine.path = tmp_path / "content"
    mine.path.mkdir()

    python = os.environ.get("COLAB_PYTHON", sys.executable)
    ask = [python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]
    manager = AsyncKernelManager()
    # Without `site`, the libraries are there but the editable kit is not.
    manager.kernel_spec.argv[:1] = [python, "-S"]
    manager.kernel_spec.env["PYTHONPATH"] = subprocess.check_output(ask, text=True).strip()
    *cells, last = mine.run(colab, *code, manager=manager)

    n = len(mine.homework.questions)
    assert "".join(map(mine.text, cells)).count("passes the public checks") == n
    assert f"as Colab holds it: {n} of {n} questions pass" in mine.text(last)
    assert (mine.path / "bellmark").is_dir()


def test_the_library_imports_nothing_that_only_posix_has():
    posix = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"}
    posix |= {"fork", "killpg", "getuid", "alarm", "setitimer", "pthread_kill", "SIGALRM"}
    for file in Path(bellmark.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            names = {getattr(node, field, None) for field in ("attr", "module", "name")}
            assert not names & posix, file
