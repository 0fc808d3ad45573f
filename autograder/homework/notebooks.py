"""Write a homework's cells as a notebook, and its public cases as JSON."""

import json
from collections.abc import Iterable
from typing import Any

from autograder.homework.lesson import Piece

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
