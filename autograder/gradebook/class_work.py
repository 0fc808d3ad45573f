"""The data that the steps of the pipeline pass on."""

from collections.abc import Mapping
from typing import NamedTuple

from autograder.course.downloads.choosing import ChosenFile
from autograder.course.downloads.reading import Intake
from autograder.course.downloads.submissions import Submission
from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import Mark


class FileToGrade(NamedTuple):
    submission: Submission
    choice: ChosenFile
    key: str
    """A digest of its content, under which its result is stored."""


class ClassWork(NamedTuple):
    """What a class handed in, and the rules and marks that apply to it."""

    policy: Policy
    intake: Intake
    submissions: list[Submission]
    """Includes an empty one for each student who handed in nothing."""
    files: list[FileToGrade]
    marks: Mapping[str, Mapping[str, Mark]]
    """By id, and then by question."""
    mark_warnings: list[str]
    sheet_marks: Mapping[str, Mapping[str, Mark]]
    """Those of the marks that sheets give, before the marking page's are joined to them."""
