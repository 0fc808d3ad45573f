"""What still needs a person. Marks that the totals have not yet taken in already count here."""

from collections import defaultdict
from typing import NamedTuple

from autograder.course.sheets.marks import REVIEWED, TOTAL, Mark
from autograder.gradebook.by_hand.journal import FileChosen, Marked
from autograder.gradebook.class_list import Listed
from autograder.gradebook.grades.holds import CHOOSE_ONE, OpenHold, cause_key, causes_in
from autograder.marking.session import Session


class Concern(NamedTuple):
    kind: str
    """"Held", "Flag", "Marks differ" or "Not graded"."""
    cause: str
    questions: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Empty if accepting cannot settle it."""
        return cause_key(self.cause) if self.kind in ("Held", "Flag") else ""


def ids_of(session: Session, owner: str) -> list[str]:
    """Return the ids that marks can be under: the submission's, and each member's own."""
    return list(dict.fromkeys([owner, *(each.id for each in session.members[owner])]))


def concerns_of(session: Session, owner: str) -> list[Concern]:
    found: list[Concern] = []
    for student in session.members[owner]:
        if student.holds or student.flags or student.status == "fault":
            found += _of_student(session, student)
    return list(dict.fromkeys(found))


def _of_student(session: Session, student: Listed) -> list[Concern]:
    def marks(question: str) -> list[Mark]:
        ids = dict.fromkeys([student.owner, student.id])
        return [mark for id in ids if (mark := session.current(id, question).mark)]

    def is_marked(question: str) -> bool:
        return any(m.points is not None and m.file == student.key for m in marks(question))

    def left_of(hold: OpenHold) -> list[Concern]:
        if hold.advice == CHOOSE_ONE:
            disputes = [(q, m.dispute) for q in hold.questions for m in marks(q) if m.dispute]
            return [Concern("Marks differ", f"{q}: {text}", (q,)) for q, text in disputes]
        left = tuple(question for question in hold.questions if not is_marked(question))
        is_open = (left or not hold.questions) and not is_marked(TOTAL)
        return [Concern("Held", hold.cause, left)] if is_open else []

    found = [concern for hold in student.holds for concern in left_of(hold)]
    found += [Concern("Flag", flag) for flag in student.flags]
    if student.status == "fault" and student.total is None and not is_marked(TOTAL):
        found.append(Concern("Not graded", "The grader failed. Grade again, or give a total."))
    reviews = [mark for mark in marks(REVIEWED) if mark.file == student.key]
    accepted = {key for mark in reviews for key in causes_in(mark.version)}
    return [concern for concern in found if concern.key not in accepted]


def alike(session: Session) -> dict[tuple[str, str], list[str]]:
    """Return the submissions that share each question and unrecognised behaviour, most first.

    A held answer is left out, since a mark for the group would clear its hold unseen.
    """
    groups: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for student in session.listed.students:
        for loss in student.lost:
            is_held = any(loss.question in h.questions or not h.questions for h in student.holds)
            if loss.behaviour and not (loss.mistakes or is_held):
                groups[loss.question, loss.behaviour][student.owner] = None
    largest = sorted(groups.items(), key=lambda group: -len(group[1]))
    return {key: list(owners) for key, owners in largest if len(owners) > 1}


def unmarked(session: Session, owners: list[str], question: str) -> list[str]:
    def has_mark(id: str) -> bool:
        mark = session.current(id, question).mark
        return mark is not None and not mark.is_blank

    return [owner for owner in owners if not any(map(has_mark, ids_of(session, owner)))]


def settled(session: Session) -> list[list[Marked | FileChosen]]:
    """Return the entries of each action that stands, latest first, but for written marks."""
    journal, written = session.journal, session.listed.written
    marks = (entry for entries in journal.every(Marked) for entry in entries)
    entries: list[Marked | FileChosen] = [
        *(e for e in marks if e.comment and e.question not in written),
        *(e for choices in journal.every(FileChosen) for e in choices if e.name),
    ]
    actions = defaultdict(list)
    for entry in entries:
        actions[entry.when, entry.who].append(entry)
    return [actions[key] for key in sorted(actions, reverse=True)]
