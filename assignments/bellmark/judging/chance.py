"""Whether counted outcomes fit their probabilities.

Evidence against a model is measured as *doubt*. If the model is right, one test shows a doubt
above x with probability at most exp(-x). A question makes fewer than 10,000 tests, so a right
answer reaches `REFUTED` with probability under 1e-9.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

from bellmark.judging.compare import Tolerance, agree, chosen_parts
from bellmark.judging.plain import dumps
from bellmark.judging.probe import Observation

REFUTED = 30.0
PLAUSIBLE = 12.0
"""A mistake is named only under this doubt: a hint has to fit, not merely escape refutation."""

Tally: TypeAlias = list[tuple[Observation, int]]
Outcomes: TypeAlias = Sequence[tuple[Observation, float]]


def doubt_of_count(count: int, n: int, p: float) -> float:
    """Return n KL(count / n ‖ p), the Chernoff bound's exponent for `count` hits in n draws."""
    doubt = 0.0
    for hits, chance in ((count, p), (n - count, 1 - p)):
        if hits:
            doubt += hits * math.log(hits / (n * chance)) if chance > 0 else math.inf
    return doubt


def tally_of(observation: Observation) -> Tally:
    """Return each outcome with its count. A single run, or a malformed tally, counts once."""
    tally: Any = observation.get("tally")
    well_formed = (
        isinstance(tally, list)
        and 0 < len(tally) <= 1000
        and all(isinstance(pair, list) and len(pair) == 2 for pair in tally)
        and all(isinstance(seen, dict) and type(k) is int and 0 < k < 10**6 for seen, k in tally)
    )
    return [(seen, k) for seen, k in tally] if well_formed else [(observation, 1)]


def distinct(outcomes: Outcomes, patterns: Sequence[str]) -> Outcomes:
    """Merge the outcomes that are the same in the chosen parts."""
    merged: dict[str, tuple[Observation, float]] = {}
    for outcome, p in outcomes:
        key = dumps([outcome[part] for part in chosen_parts(outcome, patterns)])
        merged[key] = (outcome, p + merged.get(key, (outcome, 0.0))[1])
    return list(merged.values())


def count_outcomes(
    tally: Tally, outcomes: Outcomes, patterns: Sequence[str], tolerance: Tolerance
) -> list[int] | None:
    """Return how often each of the distinct outcomes was seen, or None if any other was."""
    counts = [0] * len(outcomes)
    for seen, k in tally:
        for index, (outcome, _) in enumerate(outcomes):
            if agree(seen, outcome, patterns, tolerance):
                counts[index] += k
                break
        else:
            return None
    return counts


def doubt_of_counts(counts: list[int] | None, outcomes: Outcomes) -> float:
    """Return the largest doubt about any one outcome's probability."""
    if counts is None:
        return math.inf
    n = sum(counts)
    return max(doubt_of_count(k, n, p) for k, (_, p) in zip(counts, outcomes, strict=True))


def doubt_of_outcomes(
    tally: Tally, outcomes: Outcomes, patterns: Sequence[str], tolerance: Tolerance
) -> float:
    """Return the doubt that the tally was drawn from these outcomes."""
    outcomes = distinct(outcomes, patterns) if len(outcomes) > 1 else outcomes
    return doubt_of_counts(count_outcomes(tally, outcomes, patterns, tolerance), outcomes)
