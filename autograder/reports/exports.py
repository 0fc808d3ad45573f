"""The results as data, for spreadsheets, platforms and scripts."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import asdict

from autograder.classwork.records import Change
from autograder.classwork.standing import Standing
from autograder.course.policy import Policy
from autograder.results import Result
from autograder.sheets.gradebooks import Gradebook
from autograder.sheets.marks import REVIEWED

Cells = list[str | float | None]


def results_of(standing: Standing, result: Result, policy: Policy) -> dict[str, Any]:
    """Return results.json: the result's own fields, and then what comes on top of them."""
    marks = {id: {"points": m.points, "comment": m.comment} for id, m in standing.marks.items()}
    unmarked = {"points": None, "comment": ""}
    return asdict(result) | {
        "flags": standing.flags,
        "holds": [hold._asdict() for hold in standing.holds],
        "id": standing.id,
        "name": standing.student.name,
        "status": standing.status,
        "file": standing.file,
        "submitted": standing.when,
        "marks": {
            id: marks.get(id, unmarked) | {"max_points": points}
            for id, points in policy.written.items()
        },
        "overrides": {
            id: mark
            for id, mark in marks.items()
            if id not in policy.written and mark["points"] is not None
        },
        "reviewed": standing.marks[REVIEWED].comment if REVIEWED in standing.marks else None,
        "days_late": standing.late.days,
        "penalty": standing.penalty,
        "total": standing.total,
        "max_total": policy.max_total,
    }


def grade_rows(standings: Sequence[Standing], policy: Policy) -> Iterator[Cells]:
    yield [
        *("id", "name", "status", "score", "max_score"),
        *("adjustment", "written", "days_late", "penalty", "total", "max_total"),
        *policy.points,
        *policy.written,
        *("submitted", "file", "note"),
    ]
    for s in standings:
        on_top = [s.adjustment, s.written, s.late.days, s.penalty]
        reasons = [
            f"{id} was set by hand: {mark.comment}"
            for id, mark in s.marks.items()
            if id not in policy.written and mark.points is not None
        ]
        reasons += [f"Reviewed: {s.marks[REVIEWED].comment}"] if REVIEWED in s.marks else []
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
    gradebook: Gradebook, standings: Sequence[Standing], policy: Policy, allow_pending: bool
) -> tuple[bytes, list[str]]:
    """Return the filled gradebook, and an account of what was and was not filled in."""
    excused, totals = gradebook.excused(), {}
    left = dict.fromkeys(("unmatched", "excused", "held", "pending"), 0)
    for standing in standings:
        total, line = standing.so_far if allow_pending else standing.total, standing.student.line
        if standing.so_far is None:
            continue
        if line is None:
            left["unmatched"] += 1
        elif line in excused:
            left["excused"] += 1
        elif standing.holds:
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
