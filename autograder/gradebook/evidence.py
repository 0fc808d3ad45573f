"""Keep the files of those who need a person, so that the marking page can show them."""

import re
from collections.abc import Container, Sequence

from msgspec import Struct

from autograder.course.downloads.choosing import ChosenFile, candidates
from autograder.course.sheets.marks import REVIEWED
from autograder.gradebook.class_work import ClassWork, FileToGrade
from autograder.gradebook.file_choice import in_time, key_of_all
from autograder.gradebook.grades.student_grade import StudentGrade, lateness_of
from autograder.gradebook.store.cache_key import digest
from autograder.gradebook.store.folder import OutputFolder
from bellmark.reading.notebooks import Cell, Unreadable
from bellmark.reading.work import read_work

MAX_CHARACTERS = 2**20
"""For one submission. Its files share them equally, and text comes before pictures."""
_ENCODED = re.compile(r"([A-Za-z0-9+/]{40})[A-Za-z0-9+/=]{160,}")
"""A picture in the text of a damaged notebook."""


class ShownFile(Struct):
    name: str
    is_graded: bool
    time: str
    cells: list[Cell] = []
    """Also of the kind "picture", whose source is a data: address."""
    problem: str = ""
    is_cut: bool = False


class Evidence(Struct):
    key: str
    """Of all the files together. A choice among them is made for this key."""
    files: list[ShownFile]
    others: list[str]
    """The names of the files that cannot be work, such as pictures."""


def keep_evidence(
    out: OutputFolder, work: ClassWork, grades: Sequence[StudentGrade]
) -> dict[str, str]:
    """Store what is new, delete what is no longer needed, and return the keys by submission."""
    wanted = {s.submission.id for s in grades if s.holds or s.flags or REVIEWED in s.marks}
    (folder := out.store / "evidence").mkdir(exist_ok=True)
    stored = {path.stem: path for path in folder.glob("*.json")}
    keys = {
        file.submission.id: _keep(out, work, file, stored)
        for file in work.files
        if file.submission.id in wanted or file.choice.is_by_hand
    }
    for key in stored.keys() - keys.values():
        stored[key].unlink()
    return keys


def load_evidence(out: OutputFolder, key: str) -> Evidence | None:
    return out.cached(f"evidence/{key}", Evidence) if key else None


def _keep(out: OutputFolder, work: ClassWork, file: FileToGrade, stored: Container[str]) -> str:
    submission, graded, policy = file.submission, file.choice.upload, work.policy
    accepted = in_time(submission, policy, work.marks)
    files = candidates(submission.uploads, list(policy.points), accepted)
    files = files or {graded.file.name: file.choice}

    def time_of(choice: ChosenFile) -> str:
        if not (when := choice.upload.when or submission.when):
            return choice.upload.time_unread or submission.time_unread
        late = lateness_of(submission, when, policy)
        return f"{when.astimezone(policy.zone):%Y-%m-%d %H:%M}" + f", {late}" * bool(late.days)

    def is_graded(choice: ChosenFile) -> bool:
        return (choice.upload.file.parts, choice.upload.attempt) == (
            graded.file.parts,
            graded.attempt,
        )

    shown = [ShownFile(name, is_graded(each), time_of(each)) for name, each in files.items()]
    names = {each.upload.file.name for each in files.values()}
    others = [name for name in file.choice.passed_over if name not in names][:50]
    evidence = Evidence(key_of_all(files), sorted(shown, key=lambda f: not f.is_graded), others)
    key = digest(repr(evidence).encode())
    if key not in stored:
        for each in shown:
            _fill(each, files[each.name], MAX_CHARACTERS // len(files))
        out.cache(f"evidence/{key}", evidence)
    return key


def _fill(shown: ShownFile, choice: ChosenFile, room: int) -> None:
    handed_in, cells = choice.hand_in(), []
    try:
        work = read_work(handed_in)
        for at, cell in enumerate(work.cells):
            cells += [cell, *(Cell("picture", each) for each in work.pictures.get(at, ()))]
    except Unreadable as cause:
        shown.problem, data = str(cause), handed_in.data[: 8 * room]
        if b"\0" not in data and not data.startswith(b"%PDF"):
            cells = [Cell("raw", _ENCODED.sub(r"\1…", data.decode(errors="replace")))]
    kept = {}
    for at, cell in sorted(enumerate(cells), key=lambda each: each[1].kind == "picture"):
        shown.is_cut |= len(cell.source) > room
        if cell.source and room > 0 and (len(cell.source) <= room or cell.kind != "picture"):
            kept[at] = cell._replace(source=cell.source[:room])
            room -= len(cell.source) + 20
    shown.cells = [kept[at] for at in sorted(kept)]
