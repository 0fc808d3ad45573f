"""Brightspace: a folder or a prefix like `1234-567 - Ada Quill - Mar 1, 2026 1110 PM`."""

import re

from autograder.intake.files import File
from autograder.intake.layouts.common import Sorted, matching, single, timed
from autograder.intake.times import parse_time

_NAME = re.compile(
    r"(?P<numbers>\d+-\d+) ?- (?P<name>.+?)(?: - .+?)??"
    r" - (?P<time>(?:(?! - ).)*\b20\d\d\b.*?\d\d(?:\s?[AaPp][Mm])?)(?: ?- .+)?"
)


def sort(files: list[File]) -> Sorted | None:
    matches, rest = matching(_NAME, files)
    submissions = []
    for found, file in matches:
        name, numbers = found["name"], found["numbers"]
        upload = timed(file, parse_time(found["time"]))
        id = f"{name}_{numbers.partition('-')[0]}"
        submission = single(("brightspace", numbers, name), id, name, [], upload)
        submission.return_folder = file.parts[0] if len(file.parts) > 1 else ""
        submissions.append(submission)
    rest = [file for file in rest if file.parts != ("index.html",)]
    return Sorted(submissions, rest) if matches else None
