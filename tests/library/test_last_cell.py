"""`check_saved`, and what the grader makes of the two cells that every notebook gets."""

import os
import subprocess
import sys

import pytest

from autograder.homework.finding import kit_folders
from autograder.homework.framing import last_cells, set_up_cell
from autograder.homework.lesson import pieces, solutions
from autograder.loading.load import load_homework
from bellmark.reading.notebooks import Cell
from bellmark.reading.program import KitCells, Program


def last_cell(mine, arguments="", **environment):
    code = last_cells(mine.homework)[1].source.replace('")', f'"{arguments})')
    environment = os.environ | {"PYTHONUTF8": "1"} | environment
    return subprocess.check_output(
        [sys.executable, "-c", code], cwd=mine.path, env=environment, text=True
    )


def test_a_renamed_notebook_is_read_as_the_grader_reads_it(folder):
    mine = folder("hw2")
    (mine.path / "beside.py").write_text("HALF = 0.5")
    untouched, mine.file = mine.file, mine.path / "my copy.ipynb"
    os.utime(untouched, (0, 0))
    mine.answer(
        greedy_policy=f"%%time\n{mine.right['greedy_policy']}\nwhile True: pass",
        policy_iteration="def policy_iteration(model gamma): pass",
        glie_epsilon="from beside import HALF\ndef glie_epsilon(k, e): return min(1, e / k**HALF)",
        sarsa_update="def sarsa_update(*arguments): return 0",
        cliff_routes="SARSA allows for its own slips.",
    )
    said = last_cell(mine)
    assert said.startswith("my copy.ipynb, as saved")
    assert "2 of 20 questions pass" in said and "greedy_policy passes" in said
    assert "line 1 is not valid Python" in said
    assert "policy_iteration does not pass yet. It has a syntax error in cell" in said
    assert "It imports beside.py, so hand that in too." in said
    assert "sarsa_update does not pass yet. Not met: " in said
    assert "past the cliff has an answer" in said and "tables help is not written yet" in said


def test_a_crash_keeps_what_was_found_before_it(folder):
    mine = folder("hw2")
    crash = "def policy_iteration(model, gamma): os._exit(3)"
    mine.answer(greedy_policy=mine.right["greedy_policy"], policy_iteration=crash)
    said = last_cell(mine)
    assert "greedy_policy passes" in said and "Python crashed" in said


def test_a_missing_or_damaged_file_is_explained(folder):
    mine = folder("hw2")
    mine.file.write_text(mine.file.read_text("utf-8")[:500], "utf-8")
    assert "damaged or cut short" in last_cell(mine)
    assert "other.ipynb was not found" in last_cell(mine, ', "other.ipynb"')
    mine.file.unlink()
    assert "The saved notebook was not found" in last_cell(mine)


def test_it_does_nothing_under_nbgrader(folder):
    assert last_cell(folder("hw2"), NBGRADER_EXECUTION="validate") == ""


@pytest.mark.parametrize("edit", ["", "\n# edited"])
@pytest.mark.parametrize("name", [path.name for path in kit_folders()])
def test_the_grader_runs_the_same_statements_with_and_without_the_two_cells(name, edit):
    homework = load_homework(name)
    added = [set_up_cell(homework), last_cells(homework)[1]]
    handed_out = [piece.cell for piece in pieces(homework) if piece.cell.kind == "code"]
    solved = [piece.cell for piece in pieces(homework, solutions(homework))]

    def chosen(cells, kit):
        program = Program(cells, list(homework.by_id), KitCells(cell.source for cell in kit))
        return [(s.source, s.node.lineno) for s in program.statements]

    edited = [Cell("code", cell.source + edit) if cell in added else cell for cell in solved]
    without = ([cell for cell in cells if cell not in added] for cells in (solved, handed_out))
    assert chosen(edited, handed_out) == chosen(*without)
