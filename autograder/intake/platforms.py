"""How each platform names the files of its bulk download.

A layout takes a download's files, and returns a submission for each file that it recognises,
together with the files that it leaves over. It returns None for another platform's download.
"""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timezone
from typing import Any, NamedTuple

from autograder.errors import InputError
from autograder.intake.files import File
from autograder.intake.submissions import Key, Stray, Student, Submission, Upload
from autograder.intake.times import parse_time
from bellmark.reading.notebooks import Unreadable


class Sorted(NamedTuple):
    submissions: list[Submission]
    rest: list[File]
    strays: tuple[Stray, ...] = ()


_CANVAS = re.compile(
    r"(?:(?P<anonymous_late>LATE_)(?=anon_))?(?P<name>[^A-Z\s]*?)_(?P<late>LATE_|late_)?"
    r"(?!20\d\d[01]\d[0-3]\d_[0-2]\d[0-5]\d[0-5]\d_)"  # a date and a time are not two ids
    r"(?P<user>[1-9]\d*|0\d{2,})_"
    r"(?:(?P<file>[1-9]\d{2,})_(?P<original>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
_BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_(?:attempt|Versuch|tentative|intento|poging)_"
    r"(?P<time>\d{4}(?:-\d\d){5})(?:_.+|(?P<receipt>\.txt))"
)
_BRIGHTSPACE = re.compile(
    r"(?P<numbers>\d+-\d+) ?- (?P<name>.+?)(?: - .+?)??"
    r" - (?P<time>(?:(?! - ).)*\b20\d\d\b.*?\d\d(?:\s?[AaPp][Mm])?)(?: ?- .+)?"
)


def _matching(
    pattern: re.Pattern[str], files: list[File]
) -> tuple[list[tuple[re.Match[str], File]], list[File]]:
    pairs = [(pattern.fullmatch(file.parts[0]), file) for file in files]
    return [(m, file) for m, file in pairs if m], [file for m, file in pairs if not m]


def _single(
    owner: tuple[str, ...], id: str, name: str, keys: Iterable[Key], upload: Upload
) -> Submission:
    return Submission(owner, id, [Student(id, name, list(keys))], [upload])


def _timed(file: File, when: datetime | None) -> Upload:
    in_order = when and when.replace(tzinfo=when.tzinfo or timezone.utc).timestamp()
    return Upload(file, (in_order,) if in_order else (), when)


def canvas(files: list[File]) -> Sorted | None:
    matches, rest = _matching(_CANVAS, files)
    by_user = defaultdict(list)
    for found, file in matches:
        by_user[found["user"]].append((int(found["file"] or 0), found, file))
    if not _is_surely_canvas([found for found, _ in matches], rest):
        return None
    submissions = []
    for user, own in by_user.items():
        own.sort(key=lambda entry: -entry[0])
        replaced: dict[str, int] = defaultdict(int)
        for number, found, file in own:
            series = _series(found)
            late = bool(found["late"] or found["anonymous_late"])
            upload = Upload(file, (own[0][0], -replaced[series]), None, late, number)
            replaced[series] += 1
            id = f"{found['name']}_{user}".lstrip("_")
            name = "" if found["name"] == "anon" else found["name"]
            submissions.append(_single(("canvas", user), id, name, [("canvas", user)], upload))
    return Sorted(submissions, rest)


def _series(found: re.Match[str]) -> str:
    """A file that is uploaded again gains -1, -2 and so on."""
    return re.sub(r"(-\d+)+(?=\.\w+$)", "", found["original"] or "")


def _is_surely_canvas(matches: list[re.Match[str]], rest: list[File]) -> bool:
    """Such names are easily met by chance, and a wrong guess would join two students."""
    uploads = [found for found in matches if found["file"]]
    users = {found["user"] for found in matches}
    notebooks = {_series(found) for found in uploads if found[0].endswith(".ipynb")}
    return (
        len(uploads) >= max(1, sum(file.suffix == ".ipynb" for file in rest))
        and len({found.group("user", "file") for found in uploads}) == len(uploads)
        and len({found.group("user", "name") for found in matches}) == len(users)
        and (len(users) > 1 or len(notebooks) < 2)
    )


def moodle(files: list[File]) -> Sorted | None:
    matches, rest = _matching(_MOODLE, files)
    submissions = []
    for found, file in matches:
        name, number = found["name"], found["number"] or ""
        id = f"{name}_{number}".strip("_")
        submission = _single(("moodle", id), id, name, [("moodle", number)], Upload(file))
        submission.return_folder = f"{id}_assignsubmission_file"
        submissions.append(submission)
    return Sorted(submissions, rest) if matches else None


def blackboard(files: list[File]) -> Sorted | None:
    matches, rest = _matching(_BLACKBOARD, files)
    # Both the assignment's title and the username may hold underscores. The receipt tells.
    receipts = {found["head"]: _receipt(file) for found, file in matches if found["receipt"]}
    heads = [found["head"] for found, _ in matches]
    shared = os.path.commonprefix(heads).rpartition("_")[0]  # noqa: RUF071 (these are no paths)
    with_files = {found["head"] for found, _ in matches if not found["receipt"]}
    submissions = []
    for found, file in matches:
        head = found["head"]
        name, login = receipts.get(head, ("", ""))
        if head.endswith(f"_{login}"):
            logins = [login]
        else:
            cuts = [at for at, c in enumerate(head) if c == "_"]
            logins = [head[at + 1 :] for at in cuts if at <= max(len(shared), cuts[0])]
        if found["receipt"]:
            if head in with_files:
                continue
            file = file._replace(problem="The attempt has no file attached.")
        day, clock = found["time"][:10], found["time"][11:].replace("-", ":")
        upload = _timed(file, parse_time(f"{day} {clock}"))
        keys = [("login", each) for each in logins]
        submissions.append(_single(("blackboard", head), logins[-1], name, keys, upload))
    return Sorted(submissions, rest) if matches else None


def _receipt(file: File) -> tuple[str, str]:
    """Its first line is like "Name: Ada Quill (aquill)"."""
    found = re.match(r"[^:\n]+: *(.*) \((.+)\)\s*$", _text(file).partition("\n")[0])
    return (found[1], found[2]) if found else ("", "")


def _text(file: File) -> str:
    with contextlib.suppress(Unreadable):
        return file.read().decode("utf-8-sig", errors="replace")
    return ""


def brightspace(files: list[File]) -> Sorted | None:
    matches, rest = _matching(_BRIGHTSPACE, files)
    submissions = []
    for found, file in matches:
        name, numbers = found["name"], found["numbers"]
        upload = _timed(file, parse_time(found["time"]))
        id = f"{name}_{numbers.partition('-')[0]}"
        submission = _single(("brightspace", numbers, name), id, name, [], upload)
        submission.return_folder = file.parts[0] if len(file.parts) > 1 else ""
        submissions.append(submission)
    rest = [file for file in rest if file.parts != ("index.html",)]
    return Sorted(submissions, rest) if matches else None


def gradescope(files: list[File]) -> Sorted | None:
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
        when = parse_time(entry.get(":created_at", ""))
        submissions.append(
            Submission(
                ("gradescope", *(name for student in students for name in student.names)),
                "+".join(student.id for student in students),
                students,
                [_timed(file, when) for file in folders.pop(folder, [absent])],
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
    kept, keeping = [], True
    for line in _text(metadata).replace("\r\n", "\n").split("\n"):
        if key := re.match(r"submission_\w+:|  ['\"]?:(\w+)['\"]?:", line):
            keeping = key[1] not in ("results", "history")
        if keeping and line != "...":
            kept.append(line)
    try:
        # The base loader leaves all values as text, so an id keeps its leading zeros.
        entries = yaml.load("\n".join(kept), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise InputError(f"Gradescope's {metadata.name} is damaged: {error}") from error
    if not isinstance(entries, dict) or not all(isinstance(e, dict) for e in entries.values()):
        raise InputError(f"Gradescope's {metadata.name} lists no submissions. {metadata.problem}")
    return entries


def nbgrader(files: list[File], folder: str, assignments: list[str]) -> Sorted | None:
    """`folder` is the name of the one that holds the files; `assignments` are names to look for."""
    if any(file.parts[0] == "submitted" and len(file.parts) > 3 for file in files) and any(
        file.parts[0] in ("nbgrader_config.py", "gradebook.db", "source") for file in files
    ):
        files = [f._replace(parts=f.parts[1:]) for f in files if f.parts[0] == "submitted"]
        folder = "submitted"
    deep = [file for file in files if len(file.parts) > 2]
    stamps = {file.parts[:2]: file for file in deep if file.parts[2:] == ("timestamp.txt",)}
    students = {file.parts[0] for file in deep}
    if 2 * len(deep) <= len(files) or (folder != "submitted" and 2 * len(stamps) <= len(students)):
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
                file = File((*file.parts[:2], ""), problem="The folder holds no file to grade.")
            upload = _timed(file, parse_time(_text(stamp), timezone.utc) if stamp else None)
            submissions.append(_single(("nbgrader", id), id, "", [("any", id)], upload))
    absent = sorted(students - {submission.id for submission in submissions})
    strays = tuple(Stray(f"{id}/", f"It has no {assignment} folder.") for id in absent)
    return Sorted(submissions, [file for file in files if len(file.parts) <= 2], strays)
