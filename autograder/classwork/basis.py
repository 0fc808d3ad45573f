"""Everything besides the submission that a result depends on, as digests."""

import hashlib
import importlib.metadata
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from autograder.files import read_text
from autograder.homeworks import package_folder, uses_torch

_AFTER_GRADING = {"classwork", "commands", "course", "intake", "reports", "routes", "sheets"}
_IMPORT = re.compile(r"^\s*(?:from|import) (?:reference_impl|solutions)(?:[^(\n]*\([^)]*|.*)", re.M)


class Basis(Struct, frozen=True):
    questions: str
    reference: str
    seed: str
    engine: str

    def changed_since(self, old: "Basis") -> list[str]:
        return [
            part for part in self.__struct_fields__ if getattr(self, part) != getattr(old, part)
        ]


def basis_of(folder: Path, seed: str) -> Basis:
    """Read sources rather than import them, so that a rerun never waits for torch."""
    own = [*sorted(folder.rglob("*.py")), folder / "lesson.md"]
    reference = package_folder("reference_impl")
    used = _imported_by(own)
    root = Path(__file__).parents[1]
    engine = [f for f in root.rglob("*.py") if f.relative_to(root).parts[0] not in _AFTER_GRADING]
    engine += (package_folder("bellmark") or root).rglob("*.py")
    libraries = ["numpy", "gymnasium", *(["torch"] if uses_torch(folder) else [])]
    versions = [sys.version, *map(importlib.metadata.version, libraries)]
    return Basis(
        questions=_of_files(own + [f for f in used if f.parent != reference and f not in own]),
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
    return digest(*(file.read_bytes() for file in files))


def _imported_by(files: list[Path]) -> list[Path]:
    """Return the reference's modules and the kit's homeworks that the files lead to."""
    reference, solutions = package_folder("reference_impl"), package_folder("solutions")
    named = {file.stem: [file] for file in reference.glob("*.py")} if reference else {}
    for entry in solutions.iterdir() if solutions else ():
        named[entry.stem] = [entry] if entry.suffix == ".py" else sorted(entry.rglob("*.py"))
    found, waiting = [], list(files)
    while waiting:
        for statement in _IMPORT.findall(read_text(waiting.pop())):
            for word in re.findall(r"\w+", statement):
                waiting += (reached := named.pop(word, []))
                found += reached
    return sorted(found)
