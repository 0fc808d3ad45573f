"""The students, submissions and files that are found in a download."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, TypeAlias

from autograder.common.names import person_key
from autograder.common.results import Hold
from autograder.course.downloads.files import File

Key: TypeAlias = tuple[str, str]
"""The kind of an identifier, and its value. The kinds are "canvas" and "moodle" (those platforms'
own numbers), "sid", "login", "email", "submission" (an id of ours),
"name" (another name that they go by) and "any"."""

_NOT_IN_A_FILE_NAME = r'[\x00-\x1f/\\<>:"|?*]' if os.name == "nt" else r"[\x00-\x1f/\\]"


@dataclass(eq=False, slots=True)
class Student:
    id: str
    name: str = ""
    keys: list[Key] = field(default_factory=list)
    line: int | None = None
    """Their line in the gradebook."""

    @property
    def names(self) -> list[str]:
        """Every id and name under which the course file may give them an extension."""
        return [self.id, self.name, *(value for _, value in self.keys)]


class Upload(NamedTuple):
    file: File
    attempt: tuple[float, ...] = ()
    """Equal among the files of one attempt, and greater for a later attempt."""
    when: datetime | None = None
    marked_late: bool = False
    order: int = 0
    """Greater for the later of one attempt's files, where that is known."""
    time_unread: str = ""
    """A time that was given but not understood."""
    own_name: tuple[str, ...] = ()
    """The file's path as its author had it, where the platform changed that."""


@dataclass(eq=False, slots=True)
class Submission:
    """Everything from one student or one group."""

    owner: tuple[str, ...]
    """The platform and its id for them. Uploads are joined only if this is equal."""
    id: str
    students: list[Student]
    uploads: list[Upload]
    flags: list[str] = field(default_factory=list)
    return_folder: str = ""
    """The folder in which the platform takes feedback back."""
    when: datetime | None = None
    """The time that a roster or a worksheet gives."""
    origin: str = ""
    """The name of the folder or the download that it was first found in."""
    holds: list[Hold] = field(default_factory=list)
    due: datetime | None = None
    """The platform's own deadline for them, such as a Moodle override."""
    time_unread: str = ""
    """A time that a roster or a worksheet gives, but that was not understood."""

    @property
    def ids(self) -> list[str]:
        return [self.id, *(student.id for student in self.students)]


class Stray(NamedTuple):
    name: str
    reason: str


class Ids:
    """Gives out ids that are safe as folder names, and distinct even where case is ignored."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(person_key, taken))
        self._copies: dict[str, int] = {}

    def claim(self, wish: str) -> str:
        base = re.sub(_NOT_IN_A_FILE_NAME, "_", wish).encode()[:240].decode(errors="ignore")
        name = base = base if base.strip(". ") else "unnamed"
        while person_key(name) in self._taken:
            self._copies[base] = self._copies.get(base, 1) + 1
            name = f"{base} ({self._copies[base]})"
        self._taken.add(person_key(name))
        return name
