"""Every homework of the kit proves itself, and its committed files are up to date."""

import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from autograder.homework.case_sets import CaseSet
from autograder.homework.finding import kit_folders
from autograder.loading.load import load_homework
from autograder.routes.handout.committed import committed_files
from autograder.scoring.in_process import score_function
from bellmark.judging.compare import Tolerance, close
from bellmark.judging.plain import loads

every_homework = pytest.mark.parametrize("folder", kit_folders(), ids=lambda folder: folder.name)


@every_homework
def test_verify_finds_no_problem(folder):
    """It proofreads the homework too, as loading does for an instructor's."""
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


def test_a_misspelt_name_is_not_taken_for_a_misconception():
    def mc_prediction(episodes, n_states, gamma):
        return len(rewards)  # noqa: F821

    marked = score_function(
        CaseSet(load_homework("hw1").by_id["mc_prediction"], "x"), mc_prediction
    )
    assert (marked.status, marked.mistake) == ("error", None)


def test_dividing_by_powers_of_gamma_is_recognised_as_students_write_it():
    def discounted_returns(rewards, gamma):
        powers = gamma ** np.arange(len(rewards))
        return np.cumsum((powers * rewards)[::-1])[::-1] / powers

    question = load_homework("hw1").by_id["discounted_returns"]
    assert (
        score_function(CaseSet(question, "x"), discounted_returns).mistake
        == "divides-by-powers-of-gamma"
    )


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
