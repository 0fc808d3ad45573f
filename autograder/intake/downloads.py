"""Find the submissions among the paths that were given."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import partial
from pathlib import Path

from autograder.errors import InputError
from autograder.intake.choosing import CODE, candidates, examine
from autograder.intake.files import File, file_at, files_in_download, files_in_folder
from autograder.intake.layouts import blackboard, brightspace, canvas, gradescope, moodle, nbgrader
from autograder.intake.layouts.common import Sorted
from autograder.intake.submissions import Ids, Stray, Student, Submission, Upload
from autograder.names import person_key

_HANDED_IN = (*CODE, ".zip", ".pdf", ".html", ".doc", ".docx", ".rar", ".7z", ".gz", ".tar")
"""In a plain folder, such a file is someone's work even if it cannot be graded."""


@dataclass
class Intake:
    """Gathers downloads. A student's uploads are joined across them by the platform's id."""

    homework: str
    questions: Collection[str]
    assignment: str | None = None
    plain: bool = False
    """Whether to take every name as it stands, and recognise no platform."""
    zone: tzinfo | None = None
    """The course's, which settles what a zone's abbreviation means."""
    layouts: set[str] = field(default_factory=set)
    strays: list[Stray] = field(default_factory=list)
    _found: dict[tuple[str, ...], Submission] = field(default_factory=dict)

    def read(
        self, paths: Sequence[Path], skip: Collection[Path], keep_open: contextlib.ExitStack
    ) -> list[Submission]:
        """`skip` holds the resolved paths of what is no student's work."""
        loose = []
        for number, path in enumerate({path.absolute(): path for path in paths}.values()):
            if path.is_dir():
                files = files_in_folder(path, skip)
                name = path.resolve().name
                if len(files) == 1 and _is_download(files[0], keep_open, self):
                    files = files_in_download(path / files[0].name, keep_open)
                self._add(files, name, number)
            elif path.suffix.lower() == ".zip" and path.is_file() and not path.is_symlink():
                files = files_in_download(path, keep_open)
                if self._is_one_students(files):
                    loose.append(file_at(path))
                else:
                    self._add(files, path.stem, number, unwrap=True)
            else:
                loose.append(file_at(path))
        self._add(loose, "", len(paths), named=True)
        if not self._found:
            example = "".join(f" {name}: {reason}" for name, reason in self.strays[:3])
            raise InputError(f"No submissions were found.{example}")
        _give_ids(self._found.values())
        return list(self._found.values())

    def _is_one_students(self, files: list[File]) -> bool:
        """An otter export, or the handed-out folder zipped again, is known by the zip's name."""
        notebooks = [file.parts[-1] for file in files if file.suffix == ".ipynb"]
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
                "nbgrader": partial(nbgrader.sort, folder=folder, assignments=assignments),
            }
            # One student's odd file name must not decide for the whole download.
            fits = [(name, found) for name, layout in layouts.items() if (found := layout(files))]
            if fits:
                return min(fits, key=lambda fit: len(fit[1].rest))
            folder, files = files[0].parts[0], _unwrapped(files)
        return None

    def _add(
        self, files: list[File], folder: str, number: int, unwrap: bool = False, named: bool = False
    ) -> None:
        if recognised := self.recognise(files, folder):
            platform, (submissions, rest, strays) = recognised
            self.layouts.add(platform)
            self.strays += strays
            for submission in self._plain(rest, number, named, must_answer=True):
                submission.flags.append(f"It is not named as {platform} names a submission.")
                submissions.append(submission)
        else:
            inner = _unwrapped(files)
            several = len({file.parts[0] for file in inner if file.suffix == ".ipynb"}) > 1
            submissions = list(
                self._plain(inner if inner and (unwrap or several) else files, number, named)
            )
        for submission in submissions:
            uploads = [each._replace(order=each.order or number) for each in submission.uploads]
            path = submission.uploads[0].file.path
            submission.origin = folder or (path.absolute().parent.name if path else "")
            known = self._found.setdefault(submission.owner, submission)
            known.uploads = uploads if known is submission else known.uploads + uploads

    def _plain(
        self, files: list[File], number: int, named: bool, must_answer: bool = False
    ) -> Iterator[Submission]:
        """A file's stem is its id, and a folder holds one student's work."""
        entries = defaultdict(list)
        for position, file in enumerate(files):
            entries[file.parts[0], position if len(file.parts) == 1 else -1].append(file)
        stems = {file.stem for file in files if len(file.parts) == 1 and file.suffix in CODE}
        for (name, position), own in entries.items():
            file, owner = own[0], ("plain", str(number), str(position), name)
            id = file.stem if position >= 0 else name
            if position >= 0 and file.suffix not in (*CODE, ".zip") and not named:
                is_work = not must_answer and (file.problem or file.suffix in _HANDED_IN)
                if not (is_work and id not in stems) and examine(file, self.questions).answers <= 0:
                    self.strays.append(Stray(name, "It is not a notebook or a script."))
                    continue
            rivals = self._rivals(own) if position < 0 or file.suffix == ".zip" else []
            if not rivals:
                student = Student(id, keys=[("any", id)])
                flags = _copies(name, own)
                yield Submission(owner, id, [student], [Upload(each) for each in own], flags)
            for rival in rivals:
                # Nothing says that one person wrote them all, so none of them is dropped.
                wish = " - ".join([id, *rival.parts[1:-1], rival.stem])
                flag = f"Ambiguous: {name} holds {len(rivals)} sets of answers. Each has a row."
                student = Student(wish, keys=[("any", rival.stem)])
                yield Submission((*owner, rival.name), wish, [student], [Upload(rival)], [flag])

    def _rivals(self, files: list[File]) -> list[File]:
        """Return a folder's notebooks (or else scripts) with answers, if they differ."""
        found = candidates(files)
        found = [file for file in found if file.suffix == ".ipynb"] or found
        if len(found) < 2:
            return []
        seen = {file: examine(file, self.questions) for file in found}
        answering = [file for file in found if seen[file].answers > 0]
        return answering if len({seen[file].content for file in answering}) > 1 else []


def _copies(folder: str, files: list[File]) -> list[str]:
    """Equal notebooks under unrelated names may be those of two people, one of whom copied."""
    stems = sorted((file.stem for file in files if file.suffix == ".ipynb"), key=len)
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


def _is_download(file: File, keep_open: contextlib.ExitStack, intake: Intake) -> bool:
    if file.suffix != ".zip" or file.path is None or file.path.is_symlink():
        return False
    with contextlib.suppress(InputError):
        return intake.recognise(files_in_download(file.path, keep_open), file.stem) is not None
    return False


def _unwrapped(files: list[File]) -> list[File]:
    """Return the files without the one folder that holds them all, or none if there is none."""
    if len({file.parts[0] for file in files}) > 1 or any(len(f.parts) == 1 for f in files):
        return []
    return [file._replace(parts=file.parts[1:]) for file in files if file.parts[1:] != ("",)]
