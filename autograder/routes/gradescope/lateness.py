"""How late a submission is, and what that takes from the written answers, which staff mark."""

from datetime import datetime
from typing import Any

from autograder.course.rules.lateness import Lateness
from autograder.course.rules.policy import Policy


def lateness(metadata: dict[str, Any], policy: Policy) -> Lateness:
    """Count from the upload, since a regrade runs later.

    A student's own date on Gradescope is an extension. The assignment's date there counts only
    if the course file has none.
    """
    users = metadata.get("users") or []
    common = _parse_time((metadata.get("assignment") or {}).get("due_date"))
    own = [_parse_time((user.get("assignment") or {}).get("due_date")) for user in users]
    dates = [date for date in own if date != common] + [common] * (policy.due is None)
    granted = max(filter(None, dates), default=None)
    return policy.lateness(_parse_time(metadata.get("created_at")), map(_names, users), granted)


def left_to_staff(late: Lateness, score: float, policy: Policy) -> str:
    """Tell staff how much of the late penalty to take from the written answers.

    Args:
        score: The autograded points. The autograder takes the penalty only from these.
    """
    written = sum(policy.written.values())
    if not late.share or not written:
        return ""
    if late.share < 1 and not late.of_maximum:
        return (
            f"Take {late.share * 100:g}% off each written answer's mark, with a point adjustment: "
            f"a mark of 5 becomes {5 * (1 - late.share):g}."
        )
    rest = round(late.penalty(score + written, policy.max_total) - score, 4)
    if rest <= 0:
        return ""
    if rest >= written:
        return "Give each written answer 0 points."
    return (
        f"Take {rest:g} points in all off the written answers' marks, with point adjustments. "
        "If they earn less than that, give each 0."
    )


def _names(user: dict[str, Any]) -> list[str]:
    names = [str(user[key]) for key in ("email", "sid", "name") if user.get(key)]
    return names + [name.partition("@")[0] for name in names if "@" in name]


def _parse_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text.replace("Z", "+00:00")) if text else None
