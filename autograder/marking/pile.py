"""The answers to one written question: which are left to mark, and who has which open."""

import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.common.errors import InputError
from autograder.course.sheets.marks import version_of
from autograder.gradebook.class_list import Listed
from autograder.marking.session import Overtaken, Session

LEASE_SECONDS = 150.0
"""An open tab renews its lease. Browsers let a hidden tab do so only once a minute."""


@dataclass(slots=True)
class Answer:
    handle: str
    """What the page calls it. It says nothing of whose it is."""
    owner: str
    key: str
    version: str
    is_empty: bool
    is_in_doubt: bool
    """Whether the grader may have missed the answer, or read the wrong file."""
    is_done: bool = False
    is_untouched: bool = True
    comment: str = ""

    @property
    def is_plain_blank(self) -> bool:
        return self.is_empty and self.is_untouched and not self.is_in_doubt


class Pile:
    """In an order of its own, with the blank answers last."""

    def __init__(self, session: Session, question: str) -> None:
        self.session, self.question = session, question
        self.answers: dict[str, Answer] = {}
        self._salt = secrets.token_bytes(16)
        self._leases: dict[str, tuple[str, float]] = {}
        self._texts: dict[str, tuple[str, bool]] = {}
        self._listed = session.listed
        self._gather()

    def catch_up(self) -> None:
        if (listed := self.session.listed) is not self._listed:
            if listed.outline.cache_key != self._listed.outline.cache_key:
                self._texts.clear()
            self._listed = listed
            self._gather()

    def _gather(self) -> None:
        found = []
        for owner, (first, *_) in self.session.members.items():
            if first.key not in self._texts and (record := self.session.record(first.key)):
                text = record.result.written.get(self.question, "")
                self._texts[first.key] = version_of(text), not text.strip()
            if first.key in self._texts:
                handle = hashlib.blake2s(owner.encode(), key=self._salt, digest_size=8).hexdigest()
                is_in_doubt = _is_in_doubt(first, self.question)
                found.append(Answer(handle, owner, first.key, *self._texts[first.key], is_in_doubt))
                self.refresh(found[-1])
        found.sort(key=lambda answer: (answer.is_empty, answer.handle))
        self.answers = {answer.handle: answer for answer in found}

    def refresh(self, answer: Answer) -> Answer:
        """Take in the answer's mark. One that was made for another text still needs a look."""
        mark = self.session.current(answer.owner, self.question).mark
        answer.is_untouched = not mark or mark.is_blank
        answer.comment = mark.comment if mark else ""
        answer.is_done = bool(
            mark and mark.points is not None and mark.version in ("", answer.version)
        )
        return answer

    def take(self, tab: str, handle: str) -> Answer:
        """Lease this answer to the tab, in place of the one that it had."""
        if handle not in self.answers:
            raise InputError("That answer is no longer in the class.")
        if handle in self._taken(tab):
            raise Overtaken("Another marker has that answer open.")
        self._leases[tab] = handle, time.monotonic() + LEASE_SECONDS
        return self.refresh(self.answers[handle])

    def take_next(self, tab: str, after: str, marked_too: bool) -> Answer | None:
        """Go round the pile, so that an answer that was skipped comes up again."""
        handles = list(self.answers)
        start = handles.index(after) + 1 if after in self.answers else 0
        taken = self._taken(tab)
        for handle in handles[start:] + handles[:start]:
            answer = self.answers[handle]
            # It is looked at afresh, since another `bellmark mark` may share the folder.
            is_wanted = marked_too or not (answer.is_done or self.refresh(answer).is_done)
            if is_wanted and handle not in taken:
                return self.take(tab, handle)
        self.release(tab)
        return None

    def release(self, tab: str) -> None:
        self._leases.pop(tab, None)

    def blanks(self, tab: str) -> Iterator[Answer]:
        taken = self._taken(tab)
        return (a for a in self.answers.values() if a.is_plain_blank and a.handle not in taken)

    def comments(self) -> list[str]:
        """Return those in use, the commonest first."""
        used = Counter(answer.comment for answer in self.answers.values() if answer.comment)
        return [comment for comment, _ in used.most_common(100)]

    def _taken(self, tab: str) -> set[str]:
        now = time.monotonic()
        return {handle for by, (handle, end) in self._leases.items() if by != tab and end > now}


def _is_in_doubt(student: Listed, question: str) -> bool:
    is_held = any(question in hold.questions or not hold.questions for hold in student.holds)
    is_flagged = any(f"heading of {question} " in flag for flag in student.flags)
    return is_held or is_flagged or student.status == "fault"
