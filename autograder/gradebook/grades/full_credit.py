"""Full credit for a faulty question takes the place of anyone's mark on it."""

from collections.abc import Iterable, Mapping

from autograder.course.rules.policy import FULL_CREDIT, Policy
from autograder.course.sheets.marks import Mark
from autograder.gradebook.class_work import FileToGrade


def with_full_credit(
    marks: Mapping[str, dict[str, Mark]], files: Iterable[FileToGrade], policy: Policy
) -> dict[str, dict[str, Mark]]:
    """`Policy.rescale` gives an autograded question its points, so its mark is only a comment."""
    found = dict(marks)
    for submission, _, key in files if policy.full_credit else ():
        credit = {
            id: Mark(policy.written.get(id), FULL_CREDIT, "", "the course file", file=key)
            for id in sorted(policy.full_credit)
        }
        for owner in submission.ids:
            found[owner] = found.get(owner, {}) | credit
    return found
