"""What a run tells the TA when it ends."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from autograder.common.names import person_key
from autograder.course.downloads.reading import Intake
from autograder.course.rules.lateness import LatePolicy
from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import DAYS_LATE, looks_like_marks
from autograder.gradebook.grades.student_grade import RUN_TERM, StudentGrade
from autograder.gradebook.request import REWRITTEN

MAX_WARNINGS = 10
"""The most to print in the terminal. The report has them all."""


def ignored_marks(out: Path, read: Iterable[Path]) -> Iterator[str]:
    """Name each sheet of marks in the output folder that the run did not read."""
    known = {path.resolve() for path in (*read, *(out / name for name in REWRITTEN))}
    for path in sorted(out.iterdir()):
        if path.resolve() not in known and looks_like_marks(path):
            yield (
                f"{path.name} in the output folder was ignored, so no mark in it counts. "
                f"To use it, give --marks {shlex.quote(str(path))}."
            )


def warning_lines(warnings: Sequence[str]) -> Iterator[str]:
    yield from (f"Warning: {warning}" for warning in warnings[:MAX_WARNINGS])
    if rest := warnings[MAX_WARNINGS:]:
        yield f"Warning: and {len(rest)} more, which are at the top of the report."


def doubts(grades: Sequence[StudentGrade], policy: Policy, n_gone: int) -> Iterator[str]:
    if n_gone:
        yield f"Left out, but in the last run: {n_gone}. Give every download each time."
    names = {person_key(n) for s in grades for n in [s.submission.id, *s.student.names]}
    if unknown := [name for name in policy.extended if name not in names]:
        yield f"These extensions match nobody here: {', '.join(unknown)}."
    untimed = [s for s in grades if s.key and not s.when and s.points(DAYS_LATE) is None]
    # Canvas gives no times, but it does say who was late.
    untimed = [s for s in untimed if s.submission.owner[0] != "canvas"]
    if policy.due and (n := sum(DAYS_LATE not in s.held_questions for s in untimed)):
        yield f"Submissions with no known time, which count as on time: {n}."
    if policy.late != LatePolicy() and not (policy.due or any(s.submission.due for s in grades)):
        yield "The course has a late policy, but this homework has no due date."
    if n := sum(bool(s.holds) and s.late.awaits_slip_days for s in grades):
        yield f"Late totals that are held until their slip days are counted: {n}. {RUN_TERM}"
    spent = {s.id: s.late.slip_days for s in grades if not s.late.awaits_slip_days}
    if freed := [id for id, g in policy.grants.items() if spent.get(id, g.slip_days) < g.slip_days]:
        yield f"Slip days are free again for later homeworks: {', '.join(freed)}. {RUN_TERM}"


def headline(intake: Intake, n: int, n_graded: int) -> str:
    layouts = f" from {' and '.join(sorted(intake.layouts))}" * bool(intake.layouts)
    return f"{n} submission{'s' * (n != 1)}{layouts}: {n_graded} graded, {n - n_graded} unchanged."


def next_steps(grades: Sequence[StudentGrade], out: Path) -> list[str]:
    waiting = [
        s
        for s in grades
        if any(RUN_TERM not in hold.advice for hold in s.holds)
        or (s.total is None and s.written is None and s.score is not None)
    ]
    command = f"bellmark mark {shlex.quote(str(out))}"
    return [f"To mark answers and clear holds, run: {command}"] if waiting else []


def counts(grades: Sequence[StudentGrade], intake: Intake, n_moved: int) -> list[str]:
    statuses = [grade.status for grade in grades]
    unmarked = sum(s.total is None and s.written is None and s.score is not None for s in grades)
    labelled = {
        "Not graded, through a fault of the grader": statuses.count("fault"),
        "Held until a person clears them (the report says how)": sum(bool(s.holds) for s in grades),
        "Needs a person": sum(bool(grade.concerns) for grade in grades),
        "Missing": statuses.count("missing"),
        "Stray files": len(intake.strays),
        "Scores that moved (changes.csv)": n_moved,
        "Waiting for written marks": unmarked,
    }
    return [f"{label}: {count}" for label, count in labelled.items() if count]
