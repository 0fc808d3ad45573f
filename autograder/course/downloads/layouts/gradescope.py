"""Gradescope: a folder for each submission, and `submission_metadata.yml` for whose it is."""

import re
from collections import defaultdict
from typing import Any

from autograder.common.errors import InputError
from autograder.course.downloads.files import File
from autograder.course.downloads.layouts.common import Sorted, text_of, timed
from autograder.course.downloads.submissions import Student, Submission
from autograder.course.downloads.times import parse_time


def sort(files: list[File]) -> Sorted | None:
    metadata = next((file for file in files if file.parts == ("submission_metadata.yml",)), None)
    if metadata is None:
        return None
    folders = defaultdict(list)
    for file in files:
        if file is not metadata:
            folders[file.parts[0]].append(file)
    submissions = []
    for folder, entry in _gradescope_entries(metadata).items():
        students = [_submitter(each, folder) for each in entry.get(":submitters") or [{}]]
        students.sort(key=lambda student: student.id)
        absent = File((folder, ""), problem="The export holds no file for this submission.")
        when = entry.get(":created_at", "")
        submissions.append(
            Submission(
                ("gradescope", *(name for student in students for name in student.names)),
                "+".join(student.id for student in students),
                students,
                [timed(file, when) for file in folders.pop(folder, [absent])],
                due=parse_time(entry.get("bellmark_due", "")),
            )
        )
    return Sorted(submissions, [file for own in folders.values() for file in own])


def _submitter(fields: dict[str, str], folder: str) -> Student:
    sid, email, name = (fields.get(key, "") for key in (":sid", ":email", ":name"))
    sid, email = ("" if value in ("null", "~") else value for value in (sid, email))
    keys = [(kind, value) for kind, value in (("sid", sid), ("email", email)) if value]
    return Student(sid or email or f"{name}_{folder}".lstrip("_"), name, keys)


def _gradescope_entries(metadata: File) -> dict[str, dict[str, Any]]:
    import yaml

    # Old results are most of the file, and hold the stray "..." lines that break a parser.
    kept, section = [], ""
    for line in text_of(metadata).replace("\r\n", "\n").split("\n"):
        if key := re.match(r"submission_\w+:|  ['\"]?:(\w+)['\"]?:", line):
            section = key[1]
        if section not in ("results", "history") and line != "...":
            kept.append(line)
        elif section == "results" and re.match(r" {6}bellmark_due: ['\"]?\d", line):
            kept.append(line[4:])  # the deadline that our autograder used for this student
    try:
        # The base loader leaves all values as text, so an id keeps its leading zeros.
        entries = yaml.load("\n".join(kept), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise InputError(f"Gradescope's {metadata.name} is damaged: {error}") from error
    if not isinstance(entries, dict) or not all(isinstance(e, dict) for e in entries.values()):
        raise InputError(f"Gradescope's {metadata.name} lists no submissions. {metadata.problem}")
    return entries
