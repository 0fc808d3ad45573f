"""Each file that could be graded, together with the modules that it imports."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from autograder.course.downloads.archives import opened
from autograder.course.downloads.contents import (
    CODE,
    Contents,
    code_answers,
    is_attachment,
    is_named_as_work,
    read_contents,
)
from autograder.course.downloads.files import CHECKPOINTS, File, is_clutter
from autograder.course.downloads.submissions import Upload
from bellmark.reading.notebooks import Unreadable
from bellmark.reading.work import HandIn, read_work

MAX_FILES = 200
"""The most files of one student that are read."""


@dataclass(eq=False)
class Copy:
    upload: Upload
    questions: Collection[str]
    beside: dict[str, "Copy"] = field(default_factory=dict)
    """The scripts that it could import, by their paths from its own folder."""

    @property
    def file(self) -> File:
        return self.upload.file

    @property
    def is_checkpoint(self) -> bool:
        return CHECKPOINTS in self.file.parts

    @property
    def title(self) -> str:
        """The name that its author gave it, without suffixes or the number of a copy."""
        return _uncopied(File(self.upload.own_name).stem)

    @cached_property
    def contents(self) -> Contents:
        return read_contents(self.file, self.questions)

    @cached_property
    def modules(self) -> dict["Copy", str]:
        """The scripts beside it that it imports, with their code."""
        if not (self.beside and self.contents.cells):
            return {}
        files = {path: each.file for path, each in self.beside.items()}
        try:
            found = read_work(hand_in(self.file, files)).modules
        except Unreadable:
            return {}
        return {self.beside[path]: found[path] for path in sorted(found) if path in self.beside}

    @cached_property
    def answers(self) -> dict[str, str]:
        return code_answers(self.contents.cells, self.modules.values(), self.questions)

    @property
    def completed(self) -> Upload:
        """Its upload, with the time of the last of its files to arrive."""
        uploads = [self.upload, *(module.upload for module in self.modules)]
        last = max(uploads, key=lambda upload: (upload.attempt, upload.marked_late))
        return last._replace(file=self.file, own_name=self.upload.own_name)


def hand_in(file: File, beside: Mapping[str, File]) -> HandIn:
    modules = {path: module.read() for path, module in beside.items()}
    return HandIn(file.parts[-1], file.read(), modules)


def every_file(uploads: Iterable[Upload]) -> list[Upload]:
    """Return an upload for each file, replacing each archive with the files inside it."""
    found = []
    for upload in uploads:
        own, depth = upload.own_name or upload.file.parts, len(upload.file.parts)
        for file in opened(upload.file):
            found.append(upload._replace(file=file, own_name=own + file.parts[depth:]))
    return found


def versions_of(
    uploads: list[Upload], questions: Collection[str], accepted: Callable[[Upload], bool]
) -> tuple[list[Copy], list[File]]:
    """Return the files that could be graded, likeliest first, and those beyond MAX_FILES."""

    def unlikelihood(upload: Upload) -> tuple[bool, ...]:
        file = upload.file
        is_aside = any(map(is_clutter, file.parts))
        return (
            not is_named_as_work(file),
            is_aside,
            file.suffix != ".ipynb",
            file.suffix not in CODE,
        )

    likely = sorted((each for each in uploads if not is_attachment(each.file)), key=unlikelihood)
    versions = [Copy(upload, questions) for upload in likely[:MAX_FILES]]
    scripts = [
        each
        for each in versions[: len(versions) * (len(versions) > 1)]
        if each.file.suffix == ".py" and not (each.is_checkpoint or each.contents.problem)
    ]
    for version in versions if scripts else ():
        attempt = version.upload.attempt
        # A module sent later belongs to this notebook, unless a newer notebook came first.
        later = [v for v in versions if v.upload.attempt > attempt and v.contents.is_notebook]
        end = min((each.upload.attempt for each in later), default=(float("inf"),))
        usable = [
            each
            for each in scripts
            if each.upload.attempt <= attempt
            or (each.upload.attempt < end and accepted(each.upload))
        ]
        version.beside = _by_path(version, usable)
    return versions, [each.file for each in likely[MAX_FILES:] if is_named_as_work(each.file)]


def _by_path(version: Copy, scripts: list[Copy]) -> dict[str, Copy]:
    """Of the scripts with one name, the latest is taken, and then the nearest."""
    folder, ranked = version.upload.own_name[:-1], []
    for script in scripts:
        own = script.upload.own_name
        is_below = own[:-1][: len(folder)] == folder
        *folders, name = own[len(folder) :] if is_below else own[-1:]
        restored = f"{_uncopied(name[:-3])}.py"
        is_ours = "bellmark" in (folders if is_below else own[:-1])
        if script is not version and not is_ours:
            rank = script.upload.attempt, is_below, script.upload.order, name == restored
            ranked.append((rank, "/".join([*folders, restored]), script))
    return {path: script for _, path, script in sorted(ranked, key=lambda entry: entry[0])}


def _uncopied(stem: str) -> str:
    """Canvas adds -1 to a name that it has seen before, and a browser adds (1)."""
    return re.sub(r"(-\d+| ?\(\d+\))+$", "", stem)
