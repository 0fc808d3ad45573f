"""Parse a cell as IPython would, keeping whatever a syntax error does not touch."""

import ast
import contextlib
import re
import textwrap
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
WRAPPING_MAGICS = {"time", "timeit", "capture", "prun"}
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINES = re.compile(r"^[ \t]*(?:def\s+|class\s+|(?=\w+ *=))(\w+)", re.MULTILINE)
_MAX_TRIES = 40
"""How many later lines are tried as the end of an unfinished statement."""
_MAX_ERRORS = 1000


class Broken(NamedTuple):
    """A piece of a cell that is not valid Python."""

    line: int
    problem: str
    defines: str | None
    text: str = ""
    past_a_limit: bool = False
    """Whether the reader gave up on it, so that it may be valid after all."""


def parse_cell(source: str) -> tuple[list[ast.stmt], list[Broken]]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _parse(source), []
        except _UNPARSABLE:
            return _salvage(source)


def _parse(source: str) -> list[ast.stmt]:
    if len(source) > 20_000:
        # Building a very deep tree can crash Python 3.10, whereas its compiler refuses one.
        with contextlib.suppress(SyntaxError):
            compile(source, "<cell>", "exec", dont_inherit=True)
    return ast.parse(source).body


def _salvage(source: str) -> tuple[list[ast.stmt], list[Broken]]:
    # IPython drops leading blank lines, which would shift every line number.
    lines = source.splitlines(keepends=True)
    blank = next((i for i, line in enumerate(lines) if line.strip()), 0)
    if re.fullmatch(r"\s*(pip3?|conda|cd|ls) .*\s*", source):  # alone, these need no %
        return [], []
    if magic := re.match(r"(?:\s*#.*\n)*\s*%%(\w+)(.*)\n?", source):
        body, skipped = source[magic.end() :], "\n" * magic[0].count("\n")
        if magic[1] in WRAPPING_MAGICS:
            return parse_cell(skipped + body)
        call = f"get_ipython().run_cell_magic({magic[1]!r}, {magic[2].strip()!r}, {body!r})"
        return _parse(call), []
    try:
        return _parse_ipython("".join(lines[blank:]), blank), []
    except _UNPARSABLE:
        return _parse_in_pieces(lines)


def _parse_ipython(source: str, offset: int) -> list[ast.stmt]:
    if re.search(r"(?m)(^|=)\s*[%!?]|\?\s*$|^(>>>|In \[)|\A\s", source):
        from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

        source = re.sub(r"(?m)(^\s*|= *)%time +", r"\1", source)
        try:
            source = TransformerManager().transform_cell(textwrap.dedent(source))
        except Exception as error:
            raise SyntaxError(str(error)) from error
    return [ast.increment_lineno(node, offset) for node in _parse(source)]


def _parse_in_pieces(lines: list[str]) -> tuple[list[ast.stmt], list[Broken]]:
    starts = sorted({0, *(i for i, line in enumerate(lines) if _STARTS_STATEMENT.match(line))})
    ends = [*starts[1:], len(lines)]
    statements: list[ast.stmt] = []
    broken: list[Broken] = []
    piece = 0
    while piece < len(starts):
        start = starts[piece]
        if len(broken) == _MAX_ERRORS:
            problem = f"it follows {_MAX_ERRORS} errors, so the rest was not read"
            return statements, [*broken, Broken(start + 1, problem, None, past_a_limit=True)]
        text = "".join(lines[start : ends[piece]])
        try:
            statements += _parse_ipython(text, start)
        except _UNPARSABLE as error:
            for last in islice(_possible_ends(error, lines, starts, ends, piece), _MAX_TRIES):
                with contextlib.suppress(*_UNPARSABLE):
                    statements += _parse_ipython("".join(lines[start : ends[last]]), start)
                    piece = last
                    break
            else:
                broken.append(_broken(error, text, start))
        piece += 1
    return statements, broken


def _possible_ends(
    error: BaseException, lines: list[str], starts: list[int], ends: list[int], piece: int
) -> Iterator[int]:
    """Yield the later pieces that could finish a statement: only an unfinished one has any."""
    if "triple-quoted" in str(error):
        closing = "\"\"\"|'''"
    elif re.search("never closed|EOF", str(error)):
        closing = r"[)\]}]"
    elif lines[starts[piece]][0] == "@":
        closing = "def |class "
    else:
        return
    for last in range(piece + 1, len(starts)):
        if re.search(closing, "".join(lines[starts[last] : ends[last]])):
            yield last


def _broken(error: BaseException, text: str, offset: int) -> Broken:
    line = offset + (getattr(error, "lineno", None) or 1)
    problem = getattr(error, "msg", None) or "it is nested too deeply, or is not text"
    defined = _DEFINES.search(text)
    problem = re.sub(r" (on|\(detected at) line \d+\)?", "", problem)
    is_too_deep = isinstance(error, RecursionError | MemoryError)
    return Broken(line, problem, defined and defined[1], text, is_too_deep)
