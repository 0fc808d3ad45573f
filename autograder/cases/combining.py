"""Put several versions' changes into one function, as git merges two edits of a file."""

import difflib
import re
import textwrap
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from autograder.cases.sources import Definition
from autograder.cases.versions import Version, bodies_of

MAX_TURNS = 5000
_WHILE = re.compile(r"(?m)^( *)while (.*):\n( +)")
_TOKEN = re.compile(r"\w+|\n *| +|.")

Change = tuple[int, int, str]
"""The tokens from a start to an end, and the text that replaces them."""


class Conflict(Exception):
    """Two versions change the same text."""


@dataclass(frozen=True, eq=False)
class Combined(Version):
    parts: tuple[tuple[Version, Definition], ...] = ()
    """Each version, with the function that it was written for: the question's own, or a helper."""

    def changed_bodies(self, reference: Definition) -> dict[Definition, str]:
        edited: dict[Definition, list[str]] = {}
        for version, function in self.parts:
            for definition, body in _changed_bodies(version, function).items():
                edited.setdefault(definition, []).append(body)
        bodies = {definition: _merged(definition.body, new) for definition, new in edited.items()}
        if [function for _, function in self.parts] == [reference]:
            return bodies
        # Nobody has run these changes together. They may make a loop endless, and in the judge.
        bounded = rf"\1for _turn in range({MAX_TURNS}):\n\3if not (\2): break\n\3"
        every = bodies_of(reference) | bodies
        return bodies | {d: _WHILE.sub(bounded, b) for d, b in every.items() if _WHILE.search(b)}


@cache
def combined(*parts: tuple[Version, Definition]) -> Combined:
    above = dict.fromkeys(textwrap.dedent(version.above).strip() for version, _ in parts)
    id = "+".join(version.id for version, _ in parts)
    return Combined(id, parts, above="\n".join(above))


@cache
def _changed_bodies(version: Version, function: Definition) -> dict[Definition, str]:
    return version.changed_bodies(function)


def _merged(original: str, versions: list[str]) -> str:
    changes = sorted({change for version in versions for change in _changes(original, version)})
    if any(later[0] < earlier[1] for earlier, later in pairwise(changes)):
        raise Conflict
    tokens = _TOKEN.findall(original)
    for start, end, text in reversed(changes):
        tokens[start:end] = [text]
    return "".join(tokens)


@cache
def _changes(original: str, version: str) -> list[Change]:
    old, new = _TOKEN.findall(original), _TOKEN.findall(version)
    steps = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(i, j, "".join(new[k:m])) for kind, i, j, k, m in steps if kind != "equal"]
