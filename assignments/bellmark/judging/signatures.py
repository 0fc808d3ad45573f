"""Reduce a result to a few numbers, so that thousands of wrong versions can be compared with it."""

import base64
import zlib
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from bellmark.judging.compare import as_numbers, error_type
from bellmark.judging.probe import Observation
from bellmark.types import Array

ROW = np.dtype(
    [
        ("first", "<i2"),
        ("second", "<i2"),
        ("p", "<f4"),
        ("form", "<u2"),
        ("squeezed", "<u2"),
        ("sums", "<f4", 3),
    ]
)
"""One outcome, with probability p, of the version that has two mistakes. -1 stands for none."""


class Signature(NamedTuple):
    form: int
    """A checksum of the shapes, the text, and the places of any NaN or infinity."""
    squeezed: int
    """The same, without the dimensions of size 1."""
    sums: Array
    """Three weighted sums of the numbers. A result that is twice as large has twice the sums."""
    numbers: Array


def signature(observation: Observation, parts: list[str]) -> Signature:
    forms: list[Any] = []
    arrays: list[Array] = [np.zeros(0)]

    def add(value: Any) -> None:
        if (array := as_numbers(value)) is not None:
            forms.append(array.shape)
            arrays.append(array.ravel())
        elif isinstance(value, dict | list | tuple):
            for item in sorted(value.items()) if isinstance(value, dict) else value:
                add(item)
        else:
            forms.append(str(value))

    for part in parts:
        value = observation.get(part, error_type(observation) or "missing")
        if part.endswith(".shape") and isinstance(value, list):
            forms.append(tuple(value))
        else:
            add(value)
    numbers = np.concatenate(arrays)
    if not (finite := np.abs(numbers) < 1e30).all():
        forms.append(np.flatnonzero(~finite).tolist())
        numbers = np.where(finite, numbers, 0.0)
    squeezed = [[n for n in form if n != 1] if type(form) is tuple else form for form in forms]
    checksums = (zlib.crc32(ascii(each).encode()) & 0xFFFF for each in (forms, squeezed))
    return Signature(next(checksums), next(checksums), _weights(len(numbers)) @ numbers, numbers)


@lru_cache(maxsize=512)
def _weights(size: int) -> Array:
    weights = np.random.RandomState(size).normal(size=(3, size))
    return weights / np.linalg.norm(weights, axis=1, keepdims=True)


def pack(rows: list[tuple[Any, ...]]) -> str:
    return base64.b64encode(zlib.compress(np.array(rows, ROW).tobytes(), 9)).decode()


@cache
def unpack(text: str) -> Any:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), ROW)
