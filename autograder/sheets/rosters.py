"""Read who is in the class, from a list of one's own or from any platform's gradebook."""

import re
from pathlib import Path

from autograder.errors import InputError
from autograder.intake.matching import Person
from autograder.intake.times import parse_time
from autograder.sheets.tables import Row, Table, read_table, title_key

_IDS = {
    "any": ("id", "userid"),
    "login": ("username", "login", "loginid", "sisloginid", "netid"),
    "sid": ("sid", "studentid", "sisuserid", "orgdefinedid", "idnumber", "studentnumber"),
    "email": ("email", "emailaddress", "emailadresse"),
    "submission": ("submission",),
}
_NAMES = ("name", "fullname", "student", "studentname")
_FIRST, _LAST = ("firstname", "givenname"), ("lastname", "surname", "familyname")
_GROUPS = ("group", "groupname", "team", "gruppe", "groupe", "grupo")
_TIMES = ("submitted", "submissiontime", "lastmodifiedsubmission")
_KNOWN = {*_NAMES, *_LAST, *(title for titles in _IDS.values() for title in titles)}
_FOOTERS = ("total", "totals", "average")
_CANVAS_SETTINGS = ("pointspossible", "muted", "manualposting", "studenttest", "teststudent")


def is_moodle(header: list[str]) -> bool:
    """In every language, it has "Last modified (submission)" and "Last modified (grade)"."""
    pairs = [found[1] for cell in header if (found := re.fullmatch(r"(.+)\(\D+\)\s*", cell))]
    return len(set(pairs)) < len(pairs) or {"identifier", "grade"} <= set(map(title_key, header))


def is_canvas(header: list[str]) -> bool:
    return {"student", "id", "section"} <= set(map(title_key, header))


def read_roster(path: Path) -> list[Person]:
    def is_header(cells: list[str]) -> bool:
        return is_moodle(cells) or not _KNOWN.isdisjoint(map(title_key, cells))

    return people_in(read_table(path, is_header, "an id, username, email or name column"))


def people_in(table: Table) -> list[Person]:
    columns = [(kind, table.column(title)) for kind, titles in _IDS.items() for title in titles]
    name, group, when = (table.column(*titles) for titles in (_NAMES, _GROUPS, _TIMES))
    halves = [table.column(*_FIRST), table.column(*_LAST)]
    canvas, moodle = is_canvas(table.header), is_moodle(table.header)
    first = next(at for at, title in enumerate(table.header) if title.strip())
    identifier = table.column("identifier") or first
    if canvas or moodle:
        columns = [
            ("canvas" if kind == "any" else kind, at)
            for kind, at in columns
            if canvas or kind != "any"
        ]
    if moodle and name is None and table.column("status") != identifier + 1:
        name = identifier + 1 if halves[1] is None else None

    people: dict[tuple[object, ...], Person] = {}
    for row in table.rows:
        if canvas and (
            title_key(row.at(name)) in _CANVAS_SETTINGS or not row.at(table.column("id"))
        ):
            continue
        if title_key(next(filter(str.strip, row.cells))) in _FOOTERS:
            continue
        keys = [(kind, _id(table, row, at)) for kind, at in columns if row.at(at).lstrip("#")]
        if moodle and (found := re.search(r"\d+$", row.at(identifier))):
            keys.append(("moodle", found[0]))
        full_name = row.at(name) or " ".join(filter(None, map(row.at, halves)))
        if keys or full_name:
            person = Person(row.line, full_name, keys, row.at(group), parse_time(row.at(when)))
            # Moodle writes dates in the user's language. The run warns of those that it lacks.
            if person.when is None and not moodle and re.search(r"\d\d", row.at(when)):
                raise table.error(row, f"write the time {row.at(when)!r} as 2026-03-31 14:05.")
            # A line that was pasted twice is one person, but two bare equal names are two.
            first_of = people.setdefault((full_name, *keys) if keys else (row.line,), person)
            if first_of.when != person.when:
                raise table.error(row, f"line {first_of.line} gives {person.id} another time.")
    if not people:
        raise InputError(f"{table.path} lists no students.")
    return list(people.values())


def _id(table: Table, row: Row, column: int | None) -> str:
    """Brightspace puts a # before an id, and spreadsheets have their own ways to keep it text."""
    value = re.sub(r"""^[#']|^="(.*)"$""", r"\1", row.at(column))
    if re.fullmatch(r"\d[.,]\d+E\+\d+", value, re.IGNORECASE):
        raise table.error(row, f"a spreadsheet has rounded an id to {value}. Download it again.")
    return re.sub(r"^(\d+)[.,]0$", r"\1", value)
