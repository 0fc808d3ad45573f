"""Blackboard: files like `HW2_aquill_attempt_2026-03-01-23-10-05_hw2.ipynb`, and receipts."""

import os
import re

from autograder.course.downloads.files import File
from autograder.course.downloads.layouts.common import (
    Sorted,
    matching,
    own_name,
    single,
    text_of,
    timed,
)

_NAME = re.compile(
    r"(?P<head>.+?_.+?)_(?:attempt|Versuch|tentative|intento|poging)_"
    r"(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<original>.+)|(?P<receipt>\.txt))"
)


def sort(files: list[File]) -> Sorted | None:
    matches, rest = matching(_NAME, files)
    # Both the assignment's title and the username may hold underscores. The receipt names the user.
    receipts = {found["head"]: _receipt(file) for found, file in matches if found["receipt"]}
    heads = [found["head"] for found, _ in matches]
    shared = os.path.commonprefix(heads).rpartition("_")[0]  # noqa: RUF071 (these are no paths)
    with_files = {found["head"] for found, _ in matches if not found["receipt"]}
    submissions = []
    for found, file in matches:
        head = found["head"]
        name, login = receipts.get(head, ("", ""))
        if head.endswith(f"_{login}"):
            logins = [login]
        else:
            cuts = [at for at, c in enumerate(head) if c == "_"]
            logins = [head[at + 1 :] for at in cuts if at <= max(len(shared), cuts[0])]
        if found["receipt"]:
            if head in with_files:
                continue
            file = file._replace(problem="The attempt has no file attached.", empty=True)
        day, clock = found["time"][:10], found["time"][11:].replace("-", ":")
        upload = timed(file, f"{day} {clock}")._replace(own_name=own_name(file, found["original"]))
        keys = [("login", each) for each in logins]
        submissions.append(single(("blackboard", head), logins[-1], name, keys, upload))
    return Sorted(submissions, rest) if matches else None


def _receipt(file: File) -> tuple[str, str]:
    """Its first line is like "Name: Ada Quill (aquill)"."""
    found = re.match(r"[^:\n]+: *(.*) \((.+)\)\s*$", text_of(file).partition("\n")[0])
    return (found[1], found[2]) if found else ("", "")
