"""The slip days that an output folder was granted. Every run of `bellmark grade` applies them."""

from msgspec import Struct

from autograder.course.rules.lateness import Grant
from autograder.gradebook.store.folder import OutputFolder


class Grants(Struct):
    by_student: dict[str, Grant] = {}
    earlier: list[str] = []
    """The homeworks that took slip days before this one."""


def load_grants(out: OutputFolder) -> Grants:
    advice = "Or delete it, and run `bellmark term` again."
    return out.saved("slip_days", Grants, advice) or Grants()


def save_grants(out: OutputFolder, grants: Grants) -> None:
    out.save("slip_days", grants)
