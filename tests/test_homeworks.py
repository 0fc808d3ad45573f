"""Every homework of the kit proves itself, and its committed files are up to date."""

import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.handout.committed import committed_files
from autograder.homeworks import kit_folders, load_homework
from bellmark.judging.compare import Tolerance, close
from bellmark.judging.plain import loads

every_homework = pytest.mark.parametrize("folder", kit_folders(), ids=lambda folder: folder.name)


@every_homework
def test_verify_finds_no_problem(folder):
    command = [sys.executable, "-m", "autograder", "verify", folder.name, "--seed", "tests", "-j1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    caught, _, catalogued = done.stdout.split("check() catches ")[1].split()[:3]
    assert int(caught) >= 0.9 * int(catalogued)


@every_homework
def test_committed_files_are_not_stale(folder):
    for path, text in committed_files(load_homework(folder)).items():
        kept, stale = path.read_text(encoding="utf-8"), f"{path.name} is stale: run `make generate`"
        if path.suffix == ".ipynb":
            same = kept == text
        else:  # another processor rounds gradients differently
            same = close(*(loads(each) for each in (kept, text)), Tolerance(1e-4, 1.0))
        assert same, stale


def test_no_two_homeworks_share_a_question_name():
    """In the checkout, `check` finds a question by its name alone."""
    names = [name for folder in kit_folders() for name in load_homework(folder).by_id]
    assert len(names) == len(set(names))


@pytest.mark.sweep
@every_homework
def test_solution_notebook_runs_and_passes_its_checks(folder):
    notebook = nbformat.read(folder / "solution.ipynb", 4)
    NotebookClient(notebook, timeout=None).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.data for output in outputs if "data" in output]
    headlines = [data.get("text/plain", "").partition("\n")[0] for data in shown]
    passed = sum("passes the public checks" in headline for headline in headlines)
    assert passed >= len(load_homework(folder).questions)
    assert any("image/png" in data for data in shown)
