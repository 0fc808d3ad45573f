"""Find the reasons why an answer may fail here and yet work in its author's own kernel."""

import re
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from autograder.engine.runner import Runner
from bellmark.judging.surroundings import CAUSES
from bellmark.reading.notebooks import Work
from bellmark.reading.statements import FILES
from bellmark.reading.syntax import Broken

_DEFINE_NOTHING = {
    *(
        "pip",
        "conda",
        "mamba",
        "uv",
        "matplotlib",
        "config",
        "load_ext",
        "reload_ext",
        "autoreload",
    ),
    *("cd", "ls", "pwd", "mkdir", "timeit", "who", "whos", "pinfo", "pinfo2", "xmode", "precision"),
    *("writefile", "file", "bash", "sh", "html", "markdown", "latex", "javascript", "tensorboard"),
}
"""Magics that cannot be why a name is missing."""
_MACHINE = {FILES, "os", "get_ipython", "subprocess", "pathlib", "Path", "glob", "shutil"}
"""Through these, code sees the machine that it runs on."""
_KERNELS_HISTORY = re.compile(r"_+|_i?\d+|In|Out")
# Only these can hold syntax that is newer than Python 3.10. The real test takes far longer.
_MAYBE_NEWER = re.compile(r"""(?i)\br?[ft]r?["']|\btype \w|(def|class) \w+\[|except|\[\*""")


class OutsideCauses:
    """Looks at one submission. No text that a worker sent gets into a cause."""

    def __init__(self, work: Work, runner: Runner) -> None:
        self.work, self.runner, self.program = work, runner, runner.program

    def of_failure(self, name: str, is_absent: bool, errors: list[Any]) -> str:
        """Return why the answer's failure may be the grader's doing, or "".

        Args:
            is_absent: Whether it is blank, or was not found.
            errors: What it raised.
        """
        errors = [error for error in errors if isinstance(error, dict)]
        return next(self._causes(name, is_absent, errors), "")

    def _causes(self, name: str, is_absent: bool, errors: list[dict[str, Any]]) -> Iterator[str]:
        program = self.program
        lacks_a_name = is_absent or any(error.get("type") == "NameError" for error in errors)
        if self.work.foreign_format:
            yield f"The file is {self.work.foreign_format}, which the grader reads only in part."
        yield from filter(None, map(_cause_of, errors))
        for cell, broken, cause in self._valid_elsewhere:
            is_used = broken.defines == name or broken.defines in program.reach(name)
            if is_used or (lacks_a_name and not broken.defines):
                yield f"Cell {cell}, line {broken.line} {cause}."
        for statement, what_it_did in self.runner.dropped.items():
            if program.may_affect(statement, name) or (lacks_a_name and "*" in statement.binds):
                yield f"It may depend on {statement.place}, which {what_it_did}."
        for statement, error in self.runner.errors.items():
            if program.may_affect(statement, name) or (lacks_a_name and "*" in statement.binds):
                cause = _cause_of(error) or ("The import failed." if statement.is_import else "")
                if cause and (lacks_a_name or not statement.is_import):
                    yield f"It may depend on {statement.place}, which failed here. {cause}"
        if not is_absent and program.reach(name) & _MACHINE:
            yield "It uses files or settings of the machine, which are not the same here."
        if lacks_a_name:
            yield from self._definitions_not_run(lacking := program.lacks(name))
            for each in sorted(lacking):
                if _KERNELS_HISTORY.fullmatch(each) or each in self._captured:
                    yield f"It uses {each}, which only a notebook's kernel defines."
            for statement in program.magics:
                if (magic := statement.magic[0][:30]) not in _DEFINE_NOTHING:
                    yield f"It may depend on %{magic} in {statement.place}, which is not run here."

    @cached_property
    def _captured(self) -> set[str]:
        lines = (
            re.findall(r"(?m)^%%capture\b.*?(\w+) *$", cell.source) for cell in self.work.cells
        )
        return {name for names in lines for name in names}

    @cached_property
    def _valid_elsewhere(self) -> list[tuple[int, Broken, str]]:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        found, suspects = [], []
        for cell, broken in self.program.broken:
            if broken.past_a_limit:
                found.append((cell, broken, f"could not be read: {broken.problem}"))
            elif _MAYBE_NEWER.search(broken.text):
                suspects.append((cell, broken))
        # Each look takes half a second, so definitions come first.
        for cell, broken in sorted(suspects, key=lambda each: not each[1].defines)[:25]:
            if self.runner.is_newer_python(broken.text):
                found.append((cell, broken, f"needs a newer Python than the grader's {version}"))
        return found

    def _definitions_not_run(self, names: set[str]) -> Iterator[str]:
        """Look in strings, text cells, inner scopes and the comments of an export."""
        names = names - {broken.defines for _, broken in self.program.broken}
        is_script = len(self.work.cells) == 1
        for number, name, line, rest in self._definitions:
            is_put_aside = line.lstrip().startswith("#") and not is_script
            if name in names and not is_put_aside and "raise NotImplementedError" not in rest:
                yield f"Cell {number} defines {name} in a place that the grader does not run."

    @cached_property
    def _definitions(self) -> list[tuple[int, str, str, str]]:
        """Each one that is no top-level statement: its cell, name, line and text up to the next."""
        found = []
        for number, (kind, source) in enumerate(self.work.cells, start=1):
            _, *parts = re.split(r"(?m)^(.{0,40}?\b(?:def|class) +(\w+) *[(:])", source)
            for line, name, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
                is_stub = any(
                    s.is_stub and s.cell == number for s in self.program.binders.get(name, ())
                )
                if not (kind == "code" and is_stub and line.startswith(("def", "class"))):
                    found.append((number, name, line, rest))
        return found


def _cause_of(error: Any) -> str:
    return CAUSES.get(str(error.get("outside cause")), "") if isinstance(error, dict) else ""
