"""Time other processes."""

import contextlib
import resource
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

BIN = Path(sys.executable).parent


@dataclass
class Taken:
    seconds: float = 0.0
    cpu: float = 0.0
    """The seconds of every process that ended within the block."""


@contextlib.contextmanager
def stopwatch() -> Iterator[Taken]:
    taken, cpu, start = Taken(), _children_cpu(), time.perf_counter()
    yield taken
    taken.seconds, taken.cpu = time.perf_counter() - start, _children_cpu() - cpu


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
