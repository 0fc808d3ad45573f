"""Write a homework's cells as a notebook, and its public cases as JSON."""

import dataclasses
import json
from collections.abc import Iterable
from typing import Any

from autograder.handout.cells import Piece, pieces
from autograder.publishing import publish
from autograder.questions import Homework
from bellmark.judging.plain import readable

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def notebook_of(pieces: Iterable[Piece]) -> dict[str, Any]:
    """Return a notebook whose cell ids follow from its content's order, so that builds repeat."""
    cells = []
    for number, (cell, role, name) in enumerate(pieces):
        fields = {
            "cell_type": cell.kind,
            "id": f"{role}-{name or number}"[:64],
            "metadata": {"tags": ["otter_ignore"]} if role == "saved" else {},
            "source": cell.source,
        }
        unrun: dict[str, Any] = {"outputs": [], "execution_count": None}
        cells.append(fields | unrun if cell.kind == "code" else fields)
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": METADATA, "cells": cells}


def notebook_text(notebook: dict[str, Any]) -> str:
    """Lay it out as Jupyter does. nbformat would take longer to import than a build takes."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return text + "\n"


def public_cases_text(homework: Homework) -> str:
    """One line for each question, so that a change shows where it is.

    The cells as handed out come too: the reader of a saved notebook tells experiments by them.
    """
    compact = json.JSONEncoder(separators=(",", ":")).encode
    lines = [f"{compact(q.id)}:{compact(readable(publish(q)))}" for q in homework.questions]
    written = compact([dataclasses.astuple(question) for question in homework.written])
    cells = ",\n".join(compact(piece.cell) for piece in pieces(homework))
    questions = ",\n".join(lines)
    return f'{{"questions":{{\n{questions}\n}},"written":{written},"cells":[\n{cells}\n]}}\n'
