"""Find the prose in a notebook or a script, also where it stands in comments and strings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bellmark.reading.notebooks import Cell, Work

_NOT_PROSE = re.compile(r"(?m)^(# In\[|# %%|grader\.(check|export)\().*")
# Exports to a script keep a text cell as a string, or as a run of comments.
_TEXT = re.compile(
    r"""(?m)^(?:\w+ *= *)?r?(?P<quotes>"{3}|'{3})(?P<string>(?s:.*?))(?P=quotes) *$"""
    r"""|^print\(f?(?P<quote>"{3}|["'])(?P<printed>[^{}]{40,5000}?)(?P=quote)\) *$"""
    r"|(?P<comments>(?:^#.*\n?)+)"
)
_CODE = re.compile(
    r"\s*(?:[%!]\w|import \w|from [\w.]+ import |(?:def|class|for|while|with|if) .*:$|return\b"
    r"|[\w.]+(?:\[.*\])?(?:, \w+)* ?[-+*/]?=|[\w.]+\(.*[)(,]$)"
)
_WORDS_ALONE, _WORDS_BESIDE_CODE = 5, 20
"""In a notebook's code cell, a shorter comment is a remark and not an answer."""


class Line(NamedTuple):
    text: str
    is_prose: bool
    opens_cell: bool = False


def lines_of(work: Work) -> list[Line]:
    """Return every line, with code fenced as in Markdown and a blank line after each cell."""
    lines = []
    for at, cell in enumerate(work.cells):
        is_code = cell.kind == "code"
        for kind, text in _parts(cell.source, len(work.cells) == 1) if is_code else [cell]:
            if text := text.strip("\n"):
                is_prose = kind != "code"
                first, *rest = (text if is_prose else f"```python\n{text}\n```").split("\n")
                lines.append(Line(first, is_prose, opens_cell=True))
                lines += [Line(line, is_prose) for line in [*rest, ""]]
        for address in work.pictures.get(at, ()):
            # A photo of handwriting is an answer by itself, and a plot only supports one.
            is_photo = bool(re.search(r"\bImage\b", cell.source))
            lines += [Line(f"![output]({address})", is_photo), Line("", False)]
    return lines


def _parts(source: str, is_script: bool) -> Iterator[Cell]:
    """Cut a code cell or a script into its code and its prose."""
    source = _NOT_PROSE.sub("", source)
    start, has_code = 0, bool(re.search(r"(?m)^[^#\s]", source))
    for found in _TEXT.finditer(source):
        text = found["string"] or found["printed"] or ""
        if found["comments"]:
            text = re.sub(r"(?m)^# ?", "", found["comments"])
            if is_script:
                stands_alone = not source[found.end() : found.end() + 1].strip()
                is_prose = stands_alone or len(text.split()) >= _WORDS_BESIDE_CODE
            else:
                needed = _WORDS_BESIDE_CODE if has_code else _WORDS_ALONE
                is_prose = len(text.split()) >= needed and not _is_code(text)
            if not is_prose:
                continue
        yield _code_or_prose(source[start : found.start()])
        yield Cell("markdown", text)
        start = found.end()
    yield _code_or_prose(source[start:])


def _code_or_prose(text: str) -> Cell:
    """Prose is often typed into a code cell as it is."""
    is_prose = not _is_code(text) and re.search(
        r"(?m)^[^#\n]*?\b\w+ [a-z]+ [a-z]+ [a-z]+\b", text[:2000]
    )
    return Cell("markdown" if is_prose else "code", text)


def _is_code(text: str) -> bool:
    lines = [line[:200] for line in text.split("\n") if line.strip()][:50]
    return 2 * sum(bool(_CODE.match(line)) for line in lines) > len(lines)
