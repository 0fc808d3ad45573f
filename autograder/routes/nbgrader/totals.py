"""Keep the totals in nbgrader's gradebook equal to those that `bellmark grade` works out."""

from collections.abc import Iterator
from datetime import timezone
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from autograder.common.files import replace_file
from autograder.course.rules.lateness import Lateness
from autograder.course.rules.policy import Policy


class Entered(Struct):
    """A student's marks and names, which `bellmark grade` saves for nbgrader's commands."""

    members: list[list[str]] = []
    """The ids and names of the student, or of each group member, for finding extensions."""
    days_late: float | None = None
    total: float | None = None
    out_of: float = 0.0
    """The maximum when that total was entered."""
    points: dict[str, float] = {}
    comments: dict[str, str] = {}
    """Both `points` and `comments` are keyed by question id."""
    slip_days: int = 0


def read_entered(staff: Path) -> dict[str, Entered]:
    path = staff / "entered.json"
    return msgspec.json.decode(path.read_bytes(), type=dict[str, Entered]) if path.exists() else {}


def keep_entered(staff: Path, entered: dict[str, Entered]) -> None:
    replace_file(staff / "entered.json", msgspec.json.encode(entered))


def lateness(record: Any, policy: Policy, entered: Entered) -> Lateness:
    if entered.days_late is not None:
        return policy.late.after(entered.days_late)
    submission, student = record.assignment, record.student
    # nbgrader keeps UTC without a zone. Its own date counts if it is extended, or the only one.
    own_date = submission.duedate if submission.extension or not policy.due else None
    at, granted = (t and t.replace(tzinfo=timezone.utc) for t in (submission.timestamp, own_date))
    name = f"{student.first_name or ''} {student.last_name or ''}".strip()
    own_names = [each for each in (student.id, student.email, name) if each]
    return policy.lateness(at, entered.members or [own_names], granted)


def update_penalty(record: Any, policy: Policy, entered: Entered) -> None:
    """Work out the late penalty from the points so far. Call this again after a new mark."""
    most = record.max_score - policy.max_extra
    if entered.total is not None:
        # nbgrader has no other field that changes a total.
        scale = most / entered.out_of if entered.out_of else 1.0
        record.late_submission_penalty = round(record.score - entered.total * scale, 4)
    elif policy.late.has_cost:
        late = lateness(record, policy, entered)
        late = policy.late.after(late.days, slip=min(entered.slip_days, late.days))
        record.late_submission_penalty = late.penalty(record.score, most)


def total_of(record: Any) -> float:
    """Return the total that `nbgrader export` would give."""
    return float(round(max(0.0, record.score - (record.late_submission_penalty or 0.0)), 4))


def is_held(record: Any) -> bool:
    return any(g.name.startswith("check-") and g.needs_manual_grade for g in record.grades)


def rescale(master: Any, before: dict[str, float]) -> Iterator[str]:
    """Rescale the scores of each cell whose points changed. Yield a message for each cell."""
    for cell in master.grade_cells:
        old, new = before.get(cell.name, cell.max_score), cell.max_score
        if old == new or not cell.grades:
            continue
        yield f"{cell.name} went from {old:g} to {new:g} points. Its scores were changed to match."
        for grade in cell.grades:
            if old == 0:  # no share of the points is known
                grade.auto_score, grade.manual_score, grade.needs_manual_grade = None, None, True
            for field in ("auto_score", "manual_score"):
                if (score := getattr(grade, field)) is not None:
                    setattr(grade, field, new if score == old else round(score / old * new, 4))
