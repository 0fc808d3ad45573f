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
    """`bellmark.check`, but a failure raises under `nbgrader validate`. Run All is not stopped."""
    report = checking.check(fn)
    if not report and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(repr(report))
    return report


def hidden_tests() -> None:
    """A placeholder for nbgrader's hidden tests. Bellmark grades outside the kernel."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        # Kill the kernel, so there is no score. Returning gives full marks, and raising a zero.
        message = "nbgrader_config.py lacks Bellmark's lines. Build the homework again.\n"
        os.write(sys.stderr.fileno(), message.encode())
        os._exit(1)
