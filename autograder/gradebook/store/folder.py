"""The output folder: private, locked while in use, and never left with half a file."""

import contextlib
import os
import re
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Generic, TypeVar

import filelock
import msgspec

from autograder.common.errors import InputError
from autograder.common.files import read_text, replacing
from autograder.gradebook.store.records import FORMAT
from autograder.routes.handout.guard import refuse_student_folder

T = TypeVar("T")
STORE = ".bellmark"
SAVED_FORMAT = "1.1"
"""The format of the history and the saved options. If it changes, keep reading the old one."""
LOCK_SECONDS = 2.0
"""Long enough for the processes of a run that was just killed to go."""


class _Versioned(msgspec.Struct, Generic[T]):
    format: str
    value: T


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.store = path / STORE
        self.scratch = self.store / "scratch"

    @classmethod
    @contextlib.contextmanager
    def opened(cls, path: Path, homework: str) -> Iterator["OutputFolder"]:
        refuse_student_folder(path)
        folder = cls(path.resolve())
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if folder.path.stat().st_mode & stat.S_ISVTX:
            raise InputError(f"{path} is shared with other users. Name a folder inside it.")
        folder.path.chmod(0o700)
        (folder.store / "results").mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(folder.store / "lock").acquire(timeout=LOCK_SECONDS)
        except filelock.Timeout:
            raise InputError(f"Another run is using {path}. Try again when it ends.") from None
        with lock:
            shutil.rmtree(folder.scratch, ignore_errors=True)
            folder.scratch.mkdir()
            owner = folder.store / "homework"
            if owner.exists() and (other := owner.read_text(encoding="utf-8")) != homework:
                raise InputError(f"{path} holds the grades of {other}. Give {homework} its own.")
            folder.write(owner, homework)
            yield folder

    def replacing(self, name: str | Path) -> contextlib.AbstractContextManager[IO[bytes]]:
        return replacing(self.path / name, drafts=self.scratch)

    def write(self, name: str | Path, content: str | bytes) -> None:
        data = content.encode(errors="replace") if isinstance(content, str) else content
        with contextlib.suppress(FileNotFoundError):
            if (self.path / name).read_bytes() == data:
                return
        with self.replacing(name) as stream:
            stream.write(data)

    def marks_sheets(self) -> list[Path]:
        """Return marks.csv, and marks_2.csv and so on, which have rows for later submissions."""
        names = filter(re.compile(r"marks(_\d+)?\.csv").fullmatch, os.listdir(self.path))
        return [self.path / name for name in sorted(names)]

    def keep_seed(self, seed: str) -> None:
        """Store the seed for later runs. A seed that it replaces goes into earlier-seeds."""
        path = self.path / "seed"
        if path.exists() and (old := read_text(path).strip()) != seed:
            with (self.store / "earlier-seeds").open("a", encoding="utf-8") as earlier:
                print(old, file=earlier)
        self.write("seed", f"{seed}\n")

    def save(self, name: str, value: object) -> None:
        """Store what cannot be worked out again, such as the history."""
        self._store(name, _Versioned(SAVED_FORMAT, value))

    def saved(self, name: str, kind: type[T], advice: str) -> T | None:
        """Return None if it was never saved. `advice` says how to go on if it cannot be read."""
        path = self.store / f"{name}.json"
        try:
            stored = msgspec.json.decode(path.read_bytes(), type=_Versioned[msgspec.Raw])
            if stored.format == SAVED_FORMAT:
                return msgspec.json.decode(stored.value, type=kind)
        except FileNotFoundError:
            return None
        except (msgspec.DecodeError, UnicodeError) as error:
            raise InputError(
                f"{path} is damaged ({error}). Restore it from a backup. {advice}"
            ) from None
        raise InputError(
            f"{path} has format {stored.format}, which this version of Bellmark does not know. "
            f"Use the version that wrote it. {advice}"
        )

    def cache(self, name: str, value: object) -> None:
        """Store a value that can be worked out again, such as a result."""
        self._store(name, _Versioned(FORMAT, value))

    def _store(self, name: str, stored: _Versioned[object]) -> None:
        with self.replacing(self.store / f"{name}.json") as stream:
            stream.write(msgspec.json.encode(stored))

    def cached(self, name: str, kind: type[T]) -> T | None:
        """Return None if the value is missing, damaged or in another format."""
        with contextlib.suppress(FileNotFoundError, msgspec.DecodeError, UnicodeError):
            data = (self.store / f"{name}.json").read_bytes()
            stored = msgspec.json.decode(data, type=_Versioned[msgspec.Raw])
            if stored.format == FORMAT:
                return msgspec.json.decode(stored.value, type=kind)
        return None
