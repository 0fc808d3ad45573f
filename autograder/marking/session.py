"""What the parts of the marking page share: the class, the marks, and the one way to save."""

import threading
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from autograder.common.errors import InputError
from autograder.common.rubrics import Item
from autograder.course.sheets.marks import TOTAL, Mark
from autograder.gradebook.by_hand.joining import joined, mark_of, rubrics_of
from autograder.gradebook.by_hand.journal import E, ItemEdited, Journal, Marked
from autograder.gradebook.class_list import Listed, load_class_list
from autograder.gradebook.store.folder import OutputFolder
from autograder.gradebook.store.records import Record
from autograder.marking.totals import Totals

MOST_DAYS = 3650.0


class Overtaken(Exception):
    """Someone else has changed the same thing since this marker was shown it."""


class Current(NamedTuple):
    """The state of one mark."""

    mark: Mark | None
    """The one that counts."""
    entries: list[Marked]
    """The page's entries that stand. A new one names their ids in `replaces`."""
    sheet: Mark | None
    """What a sheet gives. A new entry that is made in sight of it has `sheet[:2]` as `over`."""


class Session:
    """Every request holds `lock`, and begins with `catch_up`."""

    def __init__(self, out: Path) -> None:
        self.out, self.lock = OutputFolder(out.resolve()), threading.RLock()
        self.journal, self.totals = Journal(self.out.path), Totals(self.out.path)
        self._loaded_at = -1
        self.catch_up()

    def catch_up(self) -> None:
        """Take in other pages' marks, and the class as the last run left it."""
        if new := self.journal.catch_up():
            self.totals.note_change()
        path = self.out.store / "class.json"
        is_stale = (
            written_at := path.stat().st_mtime_ns if path.exists() else 0
        ) != self._loaded_at
        if is_stale:
            self.listed, self._loaded_at = load_class_list(self.out.path), written_at
            self.members: dict[str, list[Listed]] = defaultdict(list)
            for student in self.listed.students:
                self.members[student.owner].append(student)
        if is_stale or any(isinstance(entry, ItemEdited) for entry in new):
            self._load_rubrics()

    def _load_rubrics(self) -> None:
        self.rubrics: dict[str, dict[str, Item]] = rubrics_of(self.listed.outline, self.journal)

    def record(self, key: str) -> Record | None:
        return self.out.cached(f"results/{key}", Record) if key else None

    def worth(self, question: str) -> float | None:
        """Return what a question, or the total, is worth in this course."""
        listed = self.listed
        other = listed.max_total if question == TOTAL else listed.points.get(question)
        return listed.written.get(question, other)

    def current(self, owner: str, question: str) -> Current:
        standing = self.journal.standing("mark", owner, question)
        entries = [entry for entry in standing if isinstance(entry, Marked)]
        rubric, own = self.rubrics.get(question, {}), self.listed.outline.written.get(question, 0)
        marks = [mark_of(entry, rubric, own, self.worth(question)) for entry in entries]
        sheet = self.listed.sheet_marks.get(owner, {}).get(question)
        return Current(joined(sheet, entries, marks), entries, sheet)

    def save(self, who: str, *entries: E) -> list[E]:
        """Save all of the entries or none. Each `replaces` the ids that its marker was shown."""
        checked = []
        for entry in entries:
            standing = self.journal.standing(*entry.subject)
            if unseen := [each for each in standing if each.id not in entry.replaces]:
                raise Overtaken(f"{unseen[-1].who} has just changed this. Look at it again.")
            if isinstance(entry, Marked) and entry.points is not None:
                worth, listed = self.worth(entry.question), self.listed
                most = MOST_DAYS if worth is None else worth
                if entry.question == TOTAL:  # extra credit counts too
                    most = round(sum((listed.points | listed.written).values()), 4)
                if not 0 <= entry.points <= most:
                    raise InputError(f"Give from 0 to {most:g}.")
                entry = replace(entry, out_of=worth)
            checked.append(entry)
        saved = self.journal.add(who, *checked)
        if any(isinstance(entry, ItemEdited) for entry in saved):
            self._load_rubrics()
        self.totals.note_change()
        return saved
