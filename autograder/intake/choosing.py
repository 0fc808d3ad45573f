"""Choose the one file to grade among a student's attempts and files, and say why."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from autograder.intake.files import File, files_in_folder, files_in_upload
from autograder.intake.submissions import Upload
from autograder.results import Hold
from bellmark.reading.notebooks import Unreadable, parse_cells
from bellmark.reading.work import HandIn

CODE = (".ipynb", ".py")
MAX_CANDIDATES = 100
"""In one student's zip."""


class Evidence(NamedTuple):
    answers: int = -1
    """How many of the questions it attempts, or -1 if it is unreadable."""
    content: int = 0


class Choice(NamedTuple):
    upload: Upload
    remark: str = ""
    """Which attempt and file it is. Safe to show to the student."""
    flags: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    holds: tuple[Hold, ...] = ()

    def hand_in(self) -> HandIn:
        file = self.upload.file
        try:
            return HandIn(file.parts[-1], file.read())
        except Unreadable as cause:
            return HandIn(file.parts[-1], b"", problem=str(cause), empty=not file.parts[-1])


def choose_in(folder: Path, questions: list[str], headings: Mapping[str, str] = {}) -> Choice:
    """Choose in one student's folder. `headings` are the written questions', by id."""
    files = files_in_folder(folder, ()) or [File(("",), problem="No file was handed in.")]
    return choose([Upload(file) for file in files], questions, lambda when: True, headings)


def candidates(files: Iterable[File]) -> list[File]:
    """Return the files that might be the answer, looking into zips."""
    found = []
    for file in files:
        inside = files_in_upload(file) if file.suffix == ".zip" else [file]
        inside = [each for each in inside if each.suffix in CODE] or inside[:MAX_CANDIDATES]
        if len(inside) > MAX_CANDIDATES:
            problem = f"The zip holds over {MAX_CANDIDATES} notebooks and scripts."
            inside = [file._replace(problem=problem)]
        found += inside
    return [file for file in found if file.suffix in CODE] or found


def examine(file: File, questions: Iterable[str]) -> Evidence:
    """Judge by the text alone: nothing is run, so the choice cannot depend on the score."""
    try:
        cells = parse_cells(file.read(), file.suffix)
    except Unreadable:
        return Evidence()
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    attempted = {
        found[1]
        for block in re.split(r"\n(?=\w)", code)
        if (found := re.match(r"(?:def |class |(?=\w+ *=))(\w+)", block))
        and not block.rstrip().endswith("raise NotImplementedError")
    }
    return Evidence(len(attempted.intersection(questions)), hash(tuple(cells)))


def choose(
    uploads: list[Upload],
    questions: list[str],
    accepted: Callable[[datetime | None], bool],
    headings: Mapping[str, str] = {},
) -> Choice:
    """Take the latest accepted attempt that answers anything, and its file that answers most.

    Give `headings`, the written questions' by id, so that written answers are compared too.
    """
    attempts = sorted({upload.attempt for upload in uploads})
    options = []
    for attempt in attempts:
        own = [
            upload._replace(file=file)
            for upload in uploads
            if upload.attempt == attempt
            for file in candidates([upload.file])
        ]
        options += [upload for upload in own if upload.file.suffix in CODE] or own
    if len(options) == 1:
        others = [u.file.name for u in uploads if u.file.parts[-1] and not _holds(u, options[0])]
        return Choice(options[0], passed_over=tuple(others))
    seen = {upload: examine(upload.file, questions) for upload in options}

    def rank(upload: Upload) -> tuple[object, ...]:
        answers, file = seen[upload].answers, upload.file
        usable = min(answers, 1), accepted(upload.when)
        return *usable, upload.attempt, answers, file.suffix == ".ipynb", upload.order

    best = max(options, key=rank)
    remark, flags = "", []
    if len(attempts) > 1:
        remark = f"Attempt {attempts.index(best.attempt) + 1} of {len(attempts)} was graded."
    if later := [upload for upload in options if upload.attempt > best.attempt]:
        too_late = any(seen[upload].answers > 0 for upload in later)
        why = "came after the last day" if too_late else "has no readable answers"
        remark += f" The latest {why}."
        flags.append(remark)
    for upload in options:
        answers, content = seen[upload]
        if answers <= 0 or content == seen[best].content:
            continue
        if upload.attempt == best.attempt and upload.file.suffix == best.file.suffix:
            flags.append(f"Ambiguous: {upload.file.name} also holds answers, and was not graded.")
        elif upload.attempt < best.attempt and answers > seen[best].answers:
            flags.append(f"An earlier attempt, {upload.file.name}, answers more questions.")
    others = [u.file.name for u in uploads if u.file.parts[-1] and not _holds(u, best)]
    return Choice(best, remark, tuple(flags[:5]), tuple(others))


def _holds(upload: Upload, chosen: Upload) -> bool:
    return chosen.file.parts[: len(upload.file.parts)] == upload.file.parts
