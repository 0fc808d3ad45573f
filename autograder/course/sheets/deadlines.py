"""Read from a roster or a gradebook when a student handed in, and when their work was due."""

import re

from autograder.course.downloads.matching import Person
from autograder.course.downloads.times import parse_time
from autograder.course.sheets.tables import Row, Table, title_key

_SUBMITTED = ("submitted", "submissiontime", "lastmodifiedsubmission")
_DUE = (
    "duedate",
    "fälligkeitsdatum",
    "abgabetermin",
    "datederemise",
    "fechadeentrega",
    "datadeentrega",
    "termineconsegne",
)
_NO_TIME = re.compile(r"|[01xyn]|yes|no|true|false|na|none|never|missing|notsubmitted")
_EXTENSION = re.compile(r"Extension granted until:? (.+?)(?: - |$)", re.IGNORECASE)
_DATE = re.compile(r"\d{4}.*\d:\d\d")


def moodle_pair(header: list[str]) -> list[int]:
    """Find "Last modified (submission)" and "Last modified (grade)", in any language."""
    stems: dict[str, int] = {}
    for at, cell in enumerate(header):
        found = re.fullmatch(r"(.+)\(\D+\)\s*", cell)
        if found and stems.setdefault(found[1], at) != at:
            return [stems[found[1]], at]
    return []


class Times:
    """The columns of one table that hold times."""

    def __init__(self, table: Table, is_moodle: bool) -> None:
        self.submitted = table.column(*_SUBMITTED)
        self.due = table.column(*_DUE) if is_moodle else None
        self.status = table.column("status") if is_moodle else None
        pair = moodle_pair(table.header) if is_moodle else []
        if self.submitted is None and pair:
            self.submitted = pair[0]
        # Where the titles are not known, any date before the submission's may be a deadline.
        is_foreign = pair and self.due is None and table.column("grade") is None
        self.unknown = range(pair[0] if is_foreign else 0)

    def added_to(self, person: Person, row: Row) -> Person:
        extension = _EXTENSION.search(row.at(self.status))
        texts = row.at(self.submitted), extension[1] if extension else row.at(self.due)
        when, due = map(parse_time, texts)
        unread = [
            text
            for text, time in zip(texts, (when, due), strict=True)
            if time is None and not _NO_TIME.fullmatch(title_key(text))
        ]
        unread += filter(_DATE.search, map(row.at, self.unknown))
        return person._replace(when=when, due=due, time_unread=unread[0] if unread else "")
