"""The private course seed, and the streams of hidden cases that come from it."""

import hashlib
import secrets
from pathlib import Path

import numpy as np

from autograder.common.errors import InputError
from autograder.common.files import read_text, replace_file

PUBLIC_SEED = "public"
"""Makes the public cases. It is no course's seed."""


def new_seed() -> str:
    return secrets.token_hex(16)


def private_seed(text: str) -> str:
    if text.strip() in ("", PUBLIC_SEED):
        raise InputError("The seed must be a text that no student can guess.")
    return text.strip()


def kept_seed(path: Path) -> str:
    """Return the seed kept in a file. On first use, make one that only its owner can read."""
    if not path.exists():
        replace_file(path, f"{new_seed()}\n".encode(), mode=0o600)
    seed = read_text(path).strip()
    if not seed:
        raise InputError(f"{path} is empty. Restore the course's seed, or delete the file.")
    return seed


def derive(*labels: object) -> int:
    """Return 64 bits that depend on every label and reveal none."""
    return int.from_bytes(hashlib.sha256(repr(labels).encode()).digest()[:8], "big")


def stream(*labels: object) -> np.random.RandomState:
    """Return the one generator whose numbers NumPy promises never to change."""
    return np.random.RandomState(divmod(derive("stream", *labels), 2**32))
