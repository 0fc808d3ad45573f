"""Tell an error that depends on where the code runs from one that it would raise anywhere."""

import ast
import contextlib
import difflib
import linecache
import re
import sys
import traceback
from types import FrameType, ModuleType

import numpy as np

CAUSES = {
    "module": "It uses a module that the grader does not have, or that was not handed in.",
    "file": "It uses a file, a program or the network, which the grader does not allow.",
    "gpu": "It uses a GPU, which the grader does not have.",
    "version": "It uses something that the grader's version of Python or of a library lacks.",
    "one element": (
        "It uses an array of one element as a number, which NumPy refuses from version 2.4. "
        "Take the element out with `.item()`."
    ),
}
REFUSED_BY_NEW_NUMPY = r"Conversion of an array with ndim > 0|`\w+`.* is deprecated"
"""The warnings of NumPy 2.0 to 2.3 that later versions turn into errors."""


def outside_cause(error: BaseException) -> str:
    """Return a key of `CAUSES`, or "" if the error is the code's own."""
    message = str(error)
    if isinstance(error, ImportError):
        is_partly_there = type(error) is ImportError and error.name in sys.stdlib_module_names
        return "version" if is_partly_there else "module"
    if isinstance(error, OSError) and not isinstance(error, TimeoutError):
        return "file"
    if re.search(r"CUDA|NVIDIA|\b(mps|MPS)\b", message):
        return "gpu"
    if isinstance(error, AttributeError):
        return "version" if "was removed in" in message or _is_no_typo(error) else ""
    if re.match("only 0-dim|Conversion of an array|setting an array element with a seq", message):
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        return "one element" if _has_one_element(frame, line) else ""
    return ""


def _is_no_typo(error: AttributeError) -> bool:
    """Whether a module lacks a name, and has none that is spelt much like it."""
    if not (isinstance(error.obj, ModuleType) and error.name):
        return False
    return not difflib.get_close_matches(error.name, dir(error.obj), cutoff=0.75)


def _has_one_element(frame: FrameType, line: int) -> bool:
    """NumPy says the same of longer arrays, so look at the values that the statement converts."""
    with contextlib.suppress(Exception):
        tree = ast.parse(_source_around(frame, line))
        for node in ast.walk(tree):
            converted = node.args if isinstance(node, ast.Call) else []
            converted = [node.value] if isinstance(node, ast.Assign | ast.AugAssign) else converted
            for expression in converted:
                with contextlib.suppress(Exception):
                    code = compile(ast.Expression(expression), "<value>", "eval")
                    value = eval(code, {**frame.f_globals, **frame.f_locals})
                    if isinstance(value, np.ndarray) and value.ndim and value.size == 1:
                        return True
    return False


def _source_around(frame: FrameType, line: int) -> str:
    """Return the shortest run of lines around this one that is a statement by itself."""
    lines = [text.strip() for text in linecache.getlines(frame.f_code.co_filename)]
    for length in range(1, 9):
        for start in range(max(line - length, 0), line):
            text = "\n".join(lines[start : start + length]).removeprefix("el")
            with contextlib.suppress(SyntaxError):
                return ast.unparse(ast.parse(f"{text} pass" if text.endswith(":") else text))
    return ""
