"""What a TA asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

REWRITTEN = (
    "students",
    "written",
    "feedback.zip",
    "grades.csv",
    "changes.csv",
    "upload.csv",
    "upload.xls",
    "index.html",
)


@dataclass(frozen=True)
class Request:
    """The options of `bellmark grade`, which docs/grading.md explains."""

    homework: Path
    paths: Sequence[Path]
    out: Path
    jobs: int | None = None
    confined: bool | None = True
    course: Path | None = None
    seed: str | None = None
    seed_file: Path | None = None
    roster: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    marks: Sequence[Path] = ()
    allow_pending: bool = False
    nbgrader: Path | None = None
    assignment: str | None = None
    plain: bool = False
    regrade: bool = False
    forget: bool = False
    without: Sequence[Path] = ()
    notice: str = ""
    """A line for the top of every page."""
    reports_only: bool = False
    """Refuse to grade the class again. Only a file that has no result yet may be run."""

    @property
    def staff_files(self) -> list[Path]:
        named = (self.out, self.course, self.seed_file, self.roster, self.gradebook, *self.marks)
        return [path.resolve() for path in named if path]

    @property
    def in_the_way(self) -> list[Path]:
        """The user's own files that a run would replace."""
        written = [self.out.resolve() / name for name in REWRITTEN]
        given = [*self.staff_files, *(path.resolve() for path in self.paths)]
        if not (self.out / "seed").exists():  # nothing was ever graded into it
            given += filter(Path.exists, written)
        return [path for path in given if any(map(path.is_relative_to, written))]

    @property
    def secrets(self) -> list[Path]:
        given = [*self.paths, *filter(None, [self.nbgrader])]
        # A link to a file is never graded, and its target is none of ours to hide.
        real = [path for path in given if path.is_dir() or not path.is_symlink()]
        return [path for path in self.staff_files + real if path.is_dir() or path.is_file()]
