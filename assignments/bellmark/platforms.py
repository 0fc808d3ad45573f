"""The public checks in the forms that pytest, otter and nbgrader expect."""

import os
import sys
from collections.abc import Mapping
from typing import Any

from bellmark import checking
from bellmark.judging.probe import Function


def assert_passes(namespace: Mapping[str, Any], name: str) -> None:
    __tracebackhide__ = True
    if not callable(namespace.get(name)):
        raise AssertionError(f"{name} is not defined. Does its cell run without an error?")
    if not (report := checking.check_quietly(namespace[name], name)):
        raise AssertionError(repr(report))


def check(fn: Function) -> checking.Report:
    """`bellmark.check`, which also raises under `nbgrader validate`, and so not in Run All."""
    report = checking.check(fn)
    if not report and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(repr(report))
    return report


def hidden_tests() -> None:
    """Stand where nbgrader expects hidden tests. Bellmark's own step grades, and not a kernel."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        # Returning would give full marks, and raising a zero. A dead kernel gives no score.
        message = "nbgrader_config.py lacks Bellmark's lines. Build the homework again.\n"
        os.write(sys.stderr.fileno(), message.encode())
        os._exit(1)
