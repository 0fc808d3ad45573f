"""Write a homework's cells as a notebook."""

import json
from collections.abc import Iterable
from typing import Any

from autograder.homework.lesson import Piece

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def notebook_of(pieces: Iterable[Piece]) -> dict[str, Any]:
    """Return a notebook. Its cell ids are not random, so that every build gives the same file."""
    cells = []
    for number, (cell, role, name, tags) in enumerate(pieces):
        fields = {
            "cell_type": cell.kind,
            "id": f"{role}-{name or number}"[:64],
            "metadata": {"tags": list(tags)} if tags else {},
            "source": cell.source,
        }
        unrun: dict[str, Any] = {"outputs": [], "execution_count": None}
        cells.append(fields | unrun if cell.kind == "code" else fields)
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": METADATA, "cells": cells}


def notebook_text(notebook: dict[str, Any]) -> str:
    """Return the notebook as JSON, laid out as Jupyter saves it. nbformat is slow to import."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return text + "\n"
