"""The harness for a replay buffer. It uses only the buffer's methods, never its attributes."""

from collections import Counter
from itertools import combinations
from typing import Any

import numpy as np

from bellmark.judging.chance import REFUTED, doubt_of_count
from bellmark.judging.probe import Arguments, Function, Observation
from bellmark.types import Transition

DRAWN = "the transitions drawn (numbered from 1 as added)"
FIELDS = "the transitions' fields"


def _numbered(k: int) -> Transition:
    """Return the transition that is numbered k. Its states are arrays, as they are in training."""
    s, s_next = np.array([[k, 0.5], [k + 1, -0.5]], np.float32)
    return Transition(s, k % 3, float(k), s_next, k % 4 == 1, k % 5 == 2)


def _number(step: Any) -> int:
    return int(step[0][0])


def _is_intact(step: Any) -> bool:
    return all(map(np.array_equal, step, _numbered(_number(step)))) and len(step) == 6


def exercise(buffer_class: Function, arguments: Arguments) -> Observation:
    """Add transitions numbered from 1, then draw batches.

    The arguments are `capacity`, `n_added`, `batch_size`, `n_batches` and `rng`. The parts are
    summaries of the draws, which are the same for every right buffer. So `n_batches` must be large
    enough that every transition is drawn, and that every pair of them shares a batch.
    """
    capacity, n_added, batch_size, n_batches, rng = arguments.values()
    buffer_class(capacity).add(_numbered(0))
    buffer = buffer_class(capacity)
    if len(buffer):
        return {"a new buffer": "not empty"}

    lengths = []
    for k in range(1, n_added + 1):
        buffer.add(_numbered(k))
        lengths.append(len(buffer))
        buffer.sample(1, rng)  # training alternates the two, so sampling must disturb nothing
    batches = [list(buffer.sample(batch_size, rng)) for _ in range(n_batches)]

    numbers = [[_number(step) for step in batch] for batch in batches]
    counts = Counter(k for batch in numbers for k in batch)
    sets = {frozenset(batch) for batch in numbers}
    pairs = {pair for batch in sets for pair in combinations(sorted(batch), 2)}
    all_meet = len(pairs) == len(counts) * (len(counts) - 1) // 2
    # The bound holds without replacement too, where the counts vary less.
    even = all(
        doubt_of_count(count, counts.total(), 1 / len(counts)) < REFUTED
        for count in counts.values()
    )
    return {
        "a new buffer": "empty",
        "len after each add": lengths,
        "len after sampling": len(buffer),
        "the batches' sizes": sorted({len(batch) for batch in batches}),
        FIELDS: "intact" if all(map(_is_intact, batches[0])) else "altered",
        DRAWN: sorted(counts),
        "how often each was drawn": "equally" if even else "unequally",
        "which pairs shared a batch": "all" if all_meet else "only some" if pairs else "none",
    }
