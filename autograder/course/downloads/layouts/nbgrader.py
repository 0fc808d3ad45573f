"""nbgrader: `submitted/STUDENT/ASSIGNMENT/`, with a `timestamp.txt` in each."""

from datetime import timezone, tzinfo

from autograder.common.errors import InputError
from autograder.course.downloads.files import CHECKPOINTS, File, empty_folder
from autograder.course.downloads.layouts.common import Sorted, single, text_of, timed
from autograder.course.downloads.submissions import Stray


def sort(
    files: list[File], folder: str, assignments: list[str], zone: tzinfo | None
) -> Sorted | None:
    """`folder` names the folder that holds the files. `assignments` are names to look for."""
    if any(file.parts[0] == "submitted" and len(file.parts) > 3 for file in files) and any(
        file.parts[0] in ("nbgrader_config.py", "gradebook.db", "source") for file in files
    ):
        files = [f._replace(parts=f.parts[1:]) for f in files if f.parts[0] == "submitted"]
        folder = "submitted"
    deep = [file for file in files if len(file.parts) > 2 and file.parts[1] != CHECKPOINTS]
    stamps = {file.parts[:2]: file for file in deep if file.parts[2:] == ("timestamp.txt",)}
    students = {file.parts[0] for file in deep}
    shallow = [file for file in files if len(file.parts) <= 2]
    if len(deep) <= len(shallow) or (folder != "submitted" and 2 * len(stamps) <= len(students)):
        return None
    present = {file.parts[1].casefold() for file in deep}
    assignment = next((name.casefold() for name in assignments if name.casefold() in present), None)
    if assignment is None:
        raise InputError(
            f"nbgrader's folder has no assignment named {' or '.join(assignments)}. "
            f"Give --assignment with one of: {', '.join(sorted(present))}."
        )
    submissions = []
    for file in deep:
        if file.parts[1].casefold() == assignment:
            id, stamp = file.parts[0], stamps.get(file.parts[:2])
            if file is stamp:
                file = empty_folder(file.parts[:2])
            time = (text_of(stamp).strip() or "an empty timestamp.txt") if stamp else ""
            upload = timed(file, time, timezone.utc, zone)
            submissions.append(single(("nbgrader", id), id, "", [("any", id)], upload))
    absent = sorted(students - {submission.id for submission in submissions})
    strays = tuple(Stray(f"{id}/", f"It has no {assignment} folder.") for id in absent)
    return Sorted(submissions, shallow, strays)
