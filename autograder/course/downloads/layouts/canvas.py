"""Canvas: one flat folder, of files like `quillada_LATE_1234_567890_hw2-1.ipynb`."""

import re
from collections import defaultdict

from autograder.course.downloads.files import File
from autograder.course.downloads.layouts.common import Sorted, matching, own_name, single
from autograder.course.downloads.submissions import Upload

_NAME = re.compile(
    r"(?:(?P<anonymous_late>LATE_)(?=anon_))?(?P<name>[^A-Z\s]*?)_(?P<late>LATE_|late_)?"
    r"(?!20\d\d[01]\d[0-3]\d_[0-2]\d[0-5]\d[0-5]\d_)"  # a date and a time are not two ids
    r"(?P<user>[1-9]\d*|0\d{2,}|(?:(?<=^anon_)|(?<=^LATE_anon_))[A-Za-z\d]{5})_"
    r"(?:(?P<file>[1-9]\d{2,})_(?P<original>.+)|(?:text|link)\.html)"
)


def sort(files: list[File]) -> Sorted | None:
    matches, rest = matching(_NAME, files)
    by_user = defaultdict(list)
    for found, file in matches:
        by_user[found["user"]].append((int(found["file"] or 0), found, file))
    if not _is_surely_canvas([found for found, _ in matches], rest):
        return None
    submissions = []
    for user, own in by_user.items():
        own.sort(key=lambda entry: -entry[0])
        # A late file and an on-time file belong to different attempts.
        newest = {_is_late(found): number for number, found, _ in reversed(own)}
        replaced: dict[tuple[str, bool], int] = defaultdict(int)
        for number, found, file in own:
            late = _is_late(found)
            series = _series(found), late
            attempt, original = (newest[late], -replaced[series]), own_name(file, found["original"])
            upload = Upload(file, attempt, None, late, number, own_name=original)
            replaced[series] += 1
            id = f"{found['name']}_{user}".lstrip("_")
            name = "" if found["name"] == "anon" else found["name"]
            submissions.append(single(("canvas", user), id, name, [("canvas", user)], upload))
    return Sorted(submissions, rest)


def _is_late(found: re.Match[str]) -> bool:
    return bool(found["late"] or found["anonymous_late"])


def _series(found: re.Match[str]) -> str:
    """A file that is uploaded again gains -1, -2 and so on."""
    return re.sub(r"(-\d+)+(?=\.\w+$)", "", found["original"] or "")


def _is_surely_canvas(matches: list[re.Match[str]], rest: list[File]) -> bool:
    """Other files can have Canvas-like names by chance. A wrong guess would join two students."""
    uploads = [found for found in matches if found["file"]]
    users = {found["user"] for found in matches}
    notebooks = {_series(found) for found in uploads if found[0].endswith(".ipynb")}
    return (
        len(uploads) >= max(1, sum(file.suffix == ".ipynb" for file in rest))
        and len({found.group("user", "file") for found in uploads}) == len(uploads)
        and len({found.group("user", "name") for found in matches}) == len(users)
        and (len(users) > 1 or len(notebooks) < 2 or any(map(_is_late, uploads)))
    )
