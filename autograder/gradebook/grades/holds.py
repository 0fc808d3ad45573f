"""Which holds keep a total pending, and which row of marks clears each."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from autograder.common.results import Hold, Result
from autograder.course.downloads.submissions import Submission, Upload
from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import DAYS_LATE, REVIEWED, TOTAL, Mark
from autograder.course.sheets.tables import csv_text
from autograder.gradebook.store.cache_key import digest

CHOOSE_ONE = "Choose one with `bellmark mark`, or mend the row."
"""The advice on two marks that differ. Accepting does not settle them."""
_CAUSE = "cause-"

_WORKSHEET = "Give Moodle's grading worksheet as --gradebook, which has the times."
_ROSTER = 'A roster\'s "submitted" column can give it.'
_TIMED = {"moodle": _WORKSHEET} | dict.fromkeys(
    ("brightspace", "blackboard", "gradescope"), _ROSTER
)
"""The platforms that know when work came, and how to supply a time that their download lacks."""


class OpenHold(NamedTuple):
    """A hold that no mark has cleared."""

    cause: str
    questions: tuple[str, ...]
    """The questions that still need a mark, or `days_late`. Empty means the whole score."""
    advice: str

    def __str__(self) -> str:
        return f"Held: {self.cause} {self.advice}"


def about_time(submission: Submission, upload: Upload, policy: Policy) -> list[Hold]:
    """Hold work whose late penalty is unknown. A plain file with no time counts as on time."""
    if not policy.late.has_cost:
        return []
    when, due = upload.when or submission.when, policy.due or submission.due
    unread = "" if upload.when else submission.time_unread or ("" if when else upload.time_unread)
    if upload.marked_late and not (when and due):
        lacking = "the course file has no due date" if when else "gives no time"
        cause = f"The platform marks it late, but {lacking}."
    elif unread and (due or when):
        cause = f"The time {unread!r} was not understood, so it may be late."
    elif due and not when and submission.owner[0] in _TIMED:
        cause = f"Its time is not known, so it may be late. {_TIMED[submission.owner[0]]}"
    else:
        return []
    return [Hold(cause, (DAYS_LATE,))]


def about_old_time(submission: Submission, policy: Policy) -> list[Hold]:
    """Hold a new file whose time comes from a sheet that was downloaded for an earlier file."""
    cause = (
        "The file has changed, but its time in the gradebook or roster has not, so it may be late. "
        "Download that sheet again."
    )
    matters = policy.late.has_cost and (policy.due or submission.due)
    return [Hold(cause, (DAYS_LATE,))] if matters else []


def cause_key(cause: str) -> str:
    return _CAUSE + digest(cause.encode(errors="replace"))[:12]


def causes_in(version: str) -> set[str]:
    """A `reviewed` mark from the page has, as its version, the keys of the causes it accepts."""
    return {key for key in version.split() if key.startswith(_CAUSE)}


def accepted_causes(marks: Mapping[str, Mark]) -> set[str]:
    mark = marks.get(REVIEWED)
    return causes_in(mark.version) if mark and not mark.is_outdated else set()


def accepts_all(marks: Mapping[str, Mark]) -> bool:
    """A sheet's `reviewed` row names no causes, so it accepts whatever is said about that file."""
    return REVIEWED in marks and not (marks[REVIEWED].is_outdated or accepted_causes(marks))


def still_open(
    holds: Iterable[Hold], result: Result, marks: Mapping[str, Mark], policy: Policy, id: str
) -> list[OpenHold]:
    """Return the holds that are left. A mark that was made for an earlier file clears none."""
    entered = {key: m for key, m in marks.items() if m.points is not None or key == REVIEWED}
    current = {key for key, mark in entered.items() if not mark.is_outdated}
    found = [OpenHold(f"{q}: {m.dispute}", (q,), CHOOSE_ONE) for q, m in marks.items() if m.dispute]
    accepted = accepted_causes(marks)
    if TOTAL in current or accepts_all(marks):
        return found
    worth = policy.points | policy.written
    marked = current | {key for key, points in worth.items() if not points}
    settled = marked | {q.id for q in result.questions if q.score >= q.max_score}
    for hold in dict.fromkeys(holds):
        left = tuple(question for question in hold.questions if question not in settled)
        is_cleared = not left if hold.questions else marked >= worth.keys()
        if not is_cleared and cause_key(hold.cause) not in accepted:
            earlier = entered.keys() - current
            outdated = [entered[key] for key in (*left, TOTAL, REVIEWED) if key in earlier]
            found.append(OpenHold(hold.cause, left, _advice(id, left, outdated)))
    return found


def _advice(id: str, questions: tuple[str, ...], outdated: list[Mark]) -> str:
    if outdated:
        return (
            f"The mark in {outdated[0].place} was made for an earlier file. "
            "Check it against this one with `bellmark mark`, or change its points or its comment."
        )
    id, start = csv_text([[id]]).strip(), "Settle it with `bellmark mark`. Or"
    if questions == (DAYS_LATE,):
        return f"{start} add the row {id},{DAYS_LATE},DAYS,REASON to marks.csv."
    accept = f"{id},{REVIEWED},,REASON to accept the score as it stands"
    if len(questions) > 1:
        return f"{start} mark {', '.join(questions)} in marks.csv, or add the row {accept}."
    row = f"{id},{questions[0] if questions else TOTAL},POINTS,REASON"
    return f"{start} add the row {row} to marks.csv, or {accept}."
