"""Parse a cell as IPython would, keeping whatever a syntax error does not touch."""

import ast
import contextlib
import re
import textwrap
import warnings
from typing import NamedTuple

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_WRAPPING_MAGICS = {"time", "timeit", "capture", "prun"}
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINES = re.compile(r"^\s*(?:def|class)\s+(\w+)", re.MULTILINE)
_LONGEST_STATEMENT = 40
"""In unindented lines. Only a long string or literal has more than one."""
_LARGEST_DAMAGED_CELL = 100_000


class Broken(NamedTuple):
    """A piece of a cell that is not valid Python."""

    line: int
    problem: str
    defines: str | None


def parse_cell(source: str) -> tuple[list[ast.stmt], list[Broken]]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _parse(source), []
        except _UNPARSABLE as error:
            if len(source) > _LARGEST_DAMAGED_CELL:
                return [], [_broken(error, source, 0)]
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
        if magic[1] in _WRAPPING_MAGICS:
            return parse_cell(skipped + body)
        if magic[1] in ("writefile", "file") and (name := re.search(r"(\w+)\.py\b", magic[2])):
            return _parse(f"get_ipython().add_module({name[1]!r}, {body!r})"), []
        return [], []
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
    while piece < len(starts) and len(broken) < 50:
        start, first_error = starts[piece], None
        for last in range(piece, min(piece + _LONGEST_STATEMENT, len(starts))):
            try:
                statements += _parse_ipython("".join(lines[start : ends[last]]), start)
            except _UNPARSABLE as error:
                first_error = first_error or error
                # More lines can only help a statement that is unfinished.
                if (
                    re.search("never closed|triple-quoted|EOF", str(error))
                    or lines[start][0] == "@"
                ):
                    continue
                last = -1
            else:
                first_error = None
            break
        if first_error:
            broken.append(_broken(first_error, "".join(lines[start : ends[piece]]), start))
        piece = piece + 1 if first_error else last + 1
    return statements, broken


def _broken(error: BaseException, text: str, offset: int) -> Broken:
    line = offset + (getattr(error, "lineno", None) or 1)
    problem = getattr(error, "msg", None) or "it is nested too deeply, or is not text"
    defined = _DEFINES.search(text)
    return Broken(
        line, re.sub(r" (on|\(detected at) line \d+\)?", "", problem), defined and defined[1]
    )
