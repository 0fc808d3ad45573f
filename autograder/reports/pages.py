"""Write the results, the feedback pages, the class page and the table of grades."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
import msgspec

from autograder.questions import Homework
from autograder.results import Result

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("autograder.reports"), autoescape=True, auto_reload=False
)
_TEMPLATES.filters["points"] = lambda value: "" if value is None else f"{value:g}"


class Row(NamedTuple):
    """As much of a result as the class's summaries need."""

    id: str
    score: float | None
    scores: list[float]
    flags: list[str]


def write_student(out: Path, homework: Homework, name: str, result: Result) -> Row:
    folder = out / "students" / name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.json").write_bytes(msgspec.json.format(msgspec.json.encode(result)))
    page = _TEMPLATES.get_template("feedback.html").render(
        homework=homework, id=name, result=result
    )
    (folder / "feedback.html").write_text(page, encoding="utf-8")
    return Row(name, result.score, [question.score for question in result.questions], result.flags)


def write_class(out: Path, homework: Homework, rows: Sequence[Row], notice: str = "") -> None:
    with (out / "grades.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["id", "score", "max_score", *homework.by_id, "note"])
        for row in rows:
            scores = row.scores or [""] * len(homework.questions)
            note = _as_text(" ".join(row.flags))
            table.writerow([_as_text(row.id), row.score, homework.points, *scores, note])
    page = _TEMPLATES.get_template("index.html").render(homework=homework, rows=rows, notice=notice)
    (out / "index.html").write_text(page, encoding="utf-8")


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from taking it for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
