"""Join the homeworks' totals, and write term.csv and its page."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from autograder.common.errors import InputError
from autograder.common.files import replace_file
from autograder.common.pages import templates_of
from autograder.course.sheets.tables import csv_text, points_text
from autograder.gradebook import summary
from autograder.gradebook.grades.student_grade import StudentGrade
from autograder.gradebook.reports.exports import Cells
from autograder.gradebook.store.folder import STORE
from autograder.gradebook.term.folders import Graded, by_student, in_order
from autograder.gradebook.term.slip_days import allowance_of, left_out, with_slip_days
from autograder.routes.handout.guard import refuse_student_folder

MISSING, NOT_LISTED = "missing", "not listed"


class Row(NamedTuple):
    id: str
    name: str
    grades: Mapping[str, StudentGrade]
    """By homework. It lacks a homework whose class does not have this student."""
    gaps: dict[str, str]
    """Why a homework has no total."""

    @property
    def slip_days(self) -> int:
        return sum(grade.late.slip_days for grade in self.grades.values())

    @property
    def total(self) -> float | None:
        """None until every total is final. Work that was not handed in counts as 0."""
        if set(self.gaps.values()) - {MISSING, NOT_LISTED}:
            return None
        return round(sum(grade.total or 0.0 for grade in self.grades.values()), 4)


def write_term(outs: Sequence[Path], folder: Path) -> int:
    """Return the command's exit status: 1 if the grader was at fault on any submission."""
    _check_folder(folder)
    term = in_order(outs)
    allowance, later = allowance_of(term), left_out(term)
    term = with_slip_days(term, allowance)
    rows = [_row(grades, term) for grades in by_student(term)]
    warnings = list(_warnings(term, rows, later, allowance))

    pages = templates_of("autograder.gradebook.term")
    pages.filters["points"] = lambda value: points_text(value, 2)
    page = pages.get_template("term.html").render(
        term=term,
        rows=rows,
        allowance=allowance,
        warnings=warnings,
        links={h.name: quote(os.path.relpath(h.request.out, folder.resolve())) for h in term},
    )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    replace_file(folder / "term.csv", csv_text(_cells(term, rows)).encode(errors="replace"))
    replace_file(folder / "index.html", page.encode(errors="replace"))

    print(*summary.warning_lines(warnings), *_account(term, rows), sep="\n", file=sys.stderr)
    print(folder.resolve() / "index.html")
    return int(any(grade.status == "fault" for row in rows for grade in row.grades.values()))


def _check_folder(folder: Path) -> None:
    refuse_student_folder(folder)
    if (folder / STORE).exists():
        raise InputError(f"{folder} holds a homework's grades. Give the term a folder of its own.")
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give the term a folder.")
    if (folder / "index.html").exists() and not (folder / "term.csv").exists():
        raise InputError(f"{folder / 'index.html'} would be overwritten. Name another folder.")


def _row(grades: Mapping[str, StudentGrade], term: Sequence[Graded]) -> Row:
    # The longest id still has its leading zeros.
    id = max((grade.id for grade in grades.values()), key=len)
    name = next(filter(None, (grade.student.name for grade in grades.values())), "")
    gaps = {each.name: gap for each in term if (gap := _gap(grades.get(each.name)))}
    return Row(id, name, grades, gaps)


def _gap(grade: StudentGrade | None) -> str:
    if grade is None:
        return NOT_LISTED
    if grade.total is not None:
        return ""
    if grade.holds:
        return "held"
    return {"missing": MISSING, "fault": "not graded"}.get(grade.status, "pending")


def _cells(term: Sequence[Graded], rows: Sequence[Row]) -> Iterator[Cells]:
    names = [each.name for each in term]
    yield ["id", "name", *names, "slip_days_used", "total", "note"]
    for row in rows:
        totals = [None if name in row.gaps else row.grades[name].total for name in names]
        note = " ".join(f"{name} is {gap}." for name, gap in row.gaps.items())
        yield [row.id, row.name, *totals, row.slip_days, row.total, note]


def _warnings(
    term: Sequence[Graded], rows: Sequence[Row], later: Sequence[str], allowance: int
) -> Iterator[str]:
    if later:
        yield (
            f"Not in this table: {', '.join(later)}. If any is graded, run this again with its "
            "folder too, since its slip days depend on these."
        )
    if allowance and not any(each.run.policy.late.takes_slip_days for each in term):
        yield "No slip days were spent. They only pay for days that late.percent_per_day charges."
    if n := sum(NOT_LISTED in row.gaps.values() for row in rows):
        yield (
            f"Students who are not listed in every homework: {n}. Such a homework counts as 0, so "
            "check that nobody has two ids. Grading with --roster gives each student one."
        )
    for each in term:
        yield from (f"{each.name}: {warning}" for warning in each.run.report.warnings)


def _account(term: Sequence[Graded], rows: Sequence[Row]) -> Iterator[str]:
    for each in term:
        report = each.run.report
        yield f"{each.name}: {each.request.out}"
        steps = summary.next_steps(report.grades, each.request.out)
        yield from (f"  {line}" for line in (*report.lines, *steps))
    waiting = sum(row.total is None for row in rows)
    yield f"Students: {len(rows)}. Term totals that are not final, and left empty: {waiting}."
