"""Choose the work to grade among a student's attempts and files, and account for the rest."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from autograder.common.results import Hold
from autograder.course.downloads.contents import (
    DOCUMENTS,
    NAMED_AS_PROSE,
    is_blank,
    is_named_as_work,
    written_in,
)
from autograder.course.downloads.copies import MAX_FILES, Copy, every_file, hand_in, versions_of
from autograder.course.downloads.files import File, files_in_folder, is_clutter
from autograder.course.downloads.submissions import Upload
from bellmark.reading.notebooks import Empty, Unreadable
from bellmark.reading.work import HandIn

_PLOTS = re.compile(r"(?i)plot|fig|curve|graph|chart")


class ChosenFile(NamedTuple):
    upload: Upload
    remark: str = ""
    """Which attempt and file it is. Safe to show to the student."""
    flags: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    """The names of the files that were not used."""
    holds: tuple[Hold, ...] = ()
    beside: Mapping[str, File] = {}
    is_by_hand: bool = False

    def hand_in(self) -> HandIn:
        file = self.upload.file
        try:
            return hand_in(file, self.beside)
        except Unreadable as cause:
            return HandIn(file.parts[-1], b"", problem=str(cause), empty=isinstance(cause, Empty))


def choose_in(folder: Path, questions: list[str], headings: Mapping[str, str] = {}) -> ChosenFile:
    """Choose in one student's folder. `headings` are the written questions', by id."""
    nothing = File(("",), problem="No file was handed in.", empty=True)
    uploads = [Upload(file) for file in files_in_folder(folder, ()) or [nothing]]
    return choose(uploads, questions, lambda when: True, headings)


def candidates(
    uploads: list[Upload], questions: list[str], accepted: Callable[[datetime | None], bool]
) -> dict[str, ChosenFile]:
    """Return each choice that a person could make, under a name that tells it from the others."""
    uploads = every_file(uploads)
    versions, _ = versions_of(uploads, questions, lambda upload: accepted(upload.when))
    attempts = sorted({upload.attempt for upload in uploads})
    found: dict[str, ChosenFile] = {}
    for version in versions:
        name, remark = version.file.name, f"The staff chose {version.file.parts[-1]} to grade."
        if len(attempts) > 1:
            attempt = f"attempt {attempts.index(version.completed.attempt) + 1} of {len(attempts)}"
            name, remark = f"{name} ({attempt})", f"{remark} It is {attempt}."
        used = {each.file for each in (version, *version.modules)}
        unused = _names(upload.file for upload in uploads if upload.file not in used)
        beside = {path: each.file for path, each in version.beside.items()}
        name += f" (file {len(found) + 1})" * (name in found)
        found[name] = ChosenFile(version.completed, remark, (), unused, (), beside, is_by_hand=True)
    return found


def choose(
    uploads: list[Upload],
    questions: list[str],
    accepted: Callable[[datetime | None], bool],
    headings: Mapping[str, str] = {},
) -> ChosenFile:
    """Take the latest accepted attempt that answers anything, and its file that answers most.

    Give `headings`, the written questions' by id, so that written answers are compared too.
    """
    uploads = every_file(uploads)
    versions, beyond = versions_of(uploads, questions, lambda upload: accepted(upload.when))
    if not versions:
        only = max(uploads, key=lambda upload: (not upload.file.empty, upload.attempt))
        return ChosenFile(only, passed_over=_names(u.file for u in uploads if u is not only))

    def rank(version: Copy) -> tuple[object, ...]:
        upload, contents, answers = version.completed, version.contents, version.answers
        looks_like_work = bool(contents.problem), contents.is_notebook, bool(contents.cells)
        return (
            bool(answers),
            not version.is_checkpoint,
            () if answers else (*looks_like_work, version.file.suffix in DOCUMENTS),
            accepted(upload.when),
            upload.attempt,
            len(answers),
            contents.is_notebook,
            len(written_in(contents.cells, headings)) if contents.is_notebook else 0,
            version.upload.attempt,
            version.upload.order,
            -len(version.modules),
        )

    best = max(versions, key=rank) if versions[1:] else versions[0]
    graded, used = best.completed, [best, *best.modules]
    others = [each for each in versions if each not in used and not each.is_checkpoint]
    holds = [
        hold
        for other in others
        if accepted(other.upload.when) or other.upload.attempt <= graded.attempt
        for hold in _doubts(other, best, headings)
    ]
    if beyond:
        cause = f"Only {MAX_FILES} files were read, and not {', '.join(_names(beyond)[:3])}"
        holds.append(Hold(cause + " and others" * bool(beyond[3:]) + ".", (*questions, *headings)))

    attempts = sorted({upload.attempt for upload in uploads})
    remark, flags = "", []
    if len(attempts) > 1:
        remark = f"Attempt {attempts.index(graded.attempt) + 1} of {len(attempts)} was graded."
    if graded.attempt < attempts[-1]:
        later = [each for each in others if each.upload.attempt > graded.attempt]
        too_late = any(each.answers and not accepted(each.upload.when) for each in later)
        why = "came after the last day" if too_late else "has no readable answers"
        remark += f" The latest {why}."
        flags.append(remark)
    if best.is_checkpoint:
        flags.append(f"Only a checkpoint could be graded: {best.file.name}.")
    files = {each.file for each in used}
    unused = _names(upload.file for upload in uploads if upload.file not in files)
    beside = {path: each.file for path, each in best.beside.items()}
    return ChosenFile(graded, remark, tuple(flags), unused, tuple(dict.fromkeys(holds)), beside)


def _doubts(other: Copy, best: Copy, headings: Mapping[str, str]) -> Iterator[Hold]:
    """Say how a file that was not graded might change the score."""
    name, contents, everything = other.file.name, other.contents, (*best.questions, *headings)
    attempt, graded = other.upload.attempt, best.completed.attempt
    in_order = not (other.upload.time_unread or best.upload.time_unread)
    is_later = in_order and attempt > best.upload.attempt
    is_replaced = in_order and attempt < graded
    # Colab prints a notebook to "NAME.ipynb - Colab.pdf".
    is_printed = other.file.suffix in DOCUMENTS and best.title == other.title.partition(".ipynb")[0]
    is_namesake = other.title == best.title and not is_named_as_work(other.file)
    is_export = best.answers and (is_printed or is_namesake)
    is_document = other.file.suffix in DOCUMENTS and not _PLOTS.search(other.title)
    is_prose = not contents.cells and bool(NAMED_AS_PROSE.search(other.title))

    if contents.problem:
        if is_later or not (is_replaced or is_export):
            yield Hold(f"{name} could not be read. {contents.problem}", everything)
    elif is_later and not other.answers and (is_document or contents.is_notebook):
        if not is_blank(contents.cells, best.questions):
            yield Hold(f"{name} came later, and no answers could be read in it.", everything)
    elif is_document and best.contents.cells and not best.answers:
        yield Hold(f"{name} was not read, and {best.file.name} has no answers.", everything)
    elif (is_document or is_prose) and not is_export and other.file.suffix != ".html":
        answered = written_in(best.contents.cells, headings)
        if lacking := tuple(id for id in headings if id not in answered):
            yield Hold(f"{name} was not read, and may answer {', '.join(lacking)}.", lacking)
    elif contents.cells:
        mine = best.answers
        differing = [
            id
            for id, code in other.answers.items()
            if id not in mine or (code != mine[id] and not is_replaced)
        ]
        if contents.is_notebook:
            written = written_in(contents.cells, headings, best.contents.cells)
            if is_replaced:
                written -= written_in(best.contents.cells, headings, contents.cells)
            differing += [id for id in headings if id in written]
        if differing:
            cause = f"{name} was not graded, and has its own answer to {', '.join(differing)}."
            yield Hold(cause, tuple(differing))


def _names(files: Iterable[File]) -> tuple[str, ...]:
    """Name the likeliest work first. For a folder like .git, name only it and its notebooks."""
    names = []
    for file in sorted(files, key=lambda file: not is_named_as_work(file)):
        cut = next((at for at, part in enumerate(file.parts[:-1]) if is_clutter(part)), None)
        if cut is not None and file.suffix != ".ipynb":
            names.append("/".join((*file.parts[: cut + 1], "")))
        elif file.parts[-1]:
            names.append(file.name)
    return tuple(dict.fromkeys(names))
