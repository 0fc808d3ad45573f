"""Set an answer's results on the public cases against those of the known wrong versions."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from bellmark.judging import chance
from bellmark.judging.compare import Tolerance
from bellmark.judging.general import Distortion, batch_size, scalings
from bellmark.judging.probe import Observation
from bellmark.judging.signatures import signature, unpack

Cause: TypeAlias = int | Distortion
"""A known version, by its position in the table, or a distortion of the result."""
Explanation: TypeAlias = frozenset[Cause]


class Comparison:
    """One part of the result on one public case.

    Attributes:
        active: The known versions that change this part by themselves.
    """

    def __init__(
        self, case: dict[str, Any], seen: Observation, parts: list[str], rows: str
    ) -> None:
        self.case, self.seen, self.parts = case, seen, parts
        self._rows = unpack(rows)
        self._runs = [(signature(run, parts), n) for run, n in chance.tally_of(seen)]
        self._right = signature(case["right"][0][0][0], parts)
        self._allowed = Tolerance(*case["tolerance"]).around(self._right.numbers)
        self.active = set(self._rows["first"][self._rows["second"] < 0].tolist()) - {-1}

    def touched_by(self, causes: Explanation) -> Explanation:
        """Return those of the causes that change this part, alone or beside another of them."""
        return frozenset(
            cause
            for cause in causes
            if (
                cause.part in self.parts
                if isinstance(cause, Distortion)
                else cause in self.active or not self._partners[cause].isdisjoint(causes)
            )
        )

    @cached_property
    def _partners(self) -> defaultdict[int, set[int]]:
        partners = defaultdict(set)
        for first, second in _versions(self._rows[self._rows["second"] >= 0]):
            partners[first].add(second)
            partners[second].add(first)
        return partners

    def would_show(self, distortion: Distortion) -> bool:
        """Whether the distortion would make a right result wrong here."""
        if distortion.part not in self.parts or distortion.id == "extra-dimension":
            return False
        right = self._right.numbers
        change = distortion.undo(right, self.case["arguments"]) - right
        return bool(np.any(np.abs(change) > 10 * self._allowed))

    @cached_property
    def passed(self) -> bool:
        tolerance, tally = Tolerance(*self.case["tolerance"]), chance.tally_of(self.seen)
        patterns = [part.replace("[", "[[]") for part in self.parts]
        return any(
            chance.doubt_of_outcomes(tally, right, patterns, tolerance) < chance.REFUTED
            for right in self.case["right"]
        )

    @cached_property
    def weight(self) -> int:
        """How unlikely it is that a version gives this result by chance: 0, 1 or 2."""
        numbers, right = self._runs[0][0].numbers, self._right.numbers
        if "tally" in self.seen:
            return int(len(numbers) > 0)
        if numbers.shape == right.shape:
            numbers = numbers[np.abs(numbers - right) > self._allowed]
        return min(2, len(self._new(numbers)))

    def computed(self) -> set[float] | None:
        """Return the numbers that the answer worked out, or None if its result is only text."""
        if "tally" in self.seen:  # a drawn action is text, which is part of the form
            return {x for run, _ in self._runs for x in (run.form, *run.numbers.tolist())}
        is_numeric = len(self._right.numbers)
        return set(self._new(self._runs[0][0].numbers).tolist()) if is_numeric else None

    def _new(self, numbers: Any) -> Any:
        """Many faults leave a number at 0, or as it was given."""
        given = signature(self.case["arguments"], list(self.case["arguments"])).numbers
        return np.setdiff1d(numbers.astype(np.float32), np.append(given, 0).astype(np.float32))

    @cached_property
    def exact(self) -> set[Explanation]:
        """The versions, with up to two mistakes, that do just what the answer did."""
        rows = self._rows
        matches = [self._is_near(run.sums) & (rows["form"] == run.form) for run, _ in self._runs]
        versions = set.intersection(*(set(_versions(rows[match])) for match in matches))
        if "tally" in self.seen:
            versions = {each for each in versions if self._frequencies_fit(each, matches)}
        return {_causes(version) for version in versions}

    @cached_property
    def explanations(self) -> set[Explanation]:
        if "error" in self.seen:  # any number of faults raise the same type of exception
            return set()
        return self.exact | set(self._with_distortions())

    def _is_near(self, sums: Any) -> Any:
        allowed = self._allowed + 1e-5 * np.abs(sums).max()
        return (np.abs(self._rows["sums"] - sums) <= allowed).all(axis=1)

    def _frequencies_fit(self, version: tuple[int, int], matches: list[Any]) -> bool:
        own = (self._rows["first"] == version[0]) & (self._rows["second"] == version[1])
        counts = np.zeros(own.sum(), int)
        for match, (_, n) in zip(matches, self._runs, strict=True):
            counts[match[own].argmax()] += n
        chances = self._rows["p"][own].astype(float)
        pairs = zip(counts.tolist(), (chances / chances.sum()).tolist(), strict=True)
        return all(chance.doubt_of_count(k, counts.sum(), p) < chance.PLAUSIBLE for k, p in pairs)

    def _with_distortions(self) -> Iterator[Explanation]:
        if "tally" in self.seen:
            return
        (run, _), part, rows = self._runs[0], self.parts[0], self._rows
        sums = rows["sums"].astype(float)
        with np.errstate(all="ignore"):
            ratios = (sums @ run.sums) / (sums * sums).sum(axis=1)
            misfit = np.abs(sums * ratios[:, None] - run.sums).max(axis=1)
            is_large = np.abs(sums).max(axis=1) > 10 * self._allowed
            is_multiple = is_large & (misfit <= self._allowed * np.abs(ratios))
        is_multiple &= (np.abs(ratios) > 1e-3) & (np.abs(ratios) < 1e4)
        is_near, size = self._is_near(run.sums), batch_size(self.case["arguments"])
        if len(run.numbers) <= 2:  # any one number is some multiple of any other
            common = np.array([0.5, 1, 2, size, 1 / size])
            is_common = (np.abs(np.abs(ratios)[:, None] / common - 1) < 1e-3).any(axis=1)
            is_multiple &= is_common | (rows["first"] < 0)
        for at in np.flatnonzero((rows["squeezed"] == run.squeezed) & (is_multiple | is_near)):
            causes = _causes((rows["first"][at], rows["second"][at]))
            extra = [Distortion("extra-dimension", part)] * bool(rows["form"][at] != run.form)
            for way in [[]] if is_near[at] else scalings(float(ratios[at]), part, size):
                yield causes.union(way, extra)


def _versions(rows: Any) -> list[tuple[int, int]]:
    return list(zip(rows["first"].tolist(), rows["second"].tolist(), strict=True))


def _causes(version: tuple[int, int]) -> Explanation:
    return frozenset(int(each) for each in version if each >= 0)
