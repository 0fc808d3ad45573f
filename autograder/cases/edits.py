"""Find the old text of an edit in function bodies, however they are formatted, and replace it."""

import keyword
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from autograder.cases.tokens import Token, local_names, on_one_line, readings, tokens_of

Key = TypeVar("Key")
Edits = Mapping[str, str]


class EditError(ValueError):
    """An edit's old text is missing, or is in more than one place."""


class _Place(NamedTuple):
    """A run of tokens, `tokens[start:end]`, in one reading of a body."""

    tokens: Sequence[Token]
    start: int
    end: int


def apply_edits(edits: Edits, bodies: Mapping[Key, str]) -> dict[Key, str]:
    """Return the bodies that the edits change, with their new text, or raise `EditError`.

    The edits are applied in order, each to the first body that has its old text.
    """
    changed: dict[Key, str] = {}
    for old, new in edits.items():
        changed |= _apply(old, new, {**bodies, **changed})
    return changed


def follow_renames(edits: Edits, bodies: Mapping[Key, str]) -> Edits:
    """Return the edits, with each local variable under the name that the bodies now give it.

    Give it the reference's own bodies. In edited ones, a name may be gone without being renamed.
    """
    current = dict(bodies)
    for old, new in edits.items():
        try:
            current |= _apply(old, new, current)
        except EditError:
            used = {token.text for pair in edits.items() for t in pair for token in tokens_of(t)}
            options = [n for key in bodies for n in _renames(old, current[key], bodies[key], used)]
            if len(options) != 1:
                break
            names = options[0]
            renamed = {_rename(a, names): _rename(b, names) for a, b in edits.items()}
            return follow_renames(renamed, bodies)
    return edits


def _apply(old: str, new: str, bodies: Mapping[Key, str]) -> dict[Key, str]:
    """Text that is there letter for letter wins, so that an edit may quote part of a word."""
    exact = next((key for key, body in bodies.items() if old in body), None)
    if exact is not None and bodies[exact].count(old) == 1:
        return {exact: bodies[exact].replace(old, new)}
    for key, body in bodies.items():
        places = _places(old, body)
        if len(places) == 1:
            return {key: _replace(body, places[0], old, new)}
        if places or key == exact:
            break
    raise EditError(f"{old!r} must occur exactly once")


def _places(old: str, body: str) -> list[_Place]:
    """Return where the body has the same tokens, in the first reading that has them at all."""
    for pattern, places in _candidates(old, body):
        wanted = [token.value for token in pattern]
        if found := [p for p in places if [t.value for t in p.tokens[p.start : p.end]] == wanted]:
            return found
    return []


def _candidates(old: str, body: str) -> Iterator[tuple[Sequence[Token], list[_Place]]]:
    """Yield each reading of the old text, with the runs of the body that could be it."""
    starts_line, ends_line = re.match(r"\s*\n|\s\s", old), re.search(r"\n\s*$", old)
    for tokens in readings(body):
        lines = [None, *(token.line for token in tokens), None]
        for pattern in filter(None, readings(old)):
            size = len(pattern)
            places = [
                _Place(tokens, at, at + size)
                for at in range(len(tokens) - size + 1)
                if not (starts_line and lines[at] == lines[at + 1])
                and not (ends_line and lines[at + size] == lines[at + size + 1])
            ]
            yield pattern, places


def _replace(body: str, place: _Place, old: str, new: str) -> str:
    """Each statement that the edit touches is put on one line, so that any new text fits in."""
    tokens, start, end = place
    first, last = tokens[start], tokens[end - 1]
    touched = [token for token in tokens_of(body) if first.line <= token.line <= last.line]
    leading = [token for token in tokens[: start + 1] if token.line == first.line]
    trailing = [token for token in tokens[end - 1 :] if token.line == last.line]
    before = body[: touched[0].start] + on_one_line(leading).removesuffix(first.text)
    rest = re.sub(r"^[ \t]*#.*", "", body[touched[-1].end :])
    after = on_one_line(trailing).removeprefix(last.text) + rest
    space_before, space_after = old.removesuffix(old.lstrip()), old.removeprefix(old.rstrip())
    return before.removesuffix(space_before) + new + after.removeprefix(space_after)


def _renames(old: str, body: str, unedited: str, used: set[str]) -> list[dict[str, str]]:
    """Return each way to make the old text match, by reading its missing names as local variables.

    A variable that the edits already use is not considered: it cannot be two things at once.
    """
    present = {token.text for token in tokens_of(unedited) if token.is_variable}
    free = local_names(unedited) - used
    for pattern, places in _candidates(old, body):
        missing = {t.text for t in pattern if t.is_variable} - present - set(keyword.kwlist)
        found = []
        for tokens, start, end in places:
            pairs = list(zip(pattern, tokens[start:end], strict=True))
            names = {a.text: b.text for a, b in pairs if a.text in missing and b.text in free}
            matches = all(
                (names.get(a.text, a.value) if a.is_variable else a.value) == b.value
                for a, b in pairs
            )
            if matches and names and len(set(names.values())) == len(names):
                found.append(names)
        if found:
            return found
    return []


def _rename(text: str, names: Mapping[str, str]) -> str:
    for token in reversed(tokens_of(text)):
        if token.is_variable and token.text in names:
            text = text[: token.start] + names[token.text] + text[token.end :]
    return text
