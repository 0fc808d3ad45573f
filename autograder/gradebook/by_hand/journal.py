"""Every action on the marking page, as one line that is only ever added.

Each running page has a file of its own in OUT/marking, so copies of the output folder are merged by
putting their files together. An entry names those that it replaces, so clocks need not agree.
"""

import os
import secrets
import threading
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import TypeAlias, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from autograder.common.errors import InputError

FOLDER = "marking"
Subject: TypeAlias = tuple[str, ...]


class _Entry(Struct, kw_only=True, frozen=True, omit_defaults=True):
    id: str = ""
    who: str = ""
    when: str = ""
    replaces: tuple[str, ...] = ()


class Marked(_Entry, frozen=True, tag="mark"):
    """A mark, as a row of marks.csv is. One with no points, items or comment takes a mark back."""

    owner: str
    """The id of a student, or of a group's submission."""
    question: str
    """Or "total", "days_late" or "reviewed"."""
    points: float | None = None
    """Typed in. They count in place of the items'."""
    out_of: float | None = None
    """What the question was worth then. Typed points keep their share if that changes."""
    items: tuple[str, ...] = ()
    comment: str = ""
    version: str = ""
    """`version_of` the written answer that was shown. For "reviewed", the causes that were."""
    file: str = ""
    """The key of the file that was shown."""
    over: tuple[float | None, str] | None = None
    """The points and the comment that a sheet gave, if the marker was shown any."""

    @property
    def subject(self) -> Subject:
        return ("mark", self.owner, self.question)


class ItemEdited(_Entry, frozen=True, tag="item"):
    """A rubric item that was added or changed. Its points are in the homework's own."""

    question: str
    item: str
    text: str
    points: float

    @property
    def subject(self) -> Subject:
        return ("item", self.question, self.item)


class FileChosen(_Entry, frozen=True, tag="file"):
    """The file to grade for a submission, in place of the grader's choice."""

    owner: str
    name: str
    """Empty to go back to the grader's choice."""
    key: str = ""
    """A digest of all the files that there were to choose from."""
    reason: str = ""

    @property
    def subject(self) -> Subject:
        return ("file", self.owner)


Entry: TypeAlias = Marked | ItemEdited | FileChosen
E = TypeVar("E", Marked, ItemEdited, FileChosen)
_DECODER = msgspec.json.Decoder(Entry)


class Journal:
    """The entries of every marker of an output folder. Threads may share it."""

    def __init__(self, out: Path) -> None:
        self.folder = out / FOLDER
        self._own = self.folder / f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(6)}.jsonl"
        self._lock = threading.RLock()
        self._read_to: dict[Path, tuple[int, int]] = {}
        self._standing: defaultdict[Subject, dict[str, Entry]] = defaultdict(dict)
        self._replaced: set[str] = set()
        self.catch_up()

    def catch_up(self) -> list[Entry]:
        """Read and return what has been added since, by this page or by any other."""
        with self._lock:
            new = [e for path in sorted(self.folder.rglob("*.jsonl")) for e in self._unread(path)]
            for entry in new:
                self._take(entry)
            return new

    def standing(self, *subject: str) -> list[Entry]:
        """Return what nothing has replaced, oldest first. Two were made unaware of each other."""
        with self._lock:
            entries = self._standing.get(subject, {}).values()
            return sorted(entries, key=lambda entry: (datetime.fromisoformat(entry.when), entry.id))

    def every(self, kind: type[E]) -> list[list[E]]:
        """Return the standing entries of each subject of this kind."""
        with self._lock:
            tag = kind.__struct_config__.tag
            groups = (self.standing(*subject) for subject in self._standing if subject[0] == tag)
            return [[e for e in group if isinstance(e, kind)] for group in groups if group]

    def add(self, who: str, *entries: E) -> list[E]:
        """Put the entries on disk before returning. Each must name what it `replaces`."""
        when = datetime.now().astimezone().isoformat(" ", "milliseconds")
        stamped = [replace(entry, id=secrets.token_hex(8), who=who, when=when) for entry in entries]
        with self._lock:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            with self._own.open("ab") as stream:
                start = stream.tell()
                try:
                    stream.write(msgspec.json.Encoder().encode_lines(stamped))
                    stream.flush()
                    os.fsync(stream.fileno())
                except OSError:  # a full disk must not leave half a line before the next
                    os.truncate(self._own, start)
                    raise
            for entry in stamped:
                self._take(entry)
        return stamped

    def _take(self, entry: Entry) -> None:
        self._replaced.update(entry.replaces)
        standing = self._standing[entry.subject]
        standing[entry.id] = entry
        for id in self._replaced.intersection(standing):
            del standing[id]

    def _unread(self, path: Path) -> list[Entry]:
        """A last line with no end is still being written, or its writer was killed."""
        position, lines_before = self._read_to.get(path, (0, 0))
        if path.name.startswith("._") or path.stat().st_size <= position:
            return []
        with path.open("rb") as stream:
            stream.seek(position)
            *lines, rest = stream.read().split(b"\n")
            self._read_to[path] = stream.tell() - len(rest), lines_before + len(lines)
        entries = []
        for number, line in enumerate(lines, start=lines_before + 1):
            try:
                entries += [_DECODER.decode(line)] if line.strip() else []
            except (msgspec.DecodeError, UnicodeError) as error:
                self._read_to[path] = position, lines_before
                raise InputError(
                    f"{path}, line {number} is damaged ({error}). Restore the file, or delete "
                    "that line and make its mark again."
                ) from None
        return entries
