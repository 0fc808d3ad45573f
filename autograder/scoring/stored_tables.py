"""Keep each question's table of mistakes. The kit's come with it, and others go to a cache.

A table holds nothing secret: students get it too.
"""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from autograder.common.files import replace_file
from autograder.common.kit import KIT
from autograder.homework.questions import Question
from autograder.scoring.table import known_versions
from bellmark.checking import CASES_SUFFIX
from bellmark.judging.compare import Tolerance, close
from bellmark.judging.plain import dumps, loads, readable

FORMAT = 2
"""Raise it whenever the way of making a table changes."""


def table_key(question: Question, cases: list[Any]) -> str:
    versions = [
        [
            v.id,
            dict(v.edits),
            v.body,
            v.above,
            getattr(v, "hint", ""),
            getattr(v, "keeps", None),
            of.name,
        ]
        for v, of in known_versions(question)
    ]
    inputs = [[case[k] for k in ("harness", "options", "arguments", "criteria")] for case in cases]
    tolerances = readable([case["tolerance"] for case in cases], 2)
    parts = [FORMAT, question.definition.standalone, versions, readable(inputs, 4), tolerances]
    return hashlib.sha256(dumps(parts).encode()).hexdigest()[:32]


def stored_table(question: str, key: str, cases: list[Any]) -> dict[str, Any] | None:
    """A harness may have changed without the key, so the right results must still be the same."""
    for stored in _candidates(question, key):
        if stored.get("table", {}).get("key") == key:
            old, new = ([case["right"] for case in each] for each in (stored["cases"], cases))
            if close(old, new, Tolerance(1e-4, 1.0)):  # processors round differently
                return stored["table"]
    return None


def store_table(table: dict[str, Any], cases: list[Any]) -> None:
    stored = {"table": table, "cases": [{"right": case["right"]} for case in cases]}
    with contextlib.suppress(OSError):
        replace_file(_in_cache(table["key"]), dumps(readable(stored)).encode())


def _candidates(question: str, key: str) -> Iterator[dict[str, Any]]:
    for path in _of_the_kit():
        for line in _lines(path):
            if line.startswith(f'"{question}":') and key in line:
                yield loads(line.partition(":")[2].rstrip(","))
    with contextlib.suppress(OSError, ValueError):
        yield loads(_in_cache(key).read_text(encoding="utf-8"))


@cache
def _of_the_kit() -> list[Path]:
    """A checkout has them among the handouts, and a wheel among the solutions."""
    folders = (KIT / "assignments", KIT / "solutions")
    return [path for folder in folders for path in sorted(folder.glob(f"*/*{CASES_SUFFIX}"))]


@cache
def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _in_cache(key: str) -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(home, "bellmark", f"{key}.json")
