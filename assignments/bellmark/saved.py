"""Load a saved notebook as the grader does, and run the public checks on what is there."""

import json
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bellmark.checking import examine, published, time_limit
from bellmark.judging.explain import explain_error
from bellmark.judging.probe import describe_error
from bellmark.reading import notebook_shell
from bellmark.reading.loading import Error, remember_sources, run_statements
from bellmark.reading.notebooks import Cell, Unreadable, read_cells
from bellmark.reading.program import KitCells, Program
from bellmark.reading.written import Written, written_answers


class Saved:
    """A saved notebook, once the statements that its answers depend on have been run.

    Attributes:
        namespace: Its globals.
        problems: A sentence for each statement that is not valid Python, or that failed.
    """

    def __init__(self, path: Path, homework: str) -> None:
        self._published = published()[homework]
        self._handed_out = [Cell(*cell) for cell in self._published["cells"]]
        self._cells = read_cells(path)
        kit = KitCells(source for kind, source in self._handed_out if kind == "code")
        program = Program(self._cells, list(self._published["questions"]), kit)
        self._statements = statements = program.statements
        self.namespace: dict[str, Any] = {"__name__": "__main__"}

        notebook_shell.install(quiet=False)
        remember_sources({s.code.co_filename: s.source for s in statements if not s.from_kit})
        binds = [statement.binds for statement in statements]
        errors = run_statements(self.namespace, binds, self._execute, program.protected, {})
        self.problems = [
            f"Cell {cell}, line {broken.line} is not valid Python: {broken.problem}."
            for cell, broken in program.broken
        ] + [explain_error(error) for error in errors.values()]

    def _execute(self, index: int) -> Error | None:
        try:
            with time_limit():
                exec(self._statements[index].code, self.namespace)
        except (Exception, SystemExit) as error:
            return describe_error(error)
        return None

    def findings(self) -> Iterator[tuple[str, str, str]]:
        """Yield each question's name, status and detail."""
        for name in self._published["questions"]:
            if callable(fn := self.namespace.get(name)):
                verdict = (report := examine(fn, name)).verdict
                # An error may arise only here, where `check` in the notebook cannot show it.
                error = verdict.detail.partition("It raised ")[2]
                yield name, report.state, error or "; ".join(verdict.failed) or verdict.detail
            else:
                yield name, "failed", "The file defines no such function."
        written = [Written(*fields) for fields in self._published["written"]]
        answers = written_answers(self._cells, written, self._handed_out)
        for question in written:
            yield question.heading, "written" if answers[question.id] else "blank", ""


def load_notebook(path: Path) -> dict[str, Any]:
    """Return the globals of a notebook that has its homework's name, and print its problems."""
    saved = Saved(path, path.stem)
    print(*saved.problems, sep="\n")
    return saved.namespace


def write_findings(path: str, homework: str, out: str) -> None:
    """Write a line of JSON for each finding as it is made, since an answer may crash Python."""
    # The time limit interrupts, which a process that was started in the background ignores.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with open(out, "w", buffering=1, encoding="utf-8") as lines:
        try:
            saved = Saved(Path(path), homework)
        except Unreadable as cause:
            print(json.dumps(["", "problem", str(cause)]), file=lines)
            return
        for problem in saved.problems:
            print(json.dumps(["", "problem", problem]), file=lines)
        for finding in saved.findings():
            print(json.dumps(finding), file=lines)
