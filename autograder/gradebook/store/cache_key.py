"""Everything besides the submission that a result depends on, as digests."""

import hashlib
import importlib.metadata
import os
import re
import sys
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from autograder.common.files import read_text
from autograder.common.kit import package_folder
from autograder.homework.finding import uses_torch

_AFTER_GRADING = {"commands", "course", "gradebook", "marking", "quizzes", "routes", "validation"}
_TOOLS = re.compile(r"__pycache__|\.(git|hg|ipynb_checkpoints|DS_Store|\w+_cache)")
_NOT_THE_HOMEWORKS = (".bellmark", "pyvenv.cfg")
"""A folder that holds one of these is an output folder or a virtual environment."""
_IMPORT = re.compile(r"^\s*(?:from|import) (?:reference_impl|solutions)(?:[^(\n]*\([^)]*|.*)", re.M)


class CacheKey(Struct, frozen=True):
    questions: str
    reference: str
    seed: str
    engine: str

    def changed_since(self, old: "CacheKey") -> list[str]:
        return [
            part for part in self.__struct_fields__ if getattr(self, part) != getattr(old, part)
        ]


def cache_key_of(folder: Path, seed: str, skip: Container[Path] = ()) -> CacheKey:
    """Read sources rather than import them, so that a rerun never waits for torch.

    Every file in the homework's folder counts, except the submissions and sheets in `skip`.
    """
    own = sorted(_files_in(folder, skip))
    names = b"\0".join(bytes(file.relative_to(folder)) for file in own)
    reference = package_folder("reference_impl")
    used = _imported_by(own)
    borrowed = [file for file in used if file.parent != reference and file not in own]
    root = Path(__file__).parents[2]
    engine = [f for f in root.rglob("*.py") if f.relative_to(root).parts[0] not in _AFTER_GRADING]
    engine += (package_folder("bellmark") or root).rglob("*.py")
    libraries = ["numpy", "gymnasium", *(["torch"] if uses_torch(folder) else [])]
    versions = [sys.version, *map(importlib.metadata.version, libraries)]
    return CacheKey(
        questions=digest(names, _of_files(own + borrowed).encode()),
        reference=_of_files(file for file in used if file.parent == reference),
        seed=digest(f"seed {seed}".encode()),
        engine=digest(f"{_of_files(sorted(engine))} {versions}".encode()),
    )


def digest(*parts: bytes) -> str:
    state = hashlib.sha256()
    for part in parts:
        state.update(b"%d:" % len(part))
        state.update(part)
    return state.hexdigest()[:32]


def _of_files(files: Iterable[Path]) -> str:
    return digest(*(hashlib.sha256(file.read_bytes()).digest() for file in files))


def _files_in(folder: Path, skip: Container[Path] = ()) -> Iterator[Path]:
    """Follow links, as the homework's own code would, but enter each folder once."""
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        here, real = Path(parent), os.path.realpath(parent)
        is_foreign = here != folder and any(n in (*folders, *names) for n in _NOT_THE_HOMEWORKS)
        if is_foreign or real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(n for n in folders if not _TOOLS.fullmatch(n) and here / n not in skip)
        files = (here / name for name in names if not _TOOLS.fullmatch(name))
        yield from (file for file in files if file not in skip and file.is_file())


def _imported_by(files: list[Path]) -> list[Path]:
    """Return the reference's modules and the kit's homeworks that the files lead to."""
    reference, solutions = package_folder("reference_impl"), package_folder("solutions")
    named = {file.stem: [file] for file in reference.glob("*.py")} if reference else {}
    for entry in solutions.iterdir() if solutions else ():
        named[entry.stem] = [entry] if entry.suffix == ".py" else sorted(_files_in(entry))
    found, waiting = [], list(files)
    while waiting:
        file = waiting.pop()
        is_source = file.suffix == ".py" or file.name == "lesson.md"
        for statement in _IMPORT.findall(read_text(file)) if is_source else ():
            for word in re.findall(r"\w+", statement):
                waiting += (reached := named.pop(word, []))
                found += reached
    return sorted(found)
