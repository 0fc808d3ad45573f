"""Moodle: a folder or a prefix like `Ada Quill_1234_assignsubmission_file`."""

import re

from autograder.intake.files import File
from autograder.intake.layouts.common import Sorted, matching, single
from autograder.intake.submissions import Upload

_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_.*)?")


def sort(files: list[File]) -> Sorted | None:
    matches, rest = matching(_NAME, files)
    submissions = []
    for found, file in matches:
        name, number = found["name"], found["number"] or ""
        id = f"{name}_{number}".strip("_")
        submission = single(("moodle", id), id, name, [("moodle", number)], Upload(file))
        submission.return_folder = f"{id}_assignsubmission_file"
        submissions.append(submission)
    return Sorted(submissions, rest) if matches else None
