"""Moodle: a folder or a prefix like `Ada Quill_1234_assignsubmission_file`."""

import re

from autograder.course.downloads.files import File
from autograder.course.downloads.layouts.common import Sorted, matching, own_name, owners, single
from autograder.course.downloads.submissions import Upload

_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_(?P<original>.*))?"
)


def sort(files: list[File]) -> Sorted | None:
    matches, rest = matching(_NAME, files)
    owner = owners("moodle", ((found["number"] or "", found["name"]) for found, _ in matches))
    submissions = []
    for found, file in matches:
        name, number = found["name"], found["number"] or ""
        id = f"{name}_{number}".strip("_")
        upload = Upload(file, own_name=own_name(file, found["original"]))
        submission = single(owner[number, name], id, name, [("moodle", number)], upload)
        # Moodle before 4.1 needs the last underscore, and later versions accept it.
        submission.return_folder = f"{id}_assignsubmission_file_"
        submissions.append(submission)
    return Sorted(submissions, rest) if matches else None
