"""Find a student from plain typing."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from autograder.common.names import person_key
from autograder.gradebook.class_list import Listed

_SPELLED = {"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "ı": "i", "ʼ": "", "ʻ": ""}


def matching(students: Iterable[Listed], typed: str) -> list[Listed]:
    """Return those whose name or id has every word. Accents and punctuation are ignored."""
    words = [_plain(word) for word in typed.split()]
    texts = ((each, _plain(f"{each.name} {each.id} {each.owner}")) for each in students)
    found = [each for each, text in texts if all(word in text for word in words)]
    return sorted(found, key=lambda each: person_key(each.id) != person_key(typed))


def _plain(text: str) -> str:
    return "".join(map(_letter, unicodedata.normalize("NFKD", person_key(text))))


@cache
def _letter(character: str) -> str:
    # A stroke, as in ø and ł, is part of the letter, so only its name gives the plain one.
    if base := re.match(r"LATIN SMALL LETTER (\w) WITH", unicodedata.name(character, "")):
        return base[1].lower()
    return _SPELLED.get(character, character if character.isalnum() or character == " " else "")
