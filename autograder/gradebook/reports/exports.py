"""The results as data, for spreadsheets, platforms and scripts."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import asdict

from autograder.common.results import Result
from autograder.course.rules.policy import Policy
from autograder.course.sheets.gradebooks import Gradebook
from autograder.course.sheets.marks import REVIEWED
from autograder.gradebook.grades.student_grade import StudentGrade
from autograder.gradebook.store.records import Change

Cells = list[str | float | None]


def results_of(grade: StudentGrade, result: Result, policy: Policy) -> dict[str, Any]:
    """Return results.json: the result's own fields, and then what comes on top of them."""
    marks = {id: {"points": m.points, "comment": m.comment} for id, m in grade.marks.items()}
    unmarked = {"points": None, "comment": ""}

    def items(id: str) -> list[dict[str, Any]]:
        chosen = grade.marks[id].items if id in grade.marks else ()
        return [{"text": text, "points": points} for text, points in chosen]

    return asdict(result) | {
        "flags": grade.flags,
        "holds": [hold._asdict() for hold in grade.holds],
        "id": grade.id,
        "name": grade.student.name,
        "status": grade.status,
        "file": grade.file,
        "submitted": grade.when,
        "marks": {
            id: marks.get(id, unmarked) | {"max_points": points, "items": items(id)}
            for id, points in policy.written.items()
        },
        "overrides": {
            id: mark
            for id, mark in marks.items()
            if id not in policy.written and mark["points"] is not None
        },
        "reviewed": grade.marks[REVIEWED].comment if REVIEWED in grade.marks else None,
        "days_late": grade.late.days,
        "slip_days": grade.late.slip_days,
        "penalty": grade.penalty,
        "total": grade.total,
        "max_total": policy.max_total,
    }


def grade_rows(grades: Sequence[StudentGrade], policy: Policy) -> Iterator[Cells]:
    yield [
        *("id", "name", "status", "score", "max_score"),
        *("adjustment", "written", "days_late", "penalty", "total", "max_total"),
        *policy.points,
        *policy.written,
        *("submitted", "file", "note"),
    ]
    for s in grades:
        on_top = [s.adjustment, s.written, s.late.days, s.penalty]
        reasons = [
            f"{id} was set by hand: {mark.comment}"
            for id, mark in s.marks.items()
            if id not in policy.written and mark.points is not None
        ]
        reasons += [f"Reviewed: {s.marks[REVIEWED].comment}"] if REVIEWED in s.marks else []
        reasons += [f"Slip days used: {s.late.slip_days}."] if s.late.slip_days else []
        yield [
            *(s.id, s.student.name, s.status, s.score, policy.max_score),
            *(on_top if s.score is not None else [None] * len(on_top)),
            *(s.total, policy.max_total),
            *(s.scores or [None] * len(policy.points)),
            *map(s.points, policy.written),
            s.when.isoformat(" ") if s.when else "",
            s.file,
            " ".join(dict.fromkeys(filter(None, [s.remark, *s.concerns, *reasons]))),
        ]


def change_rows(changes: Sequence[Change]) -> Iterator[Cells]:
    yield ["when", "id", "old_score", "score", "old_total", "total", "why", "questions"]
    for change in changes:
        yield [change.when, change.id, *change.score, *change.total, change.why, change.questions]


def upload(
    gradebook: Gradebook, grades: Sequence[StudentGrade], policy: Policy, allow_pending: bool
) -> tuple[bytes, list[str]]:
    """Return the filled gradebook, and an account of what was and was not filled in."""
    excused, totals = gradebook.excused(), {}
    left = dict.fromkeys(("unmatched", "excused", "held", "pending"), 0)
    for grade in grades:
        total, line = grade.so_far if allow_pending else grade.total, grade.student.line
        if grade.so_far is None:
            continue
        if line is None:
            left["unmatched"] += 1
        elif line in excused:
            left["excused"] += 1
        elif grade.holds:
            left["held"] += 1
        elif total is None:
            left["pending"] += 1
        else:
            totals[line] = total
    title = gradebook.table.header[gradebook.column.at]
    account = [
        f"{gradebook.file_name}, for {gradebook.platform}: {len(totals)} filled in {title!r}."
    ]
    if gradebook.maximum is None:
        account.append(f"  It gives no maximum, so totals are out of {policy.max_total:g}.")
    elif gradebook.maximum != policy.max_total:
        account.append(
            f"  Totals are scaled from {policy.max_total:g} to its {gradebook.maximum:g}."
        )
    if n_graded := gradebook.n_graded(totals):
        account.append(f"  Grades that were there already, and are replaced: {n_graded}")
    reasons = {
        "unmatched": "Not matched to a line (the report says why)",
        "excused": "Left excused",
        "held": "Held, and left as they were",
        "pending": "Left as they were until marked (or pass --allow-pending)",
    }
    account += [f"  {reasons[cause]}: {count}" for cause, count in left.items() if count]
    return gradebook.filled(totals, policy.max_total), account
