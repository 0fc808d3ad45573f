"""Brightspace: a folder or a prefix like `1234-567 - Ada Quill - Mar 1, 2026 1110 PM`."""

import re

from autograder.course.downloads.files import File
from autograder.course.downloads.layouts.common import (
    Sorted,
    matching,
    own_name,
    owners,
    single,
    timed,
)

_NAME = re.compile(
    r"(?P<numbers>\d+-\d+) ?- (?P<who>.+?)"
    r" ?- (?P<time>(?:(?!- ).)*\b20\d\d\b.*?\d\d(?:\s?[AaPp][Mm])?)(?: ?- (?P<original>.+))?"
)
_STUDENT_NUMBER = re.compile(r"\b[A-Za-z]{0,3}\d{5,}\b")
"""Some sites put this before or after the student's name."""


def _name(found: re.Match[str]) -> str:
    parts = (part.strip(" -") for part in _STUDENT_NUMBER.sub("", found["who"]).split(" - "))
    return next(filter(None, parts), found["who"])


def sort(files: list[File]) -> Sorted | None:
    matches, rest = matching(_NAME, files)
    owner = owners("brightspace", ((found["numbers"], _name(found)) for found, _ in matches))
    submissions = []
    for found, file in matches:
        name, numbers = _name(found), found["numbers"]
        upload = timed(file, found["time"])._replace(own_name=own_name(file, found["original"]))
        id = f"{name}_{numbers.partition('-')[0]}"
        keys = [("sid", number) for number in _STUDENT_NUMBER.findall(found["who"])]
        submission = single(owner[numbers, name], id, name, keys, upload)
        submission.return_folder = file.parts[0] if len(file.parts) > 1 else ""
        submissions.append(submission)
    rest = [file for file in rest if file.parts != ("index.html",)]
    return Sorted(submissions, rest) if matches else None
