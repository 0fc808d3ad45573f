"""Match submissions to the people of a roster or a gradebook. In doubt, there is no match."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from autograder.common.names import id_key, person_key
from autograder.course.downloads.submissions import Ids, Key, Student, Submission

_PLATFORM_KINDS = ("canvas", "moodle")
_BY_NAME = 2
"""The rank of the weakest evidence."""
_ABSENT = 10
"""Added to the rank of someone who is known only from the roster, so that work comes first."""


class Person(NamedTuple):
    """One line of a roster or a gradebook."""

    line: int
    name: str
    keys: list[Key]
    group: str = ""
    when: datetime | None = None
    due: datetime | None = None
    time_unread: str = ""

    @property
    def id(self) -> str:
        keys = sorted(self.keys, key=lambda key: key[0] in _PLATFORM_KINDS)
        return keys[0][1] if keys else self.name


def enrol(
    submissions: list[Submission], people: Sequence[Person], source: str, is_gradebook: bool
) -> list[Submission]:
    """Add names and ids from `people`. Return an empty submission for each unmatched person."""
    index = _Index(people)
    ids = Ids(id for submission in submissions for id in submission.ids)
    claims: dict[int, list[tuple[int, Submission, Student]]] = defaultdict(list)
    doubtful: set[int] = set()
    for submission in submissions:
        if members := index.group(submission):
            submission.students = [Student(ids.claim(p.id), p.name) for p in members]
            for student, person in zip(submission.students, members, strict=True):
                claims[person.line].append((0, submission, student))
            continue
        for student in submission.students:
            rank, found = index.find(student)
            rank += 0 if submission.uploads else _ABSENT
            if len(found) == 1:
                claims[found[0].line].append((rank, submission, student))
            elif found:
                doubtful.update(person.line for person in found)
                lines = " and ".join(str(person.line) for person in found[:5])
                submission.flags.append(f"{student.id} fits lines {lines} of {source}. {_ADVICE}")
            else:
                submission.flags.append(f"{student.id} is not in {source}.")

    absent = []
    for person in people:
        best = min((rank for rank, _, _ in claims[person.line]), default=0)
        winners = [(s, student) for rank, s, student in claims[person.line] if rank == best]
        if not winners:
            student = Student(ids.claim(person.id))
            flags = [f"A submission may be theirs. {_ADVICE}"] * (person.line in doubtful)
            absent.append(Submission(("absent",), student.id, [student], [], flags))
            winners = [(absent[-1], student)]
        if len(winners) == 1:
            submission, student = winners[0]
            student.name = person.name or student.name
            student.keys += person.keys
            student.line = person.line if is_gradebook else None
            submission.when = submission.when or person.when
            submission.due = submission.due or person.due
            submission.time_unread = submission.time_unread or person.time_unread
        for rank, submission, student in claims[person.line]:
            if best <= _BY_NAME < rank < _ABSENT + _BY_NAME and len(winners) == 1:
                # The gradebook shows that this line of the roster did submit after all.
                winners[0][1].keys += student.keys
                submission.students = []
            elif [(submission, student)] != winners:
                submission.flags.append(
                    f"{student.id} and another submission both fit line {person.line} of {source}."
                )
    return absent


_ADVICE = 'Say whose it is in a roster\'s "submission" column.'


class _Index:
    def __init__(self, people: Sequence[Person]) -> None:
        self.kinds = {kind for person in people for kind, _ in person.keys}
        self.groups: dict[str, dict[str, list[Person]]] = defaultdict(lambda: defaultdict(list))
        """Groups by name without punctuation, then by numbers: Canvas writes Team 1-1 as team11."""
        self.unpadded_groups: dict[str, dict[str, list[Person]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self.by: dict[tuple[str, str], dict[int, Person]] = defaultdict(dict)
        for person in people:
            if person.group:
                self.groups[_letters(person.group)][_numbered(person.group)].append(person)
                self.unpadded_groups[_unpadded(person.group)][_numbered(person.group)].append(
                    person
                )
            for kind, value in person.keys:
                for form in (kind, person_key(value)), (f"loose {kind}", _loose(value)):
                    self.by[form][person.line] = person
            for spelling in _spellings(person.name):
                self.by["name", spelling][person.line] = person

    def group(self, submission: Submission) -> list[Person]:
        """Return the members of the group that the submission is named after, if there is one."""
        if len(submission.students) > 1 or not submission.uploads:
            return []
        student = submission.students[0]
        if len(named := self.by.get(("submission", person_key(student.id)), {})) > 1:
            return list(named.values())
        rank, found = self.find(student)
        if found and rank < _BY_NAME and submission.owner[0] not in _PLATFORM_KINDS:
            return []  # student 12 is not group 12
        for name in filter(_letters, (student.name, student.id)):
            if len(alike := self.groups.get(_letters(name), {})) == 1:
                return next(iter(alike.values()))
            if _numbered(name) in alike and submission.owner[0] != "canvas":
                return alike[_numbered(name)]
            if not alike and len(alike := self.unpadded_groups.get(_unpadded(name), {})) == 1:
                return next(iter(alike.values()))
        return []

    def find(self, student: Student) -> tuple[int, list[Person]]:
        """Return the people who fit, and the rank of the evidence: the lower, the surer."""
        return next(((rank, found) for rank, found in self._tries(student) if found), (0, []))

    def _tries(self, student: Student) -> Iterator[tuple[int, list[Person]]]:
        yield -1, list(self.by.get(("submission", person_key(student.id)), {}).values())
        for rank, prefix, form in ((0, "", person_key), (1, "loose ", _loose)):
            for kind, value in student.keys:
                for kinds in ([kind], self._comparable(kind)):
                    found = {
                        line: person
                        for other in kinds
                        for line, person in self.by.get((prefix + other, form(value)), {}).items()
                        if _is_plausible(student, person, kind, other)
                        and not (prefix and "@" in value and other == "email")
                    }
                    yield rank, list(found.values())
        # Match by name only if no ids can be compared: two people may share a name.
        if not self.kinds.intersection(kind for kind, _ in student.keys if kind != "any"):
            names = _spellings(student.name) or [_letters(value) for _, value in student.keys]
            names += [s for kind, name in student.keys if kind == "name" for s in _spellings(name)]
            found = {k: p for name in names for k, p in self.by.get(("name", name), {}).items()}
            yield _BY_NAME, list(found.values())

    def _comparable(self, kind: str) -> list[str]:
        if kind in _PLATFORM_KINDS:
            return [] if kind in self.kinds else ["any"]
        return ["any", "sid", "login", "email", *(["canvas"] if kind == "any" else [])]


def _is_plausible(student: Student, person: Person, kind: str, other: str) -> bool:
    """A Moodle or Canvas number may match by chance, so part of the name must match too."""
    if kind != "moodle" and (kind, other) != ("canvas", "any"):
        return True
    given, words = _letters(student.name), _words(person.name)
    return not given or not words or any(word in given for word in words)


def _loose(value: str) -> str:
    """Spreadsheets drop leading zeros, and a login is often an address without its domain."""
    return id_key(person_key(value).partition("@")[0])


def _words(name: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare.casefold())


def _letters(name: str) -> str:
    return "".join(_words(name))


def _unpadded(name: str) -> str:
    """Group 0429 is group 429."""
    return " ".join(map(id_key, re.findall(r"\d+|[^\d ]+", " ".join(_words(name)))))


def _numbered(name: str) -> str:
    """Team 1-1 is not team 11."""
    return " ".join(re.findall(r"\d+", name))


def _spellings(name: str) -> list[str]:
    """Either name may come first, and Canvas runs them together."""
    words = _words(name)
    return ["".join(words[at:] + words[:at]) for at in range(len(words))]
