"""A quiz's output folder: what students get, and apart from it what only the staff may see."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import msgspec

from autograder.common.errors import InputError
from autograder.common.files import replace_file
from autograder.common.seeds import kept_seed, private_seed
from autograder.course.downloads.matching import Person
from autograder.course.sheets.tables import csv_text
from autograder.quizzes.bank import Entry, draw_papers
from autograder.quizzes.canvas import canvas_package
from autograder.quizzes.moodle import moodle_xml
from autograder.quizzes.owners import Owners, update_owner
from autograder.quizzes.pages import render
from autograder.quizzes.papers import KEY_FILE, Quiz, read_quiz
from autograder.quizzes.renamed_mistakes import keep_earlier_ids
from autograder.quizzes.sheets import blank_sheet


def draw_quiz(
    out: Path,
    title: str,
    entries: Sequence[Entry],
    people: Sequence[Person],
    personal: bool,
    seed: str | None,
) -> Quiz:
    """Return the quiz in `out`, with a paper added for each of `people` who has none.

    A paper that is there may have been handed out, so its problems never change.
    """
    asked = quiz = Quiz(title, [entry.problem.id for entry in entries], personal, [])
    if (out / KEY_FILE).exists():
        quiz = read_quiz(out / KEY_FILE)
        if msgspec.structs.replace(quiz, papers=[]) != asked:
            raise InputError(
                f"{out} holds the key to another quiz: its title, its problems or its use of a "
                "roster differs. Choose another folder, or delete this one if it was never used."
            )
    (out / KEY_FILE).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    seed_file = (out / KEY_FILE).with_name("seed")
    if seed and not seed_file.exists():
        replace_file(seed_file, f"{private_seed(seed)}\n".encode(), mode=0o600)
    kept = kept_seed(seed_file)
    if seed and seed.strip() != kept:
        raise InputError(f"{seed_file} holds another seed. Leave --seed out, or change the folder.")
    owned = Owners(quiz.papers).of_roster(people)
    missing = [person for person in people if person.line not in owned]
    added = draw_papers(entries, kept, {person.id: "" for person in missing}, quiz.papers)
    keep_earlier_ids(added, quiz.papers, entries)
    quiz.papers += added
    owned |= {person.line: paper for person, paper in zip(missing, added, strict=True)}
    for person in people:
        update_owner(owned[person.line], person)
    return quiz


def write_quiz(out: Path, quiz: Quiz) -> None:
    staff, students = (out / KEY_FILE).parent, out / "students"
    # The key goes first, and whole or not at all, so that no paper exists without it.
    replace_file(out / KEY_FILE, msgspec.json.encode(quiz))
    (staff / "canvas.zip").write_bytes(canvas_package(quiz))
    (staff / "moodle.xml").write_bytes(moodle_xml(quiz))
    (staff / "key.html").write_text(render("key.html", quiz=quiz), encoding="utf-8")
    if not (sheet := staff / "responses.csv").exists():
        sheet.write_bytes(csv_text(blank_sheet(quiz)).encode("utf-8-sig"))

    students.mkdir(exist_ok=True)
    pages = {students / _file_name(paper.id): [paper] for paper in quiz.papers}
    for path, papers in (pages | {out / "print.html": quiz.papers}).items():
        path.write_text(render("papers.html", quiz=quiz, papers=papers), encoding="utf-8")


def _file_name(paper_id: str) -> str:
    return re.sub(r"[^\w@ -]", lambda mark: quote(mark[0], safe=""), paper_id) + ".html"
