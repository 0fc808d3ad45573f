"""The notebook that formgrader and the feedback page show: the student's, repaired and scored."""

import json
from typing import Any

from nbformat import from_dict, v4
from nbgrader.utils import compute_checksum

from autograder.common.results import QuestionResult, Result
from autograder.homework.notebooks import METADATA
from autograder.routes.nbgrader.course import cell_metadata
from autograder.routes.staff.wording import hidden_text
from bellmark.reading.notebooks import Unreadable
from bellmark.reading.work import HandIn, read_work

_SAFE_OUTPUTS = ("image/png", "text/plain")
"""A saved output in HTML or JavaScript would run in the marker's browser."""


def repaired_notebook(hand_in: HandIn, master: Any) -> Any:
    """Return the student's cells, with each of the gradebook's cells among them exactly once.

    nbgrader gives no points for a test cell that was deleted or lost its metadata, and fails on
    some that were copied.

    Args:
        master: The gradebook's record of the notebook.
    """
    missing = {cell.name: cell for cell in master.source_cells}
    points = {cell.name: cell.max_score for cell in [*master.grade_cells, *master.task_cells]}
    solutions = {cell.name for cell in master.solution_cells}
    tasks = {cell.name for cell in master.task_cells}

    def restore(cell: Any, name: str) -> None:
        record = missing.pop(name)
        fields = cell_metadata(name, name in solutions, points.get(name))
        fields |= {"grade": False, "task": True} if name in tasks else {}
        fields |= {"checksum": record.checksum, "cell_type": record.cell_type}
        cell.metadata.nbgrader = from_dict(fields)
        cell.source = record.source if record.locked else cell.source

    cells = _saved_cells(hand_in)
    for cell, name in reversed(cells):
        record = missing.get(name)
        if not record or record.cell_type != cell.cell_type:
            continue
        # What a student wrote in one of our test cells has been graded, so it is not replaced.
        if not name.startswith("check-") or record.source.startswith(cell.source.strip()):
            restore(cell, name)
    notebook = v4.new_notebook(cells=[cell for cell, _ in cells], metadata=from_dict(METADATA))
    for name, record in list(missing.items()):
        elsewhere = name in solutions and name not in points
        text = f"# Comments on {name}" if elsewhere else record.source
        notebook.cells.append(_new_cell(record.cell_type, text))
        restore(notebook.cells[-1], name)
    return notebook


def questions_by_cell(result: Result) -> dict[str, QuestionResult]:
    return {f"check-{question.id}": question for question in result.questions}


def show_scores(notebook: Any, result: Result) -> None:
    """Give each test cell the outputs from which nbgrader reads a score."""
    questions = questions_by_cell(result)
    for cell in notebook.cells:
        fields = cell.metadata.get("nbgrader", {})
        kind, _, name = fields.get("grade_id", "").partition("-")
        if question := questions.get(fields.get("grade_id", "")):
            # Staff may have changed the points in the source notebook. Above them, nbgrader fails.
            share = question.score / question.max_score if question.max_score else 0.0
            score = min(round(share * fields["points"], 4), fields["points"])
            score = question.score if fields["points"] == question.max_score else score
            cell.outputs = [
                v4.new_output("stream", text=hidden_text(question) + "\n"),
                v4.new_output("execute_result", {"text/plain": repr(float(score))}),
            ]
        elif kind == "written" and compute_checksum(cell) == fields["checksum"]:
            # An answer beside its cell would otherwise be marked 0, as "No response."
            cell.source = result.written.get(name) or cell.source


def add_notes(notebook: Any, notes: list[str]) -> None:
    if notes:
        shown = v4.new_output("stream", text=_text("\n".join(notes)))
        notebook.cells.insert(0, v4.new_code_cell("# Notes from the grader", outputs=[shown]))


def _saved_cells(hand_in: HandIn) -> list[tuple[Any, str]]:
    """Return a valid copy of each cell, and the name that nbgrader or the kit gave it."""
    try:
        work = read_work(hand_in)
    except Unreadable:
        return []
    try:
        saved = json.loads(hand_in.data)["cells"]
    except (ValueError, KeyError):  # a script, or an old format
        saved = []
    if len(saved) != len(work.cells):
        saved = [{}] * len(work.cells)
    copies = []
    for read, fields in zip(work.cells, saved, strict=True):
        cell = _new_cell(read.kind, read.source)
        if read.kind == "code" and isinstance(outputs := _within(fields, "outputs"), list):
            cell.outputs = list(filter(None, map(_safe_output, outputs)))
        name = _within(fields, "metadata", "nbgrader", "grade_id") or _within(fields, "id")
        copies.append((cell, str(name)))
    for path, source in work.modules.items():
        text = _text(f"# The file {path!r}, which the notebook imports\n{source}")
        copies.append((v4.new_code_cell(text, metadata={"tags": ["skip-execution"]}), ""))
    return copies


def _new_cell(kind: str, source: str) -> Any:
    return v4.new_code_cell(source) if kind == "code" else v4.new_markdown_cell(source)


def _safe_output(output: Any) -> Any:
    shown = {kind: _text(_within(output, "data", kind)) for kind in _SAFE_OUTPUTS}
    shown["text/plain"] = shown["text/plain"] or _text(_within(output, "text"))
    data = {kind: text for kind, text in shown.items() if text}
    return v4.new_output("display_data", data) if data else None


def _text(value: Any) -> str:
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return text.encode(errors="replace").decode()


def _within(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
