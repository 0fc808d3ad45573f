"""Find the submissions among the paths that were given."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import partial
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.names import person_key
from autograder.common.results import Hold
from autograder.course.downloads.archives import can_open, files_in_download, is_archive, opened
from autograder.course.downloads.contents import CODE, DOCUMENTS, is_attachment, is_named_as_work
from autograder.course.downloads.copies import Copy, every_file, versions_of
from autograder.course.downloads.files import (
    CHECKPOINTS,
    File,
    file_at,
    files_in_folder,
    is_clutter,
)
from autograder.course.downloads.layouts import (
    blackboard,
    brightspace,
    canvas,
    gradescope,
    moodle,
    nbgrader,
)
from autograder.course.downloads.layouts.common import Sorted
from autograder.course.downloads.submissions import Ids, Stray, Student, Submission, Upload


@dataclass
class Intake:
    """Gathers downloads. A student's uploads are joined across them by the platform's id."""

    homework: str
    questions: Collection[str]
    assignment: str | None = None
    plain: bool = False
    """Whether to take every name as it stands, and recognise no platform."""
    zone: tzinfo | None = None
    """The course's time zone, which decides what an abbreviation such as CST means."""
    layouts: set[str] = field(default_factory=set)
    strays: list[Stray] = field(default_factory=list)
    _found: dict[tuple[str, ...], Submission] = field(default_factory=dict)

    def read(
        self, paths: Sequence[Path], skip: Collection[Path], keep_open: contextlib.ExitStack
    ) -> list[Submission]:
        """`skip` holds the resolved paths of the staff's own files, such as the roster."""
        loose = []
        for number, path in enumerate({path.absolute(): path for path in paths}.values()):
            if path.is_dir():
                self._add(files_in_folder(path, skip), path.resolve().name, number, keep_open)
            elif can_open(path.name) and path.is_file() and not path.is_symlink():
                files = files_in_download(path, keep_open)
                if self._is_one_students(files):
                    loose.append(file_at(path))
                else:
                    self._add(files, file_at(path).stem, number, keep_open, unwrap=True)
            else:
                loose.append(file_at(path))
        self._add(loose, "", len(paths), keep_open, named=True)
        if not self._found:
            example = "".join(f" {name}: {reason}" for name, reason in self.strays[:3])
            raise InputError(f"No submissions were found.{example}")
        _give_ids(self._found.values())
        return list(self._found.values())

    def _is_one_students(self, files: list[File]) -> bool:
        """An otter export, or the handed-out folder zipped again, is known by the zip's name."""
        notebooks = [file.parts[-1] for file in _notebooks(files)]
        is_export = any(file.parts == ("__zip_filename__",) for file in files)
        is_handout = notebooks == [f"{self.homework}.ipynb"] and not self.recognise(files, "")
        return is_export or is_handout

    def recognise(self, files: list[File], folder: str) -> tuple[str, Sorted] | None:
        """Try each platform's layout, within any folders that wrap the whole download."""
        names = [self.homework, self.homework.partition("_")[0]]
        assignments = [self.assignment] if self.assignment else list(dict.fromkeys(names))
        while files and not self.plain:
            layouts: dict[str, Callable[[list[File]], Sorted | None]] = {
                "Gradescope": gradescope.sort,
                "Moodle": moodle.sort,
                "Blackboard": blackboard.sort,
                "Brightspace": brightspace.sort,
                "Canvas": canvas.sort,
                "nbgrader": partial(
                    nbgrader.sort, folder=folder, assignments=assignments, zone=self.zone
                ),
            }
            # One student's odd file name must not decide for the whole download.
            fits = [(name, found) for name, layout in layouts.items() if (found := layout(files))]
            if fits:
                return min(fits, key=lambda fit: len(fit[1].rest))
            folder, files = files[0].parts[0], _unwrapped(files)
        return None

    def _add(
        self,
        files: list[File],
        folder: str,
        number: int,
        keep_open: contextlib.ExitStack,
        unwrap: bool = False,
        named: bool = False,
    ) -> None:
        if not named:
            files = self._without_clutter(files)
            files = self._download_in(files, keep_open) or files
        if recognised := self.recognise(files, folder):
            platform, (submissions, rest, strays) = recognised
            self.layouts.add(platform)
            self.strays += strays
            for submission in self._plain(rest, number, named, must_answer=True):
                submission.flags.append(f"It is not named as {platform} names a submission.")
                submissions.append(submission)
        else:
            inner = _unwrapped(files)
            several = len({file.parts[0] for file in _notebooks(inner)}) > 1
            submissions = list(
                self._plain(inner if inner and (unwrap or several) else files, number, named)
            )
        for submission in submissions:
            uploads = [each._replace(order=each.order or number) for each in submission.uploads]
            path = submission.uploads[0].file.path
            submission.origin = folder or (path.absolute().parent.name if path else "")
            known = self._found.setdefault(submission.owner, submission)
            known.uploads = uploads if known is submission else known.uploads + uploads
            if len(known.students) == 1:
                _add_other_name(known.students[0], submission.students[0])

    def _download_in(self, files: list[File], keep_open: contextlib.ExitStack) -> list[File]:
        """Return the files of a platform's download, if that is all that there is."""
        if len(files) != 1 or not can_open(files[0].name):
            return []
        file, inside = files[0], []
        with contextlib.suppress(InputError):
            if file.path and not file.path.is_symlink():
                inside = files_in_download(file.path, keep_open)
            elif not file.problem:
                found = opened(file, deeply=False)
                inside = [f._replace(parts=f.parts[len(file.parts) :] or f.parts) for f in found]
            return inside if self.recognise(inside, file.stem) else []
        return []

    def _without_clutter(self, files: list[File]) -> list[File]:
        """Name the hidden files and the tools' folders at the top, unless they hold answers."""
        entries = defaultdict(list)
        for file in files:
            if is_clutter(file.parts[0]):
                entries[file.parts[0]].append(file)
        dropped = {
            name
            for name, own in entries.items()
            if name == CHECKPOINTS or not any(self._holds_work(file) for file in own)
        }
        self.strays += [Stray(name, "It is hidden, or a tool's own.") for name in sorted(dropped)]
        return [file for file in files if file.parts[0] not in dropped]

    def _holds_work(self, file: File) -> bool:
        version = Copy(Upload(file), self.questions)
        return not is_attachment(file) and bool(version.contents.problem or version.answers)

    def _plain(
        self, files: list[File], number: int, named: bool, must_answer: bool = False
    ) -> Iterator[Submission]:
        """A file's stem is its id, and a folder holds one student's work."""
        entries = defaultdict(list)
        for position, file in enumerate(files if named else self._without_clutter(files)):
            entries[file.parts[0], position if len(file.parts) == 1 else -1].append(file)
        stems = {file.stem for file in files if len(file.parts) == 1 and file.suffix in CODE}
        for (name, position), own in entries.items():
            file, owner = own[0], ("plain", str(number), str(position), name)
            id = file.stem if position >= 0 else name
            if position >= 0 and not (named or is_named_as_work(file) or self._holds_work(file)):
                is_alone = not must_answer and id not in stems
                if not (is_alone and (file.problem or file.suffix in DOCUMENTS)):
                    self.strays.append(Stray(name, "It is not a notebook or a script."))
                    continue
            rivals = self._rivals(own) if position < 0 or is_archive(file) else []
            if not rivals:
                student = Student(id, keys=[("any", id)])
                flags = _copies(name, own)
                yield Submission(owner, id, [student], [Upload(each) for each in own], flags)
            for rival in rivals:
                # They may be by different students, so none of them is dropped.
                file = rival.file
                wish = " - ".join([id, *file.parts[1:-1], file.stem])
                flag = f"Ambiguous: {name} holds {len(rivals)} sets of answers. Each has a row."
                student = Student(wish, keys=[("any", file.stem)])
                holds = [
                    Hold(f"It imports {module.file.name}, which may be someone else's.")
                    for module in rival.modules
                ]
                uploads = [Upload(file)]
                yield Submission((*owner, file.name), wish, [student], uploads, [flag], holds=holds)

    def _rivals(self, files: list[File]) -> list[Copy]:
        """Return each piece of work in a folder whose notebooks (or else scripts) differ."""
        uploads = every_file(map(Upload, files))
        versions, beyond = versions_of(uploads, self.questions, lambda upload: True)
        versions = [each for each in versions if not each.is_checkpoint]
        main = [each for each in versions if each.file.suffix == ".ipynb"]
        main = main or [each for each in versions if each.file.suffix == ".py"]
        if len(main) < 2:
            return []
        imported = {module for each in versions if each.answers for module in each.modules}
        answering = [each for each in main if each.answers and each not in imported]
        if len({tuple(each.contents.cells) for each in answering}) < 2:
            return []
        rivals = [
            each
            for each in versions
            if each in answering
            or each.contents.problem
            or (each.answers and each not in imported and not _is_export(each, answering))
        ]
        rivals += [Copy(Upload(file), self.questions) for file in beyond]
        kept = {each.file for each in rivals}
        reason = "It is not known whose it is, since its folder holds several sets of answers."
        self.strays += [Stray(u.file.name, reason) for u in uploads if u.file not in kept]
        return rivals


def _is_export(version: Copy, notebooks: list[Copy]) -> bool:
    return any((each.title, each.answers) == (version.title, version.answers) for each in notebooks)


def _notebooks(files: list[File]) -> list[File]:
    return [file for file in files if file.suffix == ".ipynb" and CHECKPOINTS not in file.parts]


def _add_other_name(student: Student, again: Student) -> None:
    """A name may change between two downloads, and a gradebook may have either."""
    if again.name != student.name and ("name", again.name) not in student.keys:
        student.keys.append(("name", again.name))


def _copies(folder: str, files: list[File]) -> list[str]:
    """Equal notebooks under unrelated names may be those of two people, one of whom copied."""
    stems = sorted((file.stem for file in _notebooks(files)), key=len)
    others = [stem for stem in stems if stems[0] not in stem]
    return [f"{folder} holds {stems[0]} and {stem}. Is it one student's?" for stem in others[:1]]


def _give_ids(submissions: Collection[Submission]) -> None:
    """Marks are entered by id, so an id must not depend on the order of the paths."""
    ids, origins = Ids(), defaultdict(set)
    for submission in submissions:
        origins[person_key(submission.id)].add(submission.origin)
    for submission in submissions:
        wish, elsewhere_too = submission.id, len(origins[person_key(submission.id)]) > 1
        submission.id = ids.claim(f"{wish} ({submission.origin})" if elsewhere_too else wish)
        if submission.id.startswith(f"{wish} ("):
            submission.flags.append(f"Another submission is also named {wish}.")
        for student in submission.students:
            student.id = ids.claim(student.id) if len(submission.students) > 1 else submission.id


def _unwrapped(files: list[File]) -> list[File]:
    """Remove the top folder from each path. Return [] if the files do not share one."""
    if len({file.parts[0] for file in files}) > 1 or any(len(f.parts) == 1 for f in files):
        return []
    return [file._replace(parts=file.parts[1:]) for file in files if file.parts[1:] != ("",)]
