"""Take back what one browser tab did, latest first."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from autograder.common.errors import InputError
from autograder.gradebook.by_hand.journal import ItemEdited, Marked
from autograder.marking.session import Session


class Steps:
    """Undoing saves the earlier state anew, so it is refused if someone else has been there."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._steps: list[list[tuple[str, list[Any]]]] = []
        self._copies: dict[str, str] = {}

    def save(self, who: str, entries: Sequence[Any]) -> None:
        """Save marks, or rubric items, as one step."""
        before = [self._before(entry) for entry in entries]
        saved = self.session.save(who, *entries)
        self._steps.append([(new.id, old) for new, old in zip(saved, before, strict=True)])

    def undo(self, who: str) -> list[Marked | ItemEdited]:
        """Return the entries that were put back."""
        if not self._steps:
            raise InputError("There is nothing to undo.")
        earlier = []
        for id, entries in self._steps.pop():
            while id in self._copies:  # a later step replaced it, and was undone
                id = self._copies[id]
            earlier += [replace(entry, replaces=(id,)) for entry in entries]
        if not earlier:
            raise InputError(
                "A rubric item cannot be removed. You can edit it, or leave it unused."
            )
        saved = self.session.save(who, *earlier)
        self._copies |= {old.id: new.id for old, new in zip(earlier, saved, strict=True) if old.id}
        return list(saved)

    def _before(self, entry: Marked | ItemEdited) -> list[Any]:
        if isinstance(entry, ItemEdited):
            if not (item := self.session.rubrics[entry.question].get(entry.item)):
                return []
            standing = self.session.journal.standing(*entry.subject)
            return [*standing] or [replace(entry, text=item.text, points=item.points)]
        worth = self.session.worth(entry.question) or 0
        return [
            replace(old, points=round(old.points * worth / old.out_of, 4))
            if old.points and old.out_of
            else old
            for old in self.session.current(entry.owner, entry.question).entries
        ] or [Marked(entry.owner, entry.question)]
