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
SIZES = "the batches' sizes"
OLD = "very old transitions"
CLOSELY_WATCHED = 40
"""The length is noted, and a batch is drawn, after each of this many first transitions."""


def _numbered(k: int) -> Transition:
    """Return the transition that is numbered k. Its states are arrays, as they are in training."""
    s, s_next = np.array([[k, 0.5], [k + 1, -0.5]], np.float32)
    return Transition(s, k % 3, float(k), s_next, k % 4 == 1, k % 5 == 2)


def _number(step: Any) -> int:
    """A slot that was never filled, with None or zeros in it, has the number 0."""
    return 0 if step is None else int(step[0][0])


def _is_intact(step: Any) -> bool:
    return all(map(np.array_equal, step, _numbered(_number(step)))) and len(step) == 6


def _is_in_columns(batch: list[Any]) -> bool:
    """The second entry begins with a state if it is a transition, and an action if a column."""
    return len(batch) == len(Transition._fields) and np.ndim(batch[1][0]) == 0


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
        if k <= CLOSELY_WATCHED:
            lengths.append(len(buffer))
            if k > 1:  # training alternates the two, so sampling must disturb nothing
                buffer.sample(1, rng)
    batches = [list(buffer.sample(batch_size, rng)) for _ in range(n_batches)]
    if in_columns := _is_in_columns(batches[0]):
        batches = [list(zip(*batch, strict=False)) for batch in batches]

    numbers = [[_number(step) for step in batch] for batch in batches]
    oldest = min((k for batch in numbers for k in batch), default=n_added)
    if oldest == 0:
        return {"a new buffer": "empty", FIELDS: "from slots that were never filled"}
    sizes = {len(batch) for batch in batches}
    wrong_size = "too small" if min(sizes) < batch_size else "too large"
    return {
        "a new buffer": "empty",
        "len after each add": lengths,
        "len after sampling": len(buffer),
        "the batches' form": "a column for each field" if in_columns else "a list of transitions",
        SIZES: "as asked" if sizes == {batch_size} else wrong_size,
        FIELDS: "intact" if all(map(_is_intact, batches[0][:8])) else "altered",
        **_draws(numbers, has_choice=batch_size < min(capacity, n_added)),
        OLD: "still drawn" if oldest < n_added - 15 * capacity else "gone",
    }


def _draws(batches: list[list[int]], has_choice: bool) -> Observation:
    """Summarise which transitions were drawn, how often, and with which others."""
    names = (DRAWN, "how often each was drawn", "which pairs shared a batch")
    if has_choice and all(batch == batches[0] for batch in batches):
        # Which batch it is depends on the answer's own seed, and would hide what is wrong.
        return dict.fromkeys(names, "every batch is the same")
    counts = Counter(k for batch in batches for k in batch)
    sets = {frozenset(batch[:3]) for batch in batches}
    pairs = {pair for batch in sets for pair in combinations(sorted(batch), 2)}
    all_meet = len(pairs) == len(counts) * (len(counts) - 1) // 2
    # The bound holds without replacement too, where the counts vary less.
    even = all(
        doubt_of_count(count, counts.total(), 1 / len(counts)) < REFUTED
        for count in set(counts.values())
    )
    meeting = "all" if all_meet else "only some" if pairs else "none"
    summaries = (sorted(counts), "equally" if even else "unequally", meeting)
    return dict(zip(names, summaries, strict=True))
