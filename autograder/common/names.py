"""Compare ids and names as people type them."""

import unicodedata


def person_key(name: str) -> str:
    """Return a form of an id or a name in which case, spacing and Unicode's spellings agree."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def unpadded(id: str) -> str:
    """Return an id without the leading zeros that a spreadsheet drops from a number."""
    return (id.lstrip("0") or "0") if id.isdigit() else id
