"""Take back entries of the journal, and bring back what they replaced."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from autograder.gradebook.by_hand.journal import Entry, FileChosen, Journal, Marked
from autograder.marking.session import Overtaken, Session


class _WholeJournal(Journal):
    """It also remembers the entries that were replaced."""

    def __init__(self, out: Path) -> None:
        self.entries: dict[str, Entry] = {}
        super().__init__(out)

    def catch_up(self) -> list[Entry]:
        new = super().catch_up()
        self.entries.update((entry.id, entry) for entry in new)
        return new


def take_back(session: Session, who: str, ids: list[str]) -> None:
    entries = _WholeJournal(session.out.path).entries
    marks: list[Marked] = []
    choices: list[FileChosen] = []
    for id in ids:
        entry = entries.get(id)
        standing = session.journal.standing(*entry.subject) if entry else []
        if entry is None or entry not in standing:
            raise Overtaken("Someone has just changed this. Look at it again.")
        others = [each for each in standing if each.id not in ids]
        seen, kept = tuple(each.id for each in standing), others or _before(entry, entries)
        if isinstance(entry, Marked):
            earlier = [each for each in kept if isinstance(each, Marked)]
            blank = Marked(entry.owner, entry.question)
            marks += [_again(session, each, seen) for each in earlier or [blank]]
        elif isinstance(entry, FileChosen):
            files = [each for each in kept if isinstance(each, FileChosen)]
            choices += [replace(f, replaces=seen) for f in files or [FileChosen(entry.owner, "")]]
    if marks:
        session.save(who, *marks)
    if choices:
        session.save(who, *choices)


def _again(session: Session, entry: Marked, seen: tuple[str, ...]) -> Marked:
    """Typed points keep their share of a question whose worth has changed."""
    points, worth = entry.points, session.worth(entry.question)
    if points and entry.out_of and worth is not None:
        points = round(points * worth / entry.out_of, 4)
    return replace(entry, points=points, replaces=seen)


def _before(entry: Entry, entries: Mapping[str, Entry]) -> list[Entry]:
    """An entry that brought an older one back stands for that one, so that undoing goes on."""

    def replaced(each: Entry) -> list[Entry]:
        return [entries[id] for id in each.replaces if id in entries]

    def content(each: Entry) -> Entry:
        return replace(each, id="", who="", when="", replaces=())

    for undone in replaced(entry):
        for older in replaced(undone):
            if content(older) == content(entry):
                return _before(older, entries)
    return replaced(entry)
