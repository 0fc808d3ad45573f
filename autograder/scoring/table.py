"""Run every mistake, and every pair of them, on the public cases, for `diagnose` to look up."""

import contextlib
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from autograder.cases.case import Case
from autograder.cases.combining import Conflict, combined
from autograder.cases.sources import Definition
from autograder.cases.versions import REFERENCE, Mistake, Version
from autograder.common.errors import GraderFault
from autograder.homework.questions import Question
from autograder.scoring.probes import probes_of
from bellmark.judging import chance
from bellmark.judging.compare import chosen_parts
from bellmark.judging.diagnosis import diagnose
from bellmark.judging.signatures import pack, signature

MAX_PAIR_RUNS = 12_000
"""For one question. Beyond it, pairs of the mistakes that are listed last are left out."""
MAX_OUTCOMES_IN_A_PAIR = 9

Row = tuple[Any, ...]
Rows = dict[int, list[Row]]
"""A version's outcomes, by the number of each comparison that it changes."""


def known_versions(question: Question) -> list[tuple[Version, Definition]]:
    """Return its accepted variants, its mistakes and those that it inherits, with distinct ids."""
    own = [(v, question.definition) for v in [*question.right_versions[1:], *question.mistakes]]
    inherited = [(m, helper.definition) for helper in question.inherits for m in helper.mistakes]
    by_id: dict[str, tuple[Version, Definition]] = {}
    for version, function in own + inherited:
        if not getattr(version, "symptom", None):
            by_id.setdefault(version.id, (version, function))
    return list(by_id.values())


def build_table(question: Question, cases: list[Case], published: list[Any]) -> dict[str, Any]:
    return _Table(question, cases, published).build()


class _Table:
    def __init__(self, question: Question, cases: list[Case], published: list[Any]) -> None:
        self.question, self.cases, self.published = question, cases, published
        self.comparisons = [
            (at, parts) for at, case in enumerate(published) for parts in self._compared(at, case)
        ]
        self.right = self._rows(REFERENCE, set(range(len(cases))))

    def build(self) -> dict[str, Any]:
        singles = list(self._singles())
        table = [[(-1, -1, *row) for row in self.right[n]] for n in range(len(self.comparisons))]
        for first, (*_, rows) in enumerate(singles):
            for number, outcomes in rows.items():
                table[number] += [(first, -1, *row) for row in outcomes]
        for first, second, rows in self._pairs(singles):
            for number, outcomes in rows.items():
                table[number] += [(first, second, *row) for row in outcomes]
        return {
            "versions": [
                [part[0].id, getattr(part[0], "hint", ""), self._keeps(part[0], version)]
                for part, version, _ in singles
            ],
            "comparisons": [
                [*each, pack(rows)] for each, rows in zip(self.comparisons, table, strict=True)
            ],
            "probes": probes_of(self.published, self.question.function()),
        }

    def _compared(self, at: int, case: dict[str, Any]) -> list[list[str]]:
        """A random result is compared as its criteria compare it, and any other part by part."""
        expected = case["right"][0][0][0]
        groups = [tuple(chosen_parts(expected, parts)) for parts in case["criteria"].values()]
        if "n" not in case["options"]:
            groups = [(part,) for group in groups for part in group]
        return [list(group) for group in dict.fromkeys(groups)]

    def _rows(self, version: Version, positions: set[int]) -> Rows:
        outcomes = {at: self.question.kind.outcomes(self.cases[at], version) for at in positions}
        rows: Rows = {}
        for number, (at, parts) in enumerate(self.comparisons):
            if at in positions:
                each = outcomes[at]
                if len(each) > 1:
                    each = chance.distinct(each, [*parts, "error"])
                rows[number] = [(p, *signature(seen, parts)[:3]) for seen, p in each]
        return rows

    def _is_same(self, number: int, rows: list[Row], others: list[Row]) -> bool:
        tolerance = self.cases[self.comparisons[number][0]].tolerance
        return len(rows) == len(others) and all(
            any(
                abs(p - q) < 1e-6
                and form == other_form
                and np.abs(sums - other_sums).max() <= tolerance.around(sums) / 4
                for q, other_form, _, other_sums in others
            )
            for p, form, _, sums in rows
        )

    def _singles(self) -> Iterator[tuple[tuple[Version, Definition], Version, Rows]]:
        seen: list[Rows] = []
        for part in known_versions(self.question):
            is_own = part[1] is self.question.definition
            version = part[0] if is_own else combined(part)
            every = self._rows(version, set(range(len(self.cases))))
            rows = {n: r for n, r in every.items() if not self._is_same(n, r, self.right[n])}
            is_repeat = any(
                rows.keys() == old.keys() and all(self._is_same(n, rows[n], old[n]) for n in rows)
                for old in seen
            )
            # Two of its own that cannot be told apart both stay, so that neither is named falsely.
            if rows and (is_own or not is_repeat) and not self._always_raises(version):
                seen.append(rows)
                yield part, version, rows

    def _always_raises(self, version: Version) -> bool:
        outcomes = (self.question.kind.outcomes(case, version) for case in self.cases)
        return all("error" in seen for each in outcomes for seen, _ in each)

    def _pairs(self, singles: list[Any]) -> Iterator[tuple[int, int, Rows]]:
        """Run a pair where both change a part, and where one does, since it may unmask the other.

        The second is rarer, so it has a budget of its own.
        """
        together = apart = MAX_PAIR_RUNS * self.question.kind.is_exact
        for first, second in sorted(combinations(range(len(singles)), 2), key=lambda p: p[1]):
            (one, _, rows), (other, _, other_rows) = singles[first], singles[second]
            if together <= 0:
                return
            if getattr(one[0], "hint", 0) == getattr(other[0], "hint", 1):
                continue
            alone = {n: (rows | other_rows)[n] for n in rows.keys() ^ other_rows.keys()}
            shared = {
                n: max(rows[n], other_rows[n], key=len) for n in rows.keys() & other_rows.keys()
            }
            needed = self._runs(shared)
            runs = self._runs(alone) | needed if apart > 0 else needed
            with contextlib.suppress(Conflict, SyntaxError, GraderFault):
                both = self._rows(combined(one, other), set(runs))
                together -= sum(needed.values())
                apart -= sum(runs.values()) - sum(needed.values())
                new = {
                    n: outcomes
                    for n, outcomes in both.items()
                    if n in shared or (n in alone and not self._is_same(n, outcomes, alone[n]))
                    if len(outcomes) <= 2 * MAX_OUTCOMES_IN_A_PAIR
                }
                yield first, second, new

    def _runs(self, rows: Rows) -> dict[int, int]:
        """Return how many runs each case takes, leaving out those with too many outcomes."""
        sizes = {self.comparisons[n][0]: len(outcomes) for n, outcomes in sorted(rows.items())}
        return {at: size for at, size in sizes.items() if size <= MAX_OUTCOMES_IN_A_PAIR}

    def _keeps(self, declared: Version, version: Version) -> float | None:
        """A mistake that only distorts the result costs what that distortion costs anywhere."""
        if not isinstance(declared, Mistake) or declared.keeps is not None:
            return getattr(declared, "keeps", None)
        if any("n" in case["options"] for case in self.published):
            return None
        comparisons = [
            [*each, pack([(-1, -1, *row) for row in self.right[n]])]
            for n, each in enumerate(self.comparisons)
        ]
        table = {"versions": [], "comparisons": comparisons, "probes": []}
        seen = [self.question.kind.outcomes(case, version)[0][0] for case in self.cases]
        diagnosis = diagnose({"cases": self.published, "table": table}, seen, lambda calls: [])
        shares = [found.keeps or 1.0 for found in diagnosis.found]
        return round(float(np.prod(shares)), 4) if diagnosis.is_complete else None
