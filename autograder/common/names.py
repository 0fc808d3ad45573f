"""Compare ids and names as people type them."""

import re
import unicodedata

_TEXT_MARKER = re.compile(r"^'|'(?=[ \"]*[=+\-@])")
"""The apostrophe that makes a spreadsheet treat a number or a formula as text."""


def person_key(name: str) -> str:
    """Return a key for an id or a name that ignores case, spacing and Unicode's variants."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def id_key(id: str) -> str:
    """Return a key that also ignores what spreadsheets do to ids: 007, '007 and 7 are equal."""
    key = _TEXT_MARKER.sub("", person_key(id))
    return (key.lstrip("0") or "0") if key.isdigit() else key
