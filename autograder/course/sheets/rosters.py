"""Read who is in the class, from a list of one's own or from any platform's gradebook."""

import re
from collections.abc import Iterator
from pathlib import Path

from autograder.common.errors import InputError
from autograder.course.downloads.matching import Person
from autograder.course.sheets.deadlines import Times, moodle_pair
from autograder.course.sheets.tables import Row, Table, number, read_table, title_key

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
_KNOWN = {*_NAMES, *_LAST, *(title for titles in _IDS.values() for title in titles)}
IDENTITY = {*_KNOWN, *_FIRST}
"""The titles of the columns that say who a row is."""
_STAND_INS = re.compile(
    r"pointspossible|manualposting|teststudent|studenttest|(zz)?demo(zz)?student|.+previewuser"
)
_SUMMARY = re.compile(
    r"(class|course|grand|group|overall|section|sub)?(totals?|averages?)(students)?(\d+(students)?)?"
    r"|(class|course|overall)(mean|median)|muted"
)
_SUMMARY_OR_NAME = ("mean", "median", "sum", "count")


def is_moodle(header: list[str]) -> bool:
    return bool(moodle_pair(header)) or {"identifier", "grade"} <= set(map(title_key, header))


def is_canvas(header: list[str]) -> bool:
    keys = set(map(title_key, header))
    # A hand-made roster may also have two name columns, an id and a section.
    is_export = "sisloginid" in keys or any(re.search(r"\(\d+\)\s*$", cell) for cell in header)
    is_split = is_export and {"lastname", "firstname"} <= keys
    return {"id", "section"} <= keys and ("student" in keys or is_split)


def read_roster(path: Path) -> list[Person]:
    def is_header(cells: list[str]) -> bool:
        return is_moodle(cells) or not _KNOWN.isdisjoint(map(title_key, cells))

    return people_in(read_table(path, is_header, "an id, username, email or name column"))


def people_in(table: Table) -> list[Person]:
    people: dict[tuple[object, ...], Person] = {}
    for row, person in student_rows(table):
        if person.keys or person.name:
            # A line that was pasted twice is one person. Equal names with no ids are two people.
            same = (person.name, *person.keys) if person.keys else (row.line,)
            first = people.setdefault(same, person)
            if first._replace(line=row.line, group=person.group) != person:
                raise table.error(row, f"line {first.line} gives {person.id} another time.")
    if not people:
        raise InputError(f"{table.path} lists no students.")
    return list(people.values())


def student_rows(table: Table) -> Iterator[tuple[Row, Person]]:
    """Yield each row and its person, who may be blank. Skip summary rows such as totals."""
    columns = [(kind, table.column(title)) for kind, titles in _IDS.items() for title in titles]
    name, group = table.column(*_NAMES), table.column(*_GROUPS)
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

    times = Times(table, moodle)
    for row in table.rows:
        keys = [(kind, _id(table, row, at)) for kind, at in columns if row.at(at).lstrip("#")]
        if moodle and (found := re.search(r"\d+$", row.at(identifier))):
            keys.append(("moodle", found[0]))
        full_name = row.at(name) or " ".join(filter(None, map(row.at, halves)))
        person = Person(row.line, full_name, keys, row.at(group))
        if not _is_no_student(row, person, len(table.rows)):
            yield row, times.added_to(person, row)


def _is_no_student(row: Row, person: Person, n_rows: int) -> bool:
    """A label such as "Total" may be a surname or a login, so it counts only if it stands alone."""
    name, ids = title_key(person.name), [title_key(value) for _, value in person.keys]
    label = title_key(next(filter(str.strip, row.cells)))
    if _STAND_INS.fullmatch(name or label):
        return True
    has_figures = any(number(cell) is not None for cell in row.cells)
    if not (_SUMMARY.fullmatch(label) or (label in _SUMMARY_OR_NAME and has_figures)):
        return label == "pointspossible"
    # Beside its label, a summary may count the students in any column.
    counts = {str(n) for n in range(n_rows)} if "total" in label or label == "count" else set()
    words = re.sub(r"\d|students", "", name)
    others = [id for id in ids if id not in counts]
    is_named_twice = label == words and label in others
    return not is_named_twice and {words, *others} <= {"", label, re.sub(r"\d|students", "", label)}


def _id(table: Table, row: Row, column: int | None) -> str:
    """Brightspace puts a # before an id, and spreadsheets have their own ways to keep it text."""
    if re.fullmatch(r"#(N/A|REF!|VALUE!|NAME\?)", row.at(column)):
        raise table.error(row, f"a formula gave {row.at(column)} in place of an id.")
    value = re.sub(r"""^[#']|^="(.*)"$""", r"\1", row.at(column))
    if re.fullmatch(r"\d[.,]\d+E\+\d+", value, re.IGNORECASE):
        raise table.error(row, f"a spreadsheet has rounded an id to {value}. Download it again.")
    return re.sub(r"^(\d+)[.,]0$", r"\1", value)
