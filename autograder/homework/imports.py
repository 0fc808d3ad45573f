"""Find the packages that a homework imports, without running it."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.common.kit import STAFF_PACKAGES

_KIT_PACKAGES = ("autograder", "bellmark", *STAFF_PACKAGES)
# A lesson's cells may hold magics, so they cannot be parsed as Python.
_STATEMENT = r"(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^)]*\)|[^#\n]+)"
_ANYWHERE = re.compile(rf"(?:^|^[^#\n]*?:)[ \t]*{_STATEMENT}", re.MULTILINE)
_AT_THE_TOP = re.compile(rf"^{_STATEMENT}", re.MULTILINE)
_BY_NAME = re.compile(r"""(?:import_module|__import__)\(\s*["']([\w.]+)""")


def packages_imported(folder: Path, kit: Sequence[Path]) -> set[str]:
    """Return what the lesson and the folder's files import, directly or through the kit's modules.

    `kit` gives the folders in which the kit's packages lie.
    """
    waiting: list[str] = []
    for file in [folder / "lesson.md", *_python_files(folder)]:
        text = _text(file)
        waiting += [*_modules(_ANYWHERE, text), *_BY_NAME.findall(text)]
    found = set()
    while waiting:
        if (module := waiting.pop()) in found:
            continue
        found.add(module)
        if module.partition(".")[0] in _KIT_PACKAGES:
            stem = module.replace(".", "/")
            for file in (root / f"{stem}{end}" for root in kit for end in (".py", "/__init__.py")):
                if file.is_file():
                    waiting += _modules(_AT_THE_TOP, _text(file))
    return {module.partition(".")[0] for module in found}


def _text(file: Path) -> str:
    """Return the file's text, with each statement on a line of its own."""
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    return text.replace("\\\n", " ").replace(";", "\n ")


def _modules(statement: re.Pattern[str], text: str) -> Iterator[str]:
    for origin, names in statement.findall(text):
        if origin:
            yield origin
        for name in re.findall(r"(?:^\(?|,)\s*([\w.]+)", names):
            yield f"{origin}.{name}" if origin else name


def _python_files(folder: Path) -> Iterator[Path]:
    """Enter only the folders that an import names. This skips environments and students' work."""
    named: set[str] = set()
    for parent, folders, _ in os.walk(folder):
        for file in filter(Path.is_file, Path(parent).glob("[!.]*.py")):
            for module in _modules(_ANYWHERE, _text(file)):
                named.update(module.split("."))
            yield file
        folders[:] = [name for name in folders if name in named]
