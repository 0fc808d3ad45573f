"""Judging by distribution, for a function that draws one integer."""

from collections.abc import Sequence
from typing import Any

from autograder.cases.case import Case, Trial
from autograder.cases.versions import REFERENCE, Version
from autograder.common.seeds import derive
from autograder.kinds.base import Kind
from autograder.kinds.choices import every_run
from autograder.kinds.value import require_sound
from bellmark.judging import chance, probe

ERROR_TO_CATCH = 0.1
SETTLED = 7.0
"""Drawing stops once there is this much evidence that no probability is off by that much."""
FIRST_DRAWS, MORE_DRAWS, MAX_DRAWS = 80, 140, 4000
PUBLIC_DRAWS = 1000


class Sample(Kind):
    """Draws until every probability is either refuted or known to within 0.1.

    The reference and its mistakes must draw only through `rng`; see `choices.Chooser`.
    """

    def __init__(self, harness: probe.Function = probe.sample) -> None:
        super().__init__(harness)

    def options(self, case: Case) -> dict[str, Any]:
        return {"n": FIRST_DRAWS}

    def public_call(self, case: Case) -> probe.Call:
        return case.call._replace(options={"n": PUBLIC_DRAWS})

    def outcomes(self, case: Case, version: Version) -> chance.Outcomes:
        if version not in case.memo:
            runs = every_run(case.function(version), case.call._replace(options={"n": 1}))
            single = [(chance.tally_of(seen)[0][0], p) for seen, p in runs]
            case.memo[version] = chance.distinct(single, ["*"])
        return case.memo[version]

    def doubt(self, trial: Trial, version: Version, parts: Sequence[str]) -> float:
        case, key = trial.case, (version, *parts)
        if key not in case.memo:
            case.memo[key] = chance.distinct(self.outcomes(case, version), parts)
        outcomes = case.memo[key]
        if version is REFERENCE:
            for outcome, _ in outcomes:
                require_sound(case, outcome, parts)
        tallies = trial.memo.setdefault("tallies", [chance.tally_of(trial.observation)])
        counts = [0] * len(outcomes)
        for index in range(MAX_DRAWS // MORE_DRAWS):
            if index == len(tallies):
                more = case.call._replace(seed=derive(case.seed, index), options={"n": MORE_DRAWS})
                tallies.append(chance.tally_of(trial.run([more])[0]))
            new = chance.count_outcomes(tallies[index], outcomes, parts, case.tolerance)
            if new is None:
                return chance.doubt_of_counts(None, outcomes)
            counts = [k + more_k for k, more_k in zip(counts, new, strict=True)]
            doubt = chance.doubt_of_counts(counts, outcomes)
            all_used = index + 1 == len(tallies)
            if doubt >= chance.REFUTED or (all_used and _settled(counts, outcomes)):
                break
        return doubt


def _settled(counts: list[int], outcomes: chance.Outcomes) -> bool:
    n = sum(counts)
    return all(
        abs(k / n - p) < ERROR_TO_CATCH and chance.doubt_of_count(k, n, off) > SETTLED
        for k, (_, p) in zip(counts, outcomes, strict=True)
        for off in (p - ERROR_TO_CATCH, p + ERROR_TO_CATCH)
        if 0 < off < 1
    )
