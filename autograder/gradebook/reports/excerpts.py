"""The part of a student's code that the feedback on one question is about."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from autograder.common.results import QuestionResult
from autograder.gradebook.store.records import Record

_MOST_LINES = 80
"""Of a longer cell or file, only the definition and the lines near a cited one are shown."""
_MOST_COLUMNS = 500
_NEAR = 4
_CITATIONS = [
    re.compile(r"line (?P<line>\d{1,7}) of (?P<place>cell \d+|[\w.-]+\.py)"),
    re.compile(r"(?P<place>cell \d+), line (?P<line>\d{1,7})"),
    re.compile(r"line (?P<line>\d{1,7}) in (?P<place>\w+)"),
]


class Line(NamedTuple):
    number: int | None
    """None stands for lines that are left out."""
    text: str
    is_cited: bool = False


def excerpts(question: QuestionResult, record: Record, prompt: str) -> dict[str, list[Line]]:
    """Return, by its name, the cell with the answer and each other that the message cites."""
    sources = {f"cell {number}": source for number, source in record.code} | record.modules

    def place_of(name: str) -> str | None:
        if name == question.id and question.cell is not None:
            return f"cell {question.cell}"
        named = [place for place in sources if place.rpartition("/")[2] == name]
        found = named or [place for place in sources if definition_in(name, sources[place])]
        return found[-1] if found else None

    cited: dict[str | None, set[int]] = {place_of(question.id): set()}
    for pattern in _CITATIONS:
        for citation in pattern.finditer(question.message):
            cited.setdefault(place_of(citation["place"]), set()).add(int(citation["line"]))
    return {
        place: lines
        for place, numbers in cited.items()
        if place in sources
        and (lines := list(_lines(sources[place], question.id, numbers, prompt)))
    }


def definition_in(name: str, source: str) -> re.Match[str] | None:
    """The last one, which is the one that Python keeps."""
    if name not in source:
        return None
    pattern = rf"(?m)^(?:(?:def|class) +{name}\b|{name} *=).*(?:\n(?:[ \t#)].*)?$)*"
    return next(reversed(list(re.finditer(pattern, source))), None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text))


def _lines(source: str, name: str, cited: set[int], prompt: str) -> Iterator[Line]:
    source = source.rstrip()
    lines = source.split("\n")

    def numbers(start: int, end: int) -> range:
        return range(source.count("\n", 0, start) + 1, source.count("\n", 0, end) + 2)

    shown = set(range(1, len(lines) + 1)) if len(lines) <= _MOST_LINES else set()
    shown |= {number + step for number in cited for step in range(-_NEAR, _NEAR + 1)}
    if definition := definition_in(name, source):
        shown |= set(numbers(*definition.span())[: 2 * _MOST_LINES])
        # A docstring that only repeats the question would push the answer out of sight.
        docstring = re.compile(r'(?ms)^ +r?"""(.*?)"""$').search(source, *definition.span())
        if docstring and _words(docstring[1]) <= _words(prompt):
            shown -= set(numbers(*docstring.span())) - cited
    last = 0
    for number in sorted(each for each in shown if 1 <= each <= len(lines)):
        if number > last + 1:
            yield Line(None, "…")
        text, last = lines[number - 1], number
        yield Line(
            number, text[:_MOST_COLUMNS] + "…" * (len(text) > _MOST_COLUMNS), number in cited
        )
    if 0 < last < len(lines):
        yield Line(None, "…")
