"""The files that totals depend on are remembered, so that leaving one out changes no grade."""

import dataclasses
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from autograder.common.errors import InputError
from autograder.gradebook.request import Request
from autograder.gradebook.store.folder import OutputFolder
from autograder.homework.finding import kit_folders

_IF_LOST = "Or give --forget, together with every option that the totals depend on."


class _Given(Struct):
    """Paths are relative to the output folder, so that a course's whole tree can be moved."""

    course: list[str] = []
    roster: list[str] = []
    marks: list[str] = []
    gradebook: list[str] = []
    column: str | None = None
    # The rest is only for `last_request`. A run of `bellmark grade` says it anew.
    homework: str = ""
    paths: list[str] = []
    nbgrader: list[str] = []
    allow_pending: bool = False
    assignment: str | None = None
    plain: bool = False
    confined: bool | None = True
    notice: str = ""


def remember(request: Request, out: OutputFolder) -> None:
    def relative(*paths: Path | None) -> list[str]:
        return [os.path.relpath(path.resolve(), out.path) for path in paths if path]

    homework = request.homework
    given = _Given(
        relative(request.course),
        relative(request.roster),
        relative(*request.marks),
        relative(request.gradebook),
        request.column,
        homework.name if homework in kit_folders() else os.path.join(".", *relative(homework)),
        relative(*request.paths),
        relative(request.nbgrader),
        request.allow_pending,
        request.assignment,
        request.plain,
        request.confined,
        request.notice,
    )
    out.save("given", given)


def last_request(out: Path) -> Request:
    """Return a request that repeats the last run into this folder."""
    folder = OutputFolder(out.resolve())
    if not (given := folder.saved("given", _Given, _IF_LOST)):
        raise InputError(f"{out} is not an output folder of `bellmark grade`.")
    if not given.homework:
        raise InputError(f"An earlier version graded {out}. Run `bellmark grade` into it again.")
    kit = {each.name: each for each in kit_folders()}
    return Request(
        kit.get(given.homework) or (folder.path / given.homework).resolve(),
        [(folder.path / name).resolve() for name in given.paths],
        folder.path,
        confined=given.confined,
        seed_file=folder.path / "seed",
        allow_pending=given.allow_pending,
        nbgrader=next(((folder.path / name).resolve() for name in given.nbgrader), None),
        assignment=given.assignment,
        plain=given.plain,
        notice=given.notice,
        reports_only=True,
    )


def completed(request: Request, out: OutputFolder) -> Request:
    """Return the request, with the earlier runs' marks, and the options that it leaves out."""
    given = (None if request.forget else out.saved("given", _Given, _IF_LOST)) or _Given()

    def recall(option: str, besides: Sequence[Path] = ()) -> list[Path]:
        left_out = {path.resolve() for path in (*besides, *request.without)}
        paths = [(out.path / name).resolve() for name in getattr(given, option)]
        paths = [path for path in paths if path not in left_out]
        for path in paths:
            if not path.is_file():
                instead = "Put it back" if option == "marks" else f"Give --{option} again"
                raise InputError(
                    f"The last run had --{option} {path}, which has gone. {instead}, or go on "
                    f"with --without {shlex.quote(str(path))}. (--forget drops every such file.)"
                )
            print(f"Using --{option} {path}, as the last run did.", file=sys.stderr)
        return paths

    course = request.course or next(iter(recall("course")), None)
    roster = request.roster or next(iter(recall("roster")), None)
    gradebook = request.gradebook or next(iter(recall("gradebook")), None)
    column = request.column
    if gradebook and given.column and column is None:
        column = given.column
        print(f"Using --column {shlex.quote(column)}, as the last run did.", file=sys.stderr)
    marks = [*recall("marks", request.marks), *request.marks]
    return dataclasses.replace(
        request, course=course, roster=roster, gradebook=gradebook, column=column, marks=marks
    )
