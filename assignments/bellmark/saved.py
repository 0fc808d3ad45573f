"""Load a saved notebook as the grader does, and run the public checks on what is there."""

import json
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bellmark.checking import advice_on_helpers, check_quietly, published, time_limit
from bellmark.judging.explain import explain_error
from bellmark.judging.probe import describe_error
from bellmark.reading import notebook_shell
from bellmark.reading.loading import Error, remember_sources, run_statements
from bellmark.reading.modules import OwnModules
from bellmark.reading.notebooks import Cell, Unreadable, read_file
from bellmark.reading.program import KitCells, Program
from bellmark.reading.work import HandIn, read_work
from bellmark.reading.written import Written, written_answers


class Saved:
    """A saved notebook, once the statements that its answers depend on have been run.

    Attributes:
        namespace: Its globals.
        problems: A sentence for each statement that is not valid Python, or that failed.
        modules: The files of `folder` that it imports, which must be handed in with it.
    """

    def __init__(self, path: Path, homework: str, folder: Path) -> None:
        self._published = published()[homework]
        self._handed_out = [Cell(*cell) for cell in self._published["cells"]]
        beside = {f.relative_to(folder).as_posix(): f.read_bytes() for f in _scripts_in(folder)}
        work = read_work(HandIn(path.name, read_file(path), beside))
        self._cells, self.modules = work.cells, list(work.modules)
        kit = KitCells(source for kind, source in self._handed_out if kind == "code")
        program = Program(self._cells, list(self._published["questions"]), kit, work.modules)
        self._program = program
        self._statements = statements = program.statements
        self.namespace: dict[str, Any] = {"__name__": "__main__"}

        notebook_shell.install(quiet=False)
        remember_sources({s.code.co_filename: s.source for s in statements if not s.from_kit})
        remember_sources(program.modules)
        OwnModules().provide(program.modules, {})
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
            if message := self._program.syntax_error_in(name):
                yield name, "failed", message
            elif callable(fn := self.namespace.get(name)):
                verdict = (report := check_quietly(fn, name)).verdict
                # Show an error in full, because `check` in the notebook may not raise it.
                error = verdict.detail.partition("It raised ")[2]
                missed = " ".join(f"Not met: {title}." for title in verdict.failed)
                advice = advice_on_helpers(report.fix_first)
                yield name, report.state, f"{advice} {error or missed or verdict.detail}".strip()
            else:
                yield name, "failed", "The file defines no such function."
        written = [Written(*fields) for fields in self._published["written"]]
        answers = written_answers(self._cells, written, self._handed_out)
        for question in written:
            yield question.heading, "written" if answers[question.id] else "blank", ""


def _scripts_in(folder: Path) -> Iterator[Path]:
    for file in (*folder.glob("*.py"), *folder.glob("*/*.py")):
        if file.is_file() and file.parent != folder / "bellmark":
            yield file


def load_notebook(path: Path) -> dict[str, Any]:
    """Return the globals of a notebook that has its homework's name, and print its problems."""
    saved = Saved(path, path.stem, path.parent)
    print(*saved.problems, sep="\n")
    return saved.namespace


def write_findings(path: str, homework: str, folder: str, out: str) -> None:
    """Write a line of JSON for each finding as it is made, since an answer may crash Python."""
    # The time limit works by SIGINT, which a background process ignores by default.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with open(out, "w", buffering=1, encoding="utf-8") as lines:
        try:
            saved = Saved(Path(path), homework, Path(folder))
        except Unreadable as cause:
            print(json.dumps(["", "problem", str(cause)]), file=lines)
            return
        reminders = [f"It imports {path}, so hand that in too." for path in saved.modules]
        for problem in reminders + saved.problems:
            print(json.dumps(["", "problem", problem]), file=lines)
        for finding in saved.findings():
            print(json.dumps(finding), file=lines)
