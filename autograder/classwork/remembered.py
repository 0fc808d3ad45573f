"""The files that totals depend on are remembered, so that leaving one out changes no grade."""

import dataclasses
import os
import sys
from pathlib import Path

from msgspec import Struct

from autograder.classwork.folder import OutputFolder
from autograder.classwork.request import Request
from autograder.errors import InputError


class _Given(Struct):
    """Relative to the output folder, so that a course's whole tree can be moved."""

    course: list[str] = []
    roster: list[str] = []
    marks: list[str] = []


def remember(request: Request, out: OutputFolder) -> None:
    def relative(*paths: Path | None) -> list[str]:
        return [os.path.relpath(path.resolve(), out.path) for path in paths if path]

    given = _Given(relative(request.course), relative(request.roster), relative(*request.marks))
    out.keep("given", given)


def completed(request: Request, out: OutputFolder) -> Request:
    """Return the request, with the last run's files for the options that it leaves out."""
    if request.forget or not (given := out.kept("given", _Given)):
        return request

    def recall(option: str) -> list[Path]:
        paths = [(out.path / name).resolve() for name in getattr(given, option)]
        for path in paths:
            if not path.is_file():
                raise InputError(
                    f"The last run had --{option} {path}, which has gone. "
                    f"Give --{option} again, or --forget to grade without it."
                )
            print(f"Using --{option} {path}, as the last run did.", file=sys.stderr)
        return paths

    return dataclasses.replace(
        request,
        course=request.course or next(iter(recall("course")), None),
        roster=request.roster or next(iter(recall("roster")), None),
        marks=request.marks or recall("marks"),
    )
