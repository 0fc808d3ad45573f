"""What a run tells the TA when it ends."""

from collections.abc import Iterator, Sequence

from autograder.classwork.standing import Standing
from autograder.course.lateness import LatePolicy
from autograder.course.policy import Policy
from autograder.intake.downloads import Intake
from autograder.names import person_key


def doubts(standings: Sequence[Standing], policy: Policy, n_gone: int) -> Iterator[str]:
    if n_gone:
        yield f"Left out, but in the last run: {n_gone}. Give every download each time."
    names = {person_key(n) for s in standings for n in [s.submission.id, *s.student.names]}
    if unknown := [name for name in policy.extended if name not in names]:
        yield f"These extensions match nobody here: {', '.join(unknown)}."
    if policy.due and (n := sum(bool(s.key) and s.when is None for s in standings)):
        yield f"Submissions with no known time, which count as on time: {n}."
    if policy.late != LatePolicy() and not policy.due:
        yield "The course has a late policy, but this homework has no due date."


def headline(intake: Intake, n: int, n_graded: int) -> str:
    layouts = f" from {' and '.join(sorted(intake.layouts))}" * bool(intake.layouts)
    return f"{n} submission{'s' * (n != 1)}{layouts}: {n_graded} graded, {n - n_graded} unchanged."


def counts(standings: Sequence[Standing], intake: Intake, n_moved: int) -> list[str]:
    statuses = [standing.status for standing in standings]
    unmarked = sum(s.total is None and s.score is not None for s in standings)
    labelled = {
        "Not graded, through a fault of the grader": statuses.count("fault"),
        "Need a look": sum(bool(standing.flags) for standing in standings),
        "Missing": statuses.count("missing"),
        "Stray files": len(intake.strays),
        "Scores that moved (changes.csv)": n_moved,
        "Waiting for written marks (marks.csv)": unmarked,
    }
    return [f"{label}: {count}" for label, count in labelled.items() if count]
