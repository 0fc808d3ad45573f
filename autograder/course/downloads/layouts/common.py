"""What the layouts share."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import timezone, tzinfo
from typing import NamedTuple

from autograder.course.downloads.files import File
from autograder.course.downloads.submissions import Key, Stray, Student, Submission, Upload
from autograder.course.downloads.times import parse_time
from bellmark.reading.notebooks import Unreadable


class Sorted(NamedTuple):
    submissions: list[Submission]
    rest: list[File]
    strays: tuple[Stray, ...] = ()


def matching(
    pattern: re.Pattern[str], files: list[File]
) -> tuple[list[tuple[re.Match[str], File]], list[File]]:
    pairs = [(pattern.fullmatch(file.parts[0]), file) for file in files]
    return [(m, file) for m, file in pairs if m], [file for m, file in pairs if not m]


def single(
    owner: tuple[str, ...], id: str, name: str, keys: Iterable[Key], upload: Upload
) -> Submission:
    return Submission(owner, id, [Student(id, name, list(keys))], [upload])


def owners(
    platform: str, people: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], tuple[str, ...]]:
    """Identify each (number, name) by its number, since a name may change between downloads.

    A number that has two names within one download is not one person's.
    """
    names = defaultdict(set)
    for number, name in people:
        names[number].add(name)
    return {
        (number, name): (platform, number) if number and len(own) == 1 else (platform, number, name)
        for number, own in names.items()
        for name in own
    }


def own_name(file: File, original: str | None) -> tuple[str, ...]:
    """Return a file's path without what the platform added: its folder, or else a prefix."""
    return file.parts[1:] or (original or file.name,)


def timed(
    file: File, time: str, zone: tzinfo | None = None, course_zone: tzinfo | None = None
) -> Upload:
    """See `parse_time` for what the two time zones mean."""
    when = parse_time(time, zone, course_zone)
    in_order = when and when.replace(tzinfo=when.tzinfo or timezone.utc).timestamp()
    return Upload(
        file, (in_order,) if in_order else (), when, time_unread="" if when else time.strip()[:80]
    )


def text_of(file: File) -> str:
    with contextlib.suppress(Unreadable):
        return file.read().decode("utf-8-sig", errors="replace")
    return ""
