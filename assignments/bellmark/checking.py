"""`check(fn)`: run the public cases on a function, and show the result."""

import _thread
import contextlib
import html
import io
import random
import sys
import threading
import warnings
from collections.abc import Iterator
from functools import cache, partial
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np

from bellmark.judging.diagnosis import call_of
from bellmark.judging.plain import loads
from bellmark.judging.probe import Call, Function, Observation, describe_error, run_calls
from bellmark.judging.public import Verdict, judge_publicly
from bellmark.judging.surroundings import CAUSES, REFUSED_BY_NEW_NUMPY
from bellmark.judging.tracing import first_call, functions_used

TIME_LIMIT = 10.0
CASES_SUFFIX = ".cases.json"
LOOKS = {
    "passed": ("passes the public checks", "#2e7d32"),
    "failed": ("does not pass yet", "#c62828"),
    "blank": ("is not written yet", "#757575"),
    "waiting": ("cannot be checked yet", "#757575"),
}


class Report:
    """The result of `check`. It is true if the function passed.

    Attributes:
        fix_first: The questions that it calls and that fail too, each after its own helpers.
        can_rerun: Whether to say how to get the failing case's `arguments`.
    """

    def __init__(self, verdict: Verdict, printed: str = "") -> None:
        self.verdict, self.printed = verdict, printed
        self.fix_first: list[str] = []
        self.can_rerun = False
        self.passed = verdict.status == "passed"
        self.state = "waiting" if verdict.status == "blank" and verdict.detail else verdict.status

    def __bool__(self) -> bool:
        return self.passed

    @property
    def arguments(self) -> dict[str, Any]:
        """The arguments of the failing case that is shown, by name. Each use makes new ones."""
        name, at = self.verdict.name, self.verdict.case
        if at is None:
            raise ValueError(f"check({name}) showed no failing case, so there are no arguments.")
        case = _questions()[name]["cases"][at]
        with _own_random_state():
            given = first_call(lambda *_: None, call_of(case, at)) or ()
        return dict(zip(case["arguments"], given, strict=False))

    def _sections(self) -> list[str]:
        name = self.verdict.name
        rerun = (
            f"To run this case yourself:\n  args = check({name}).arguments\n"
            f"  {name}(*args.values())"
        )
        sections = [
            advice_on_helpers(self.fix_first),
            "\n".join(f"Not met: {title}" for title in self.verdict.failed),
            self.verdict.detail,
            self.verdict.hint and f"Hint: {self.verdict.hint}",
            self.printed and f"It began by printing:\n{self.printed}",
            rerun if self.can_rerun else "",
        ]
        return [section for section in sections if section]

    def __repr__(self) -> str:
        return "\n".join([f"{self.verdict.name} {LOOKS[self.state][0]}.", *self._sections()])

    def html(self) -> str:
        words, colour = LOOKS[self.state]
        sections = "".join(
            f'<pre style="white-space:pre-wrap;margin:.5em 0 0">{html.escape(section)}</pre>'
            for section in self._sections()
        )
        return (
            f'<div style="border-left:4px solid {colour};padding:.4em .8em">'
            f"<b><code>{html.escape(self.verdict.name)}</code> {words}.</b>{sections}</div>"
        )

    def show(self) -> None:
        display(self.html(), repr(self))

    def _ipython_display_(self) -> None:
        """`check` has shown it already."""


def advice_on_helpers(failing: list[str]) -> str:
    if not failing:
        return ""
    verb = "does" if len(failing) == 1 else "do"
    return f"Fix {failing[0]} first. This calls {' and '.join(failing)}, which {verb} not pass yet."


def display(rich: str, text: str) -> None:
    """Show the HTML in a notebook, and the text elsewhere."""
    ipython = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        ipython.display.display({"text/html": rich, "text/plain": text}, raw=True)
    else:
        print(text)


def check(fn: Function) -> Report:
    """Run the public cases on one of the homework's functions. They carry no points."""
    report = check_quietly(fn, getattr(fn, "__name__", repr(fn)))
    report.can_rerun = report.verdict.case is not None and not isinstance(fn, type)
    report.show()
    return report


def check_quietly(fn: Function, name: str) -> Report:
    """Like `check`, for the question called `name`, but show nothing."""
    questions = _questions()
    if name not in questions:
        raise ValueError(f"{name!r} is not a question. They are: {', '.join(questions)}")
    report = _judge(fn, name, questions[name])
    if report.verdict.case is not None:
        called = {helper.__name__: helper for helper in functions_used(fn)[:-1]}
        for helper in (each for each in called if each in questions and each != name):
            # Only whether it passes matters here, so its mistakes are not looked for.
            bare = {k: v for k, v in questions[helper].items() if k not in ("table", "working")}
            answer = called[helper].__globals__.get(helper, called[helper])  # with its decorators
            if _judge(answer, helper, bare).state == "failed":
                report.fix_first.append(helper)
    return report


def _questions() -> dict[str, Any]:
    return {k: v for each in published().values() for k, v in each["questions"].items()}


def _judge(fn: Function, name: str, question: dict[str, Any]) -> Report:
    printed = _FirstLines()
    try:
        with _own_random_state(), contextlib.redirect_stdout(printed), time_limit():
            verdict = judge_publicly(name, question, partial(_run_strictly, fn))
    except TimeoutError as error:
        where = describe_error(error.__cause__ or error, fn)["where"]
        detail = f"It was {error}. Does every loop in it end?"
        detail += f"\n  It was at {where}" if where else ""
        verdict = Verdict(name, "failed", detail=detail)
    return Report(verdict, printed.getvalue()[: printed.LIMIT].rstrip())


def _run_strictly(fn: Function, calls: list[Call]) -> list[Observation]:
    """Raise an error where this NumPy only warns, because the grader's NumPy may refuse it."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", REFUSED_BY_NEW_NUMPY, DeprecationWarning)
        observations = run_calls(fn, calls)
    for error in (seen["error"] for seen in observations if "error" in seen):
        if error.get("outside cause") == "one element":
            error["message"] = CAUSES["one element"]
    return observations


@cache
def published() -> dict[str, Any]:
    """Return each homework's public cases and cells, by its name.

    They come inside this library, or in the staff's checkout lie beside it.
    """
    files: list[Any] = [
        file for file in resources.files("bellmark").iterdir() if file.name.endswith(CASES_SUFFIX)
    ]
    files = files or sorted(Path(__file__).parent.parent.glob(f"*/*{CASES_SUFFIX}"))
    if not files:
        raise FileNotFoundError(
            "The public cases are missing. Use the `bellmark` folder that came with the homework."
        )
    return {
        file.name.removesuffix(CASES_SUFFIX): loads(file.read_text(encoding="utf-8"))
        for file in files
    }


class _FirstLines(io.StringIO):
    """Keeps the start of what is printed: a function may be called thousands of times."""

    LIMIT = 600

    def write(self, text: str) -> int:
        return super().write(text[: self.LIMIT]) if self.tell() < self.LIMIT else len(text)


@contextlib.contextmanager
def _own_random_state() -> Iterator[None]:
    """Leave the notebook's global generators as they were found."""
    with contextlib.ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_rng_state, torch.get_rng_state())
        yield


@contextlib.contextmanager
def time_limit() -> Iterator[None]:
    """Limit the time by interrupting, like Jupyter's stop button. The kernel stays alive."""
    expired = threading.Event()

    def interrupt() -> None:
        expired.set()
        _thread.interrupt_main()

    timer = threading.Timer(TIME_LIMIT, interrupt)
    if threading.current_thread() is threading.main_thread():
        timer.start()
    try:
        yield
    except KeyboardInterrupt as stop:
        if expired.is_set():
            raise TimeoutError(f"stopped after {TIME_LIMIT:g} seconds") from stop
        raise
    finally:
        timer.cancel()
