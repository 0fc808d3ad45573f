"""The graded folders of a term, brought up to date and put in order of deadline."""

import contextlib
import io
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.common.errors import InputError
from autograder.common.names import id_key, person_key
from autograder.gradebook.grades.student_grade import StudentGrade
from autograder.gradebook.pipeline import Run, run_class
from autograder.gradebook.request import Request
from autograder.gradebook.saved_options import last_request


class Graded(NamedTuple):
    """One homework of the term."""

    request: Request
    run: Run

    @property
    def name(self) -> str:
        return self.request.homework.name

    @property
    def deadline(self) -> float:
        return self.run.policy.due.timestamp() if self.run.policy.due else math.inf


def refreshed(request: Request) -> Graded:
    """Repeat the folder's last run, with the marks and the course file as they are now."""
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            return Graded(request, run_class(request))
    except InputError as error:
        raise InputError(f"For {request.homework.name}: {error}") from None


def in_order(outs: Sequence[Path]) -> list[Graded]:
    requests: dict[str, Request] = {}
    for request in map(last_request, outs):
        name = request.homework.name
        if (other := requests.setdefault(name, request)) is not request:
            raise InputError(
                f"{name} is given twice, as {other.out} and {request.out}. Give one folder for "
                "each homework."
            )
    return sorted(map(refreshed, requests.values()), key=lambda each: (each.deadline, each.name))


def by_student(term: Sequence[Graded]) -> Iterator[dict[str, StudentGrade]]:
    """Yield each student's grades by homework.

    Ids that differ only in case or leading zeros are one student, unless one homework has both.
    """
    alike = defaultdict(list)
    for homework in term:
        for grade in homework.run.report.grades:
            alike[id_key(grade.id)].append((homework.name, grade))
    for _, found in sorted(alike.items()):
        are_several = len(dict(found)) < len(found)
        students: dict[str, dict[str, StudentGrade]] = defaultdict(dict)
        for name, grade in found:
            students[person_key(grade.id) if are_several else ""][name] = grade
        yield from students.values()
