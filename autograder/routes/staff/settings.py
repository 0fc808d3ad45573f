"""What a staff build keeps, so that it can grade later: the homework, the seed and the course."""

import contextlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.common.errors import GraderFault
from autograder.common.results import Result
from autograder.course.downloads.choosing import ChosenFile, choose_in
from autograder.course.rules.file import Course, parse_course
from autograder.course.rules.policy import Policy
from autograder.engine.grader import Grader, read_and_grade
from autograder.homework.finding import find_homework, kit_folders
from autograder.homework.questions import Homework
from autograder.loading.load import load_homework
from autograder.routes.handout.bundles import MANIFEST
from autograder.scoring.public_cases import public_cases_text, use_published
from bellmark.judging.public import Verdict
from bellmark.reading.notebooks import Unreadable
from bellmark.reading.work import HandIn, read_work

SETTINGS = "bellmark-settings.json"
PUBLIC_CASES = "public-cases.json"


@dataclass(frozen=True)
class Settings:
    folder: Path
    seed: str
    course_text: str = ""
    public_cases: Path | None = None

    @classmethod
    def read(cls, staff: Path) -> "Settings":
        """Read the settings from a staff build's folder."""
        saved = json.loads((staff / SETTINGS).read_bytes())
        name = saved["homework"]
        of_kit = [folder for folder in kit_folders() if folder.name == name and not saved["copied"]]
        folder = of_kit[0] if of_kit else find_homework(str(staff.resolve() / "homework" / name))
        return cls(folder, saved["seed"], saved["course"], staff / PUBLIC_CASES)

    def files(self) -> dict[str, bytes]:
        """Return the files to store. An instructor's homework is copied, but not the kit's own."""
        name, copied = self.folder.name, self.folder not in kit_folders()
        saved = {"homework": name, "copied": copied, "seed": self.seed, "course": self.course_text}
        own = files_under(self.folder, f"homework/{name}") if copied else {}
        cases = public_cases_text(self.homework).encode()
        return {SETTINGS: json.dumps(saved, indent=1).encode(), PUBLIC_CASES: cases, **own}

    @cached_property
    def homework(self) -> Homework:
        return load_homework(self.folder)

    @cached_property
    def policy(self) -> Policy:
        return self.policy_in(parse_course(self.course_text) if self.course_text else Course())

    def policy_in(self, course: Course) -> Policy:
        questions = {question.id: question.points for question in self.homework.questions}
        written = {question.id: question.points for question in self.homework.written}
        return course.policy(self.homework.name, questions, written)

    def choose_in(self, folder: Path) -> ChosenFile:
        headings = {question.id: question.heading for question in self.homework.written}
        return choose_in(folder, list(self.homework.by_id), headings)

    def grader(self, secrets: Iterable[Path]) -> Grader:
        grader = Grader(self.folder, self.seed, secrets)
        if self.public_cases and self.public_cases.exists():
            use_published(grader.homework, self.public_cases.read_text(encoding="utf-8"))
        return grader


def check_and_grade(grader: Grader, hand_in: HandIn) -> tuple[Result, list[Verdict], str]:
    """Return the result, the public checks' verdicts, and why the file is unreadable, if it is."""
    tests, slot, verdicts = grader.hidden_tests, grader.slots[0], []
    # Students may see the public checks at once, so those run before any hidden case is sent.
    with contextlib.suppress(Unreadable):
        verdicts = tests.check_publicly(read_work(hand_in), slot, grader.homework.questions)
    work, result = read_and_grade(tests, slot, hand_in)
    if result.fault:  # a platform would record any result as a score
        raise GraderFault(result.fault)
    return result, verdicts, result.notes[0] if work is None else ""


def files_under(folder: Path, prefix: str) -> dict[str, bytes]:
    """Return a folder's own files, without notebooks, caches, environments or earlier builds."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_clutter(Path(parent, name))]
        for path in (Path(parent, name) for name in names):
            if path.name[0] != "." and path.suffix != ".ipynb":
                found[f"{prefix}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    return dict(sorted(found.items()))


def _is_clutter(folder: Path) -> bool:
    generated = any((folder / name).exists() for name in ("pyvenv.cfg", MANIFEST, "seed"))
    return generated or folder.name.startswith((".", "__pycache__"))
