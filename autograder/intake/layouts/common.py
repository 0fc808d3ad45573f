"""What the layouts share."""

import contextlib
import re
from collections.abc import Iterable
from datetime import datetime, timezone
from typing import NamedTuple

from autograder.intake.files import File
from autograder.intake.submissions import Key, Stray, Student, Submission, Upload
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


def timed(file: File, when: datetime | None) -> Upload:
    in_order = when and when.replace(tzinfo=when.tzinfo or timezone.utc).timestamp()
    return Upload(file, (in_order,) if in_order else (), when)


def text_of(file: File) -> str:
    with contextlib.suppress(Unreadable):
        return file.read().decode("utf-8-sig", errors="replace")
    return ""
