"""Read a text that staff wrote, and write a file so that nobody ever sees half of it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from autograder.common.errors import InputError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


@contextlib.contextmanager
def replacing(path: Path, mode: int = 0o666, drafts: Path | None = None) -> Iterator[IO[bytes]]:
    """Until the block ends, the content goes to a draft beside the file, or in `drafts`."""
    draft = (drafts or path.parent) / f".draft-{os.getpid()}"
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
        yield stream
    draft.replace(path)


def replace_file(path: Path, content: bytes, mode: int = 0o666) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, mode) as stream:
        stream.write(content)
