"""Name the mistakes in an answer. `check` and the grader both use this. See docs/diagnosis.md."""

import pickle
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from bellmark.judging import chance, general
from bellmark.judging.evidence import Cause, Comparison, Explanation
from bellmark.judging.general import Distortion, Found
from bellmark.judging.plain import dumps
from bellmark.judging.probe import Call, Observation

Run: TypeAlias = Callable[[list[Call]], list[Observation]]

MAX_NAMED = 4


class Diagnosis(NamedTuple):
    found: tuple[Found, ...] = ()
    is_complete: bool = False
    """Whether these mistakes account for everything that is wrong on the public cases."""
    distortions: tuple[Distortion, ...] = ()
    is_idle: bool = False
    """Whether the answer only gives a constant, or hands its inputs back."""


def call_of(case: dict[str, Any], seed: int, changes: dict[str, Any] | None = None) -> Call:
    arguments = case["arguments"] | (changes or {})
    return Call(case["harness"], pickle.dumps(arguments), seed, case["options"])


def diagnose(question: dict[str, Any], observations: list[Observation], run: Run) -> Diagnosis:
    """`observations` are the answer's on the public cases. `run` may be asked for a few more."""
    if not (table := question.get("table")):
        return Diagnosis()
    comparisons = [
        Comparison(question["cases"][at], observations[at], parts, rows)
        for at, parts, rows in table["comparisons"]
    ]
    search = _Search([Found(*fields) for fields in table["versions"]], comparisons)
    causes = search.best_causes()
    found = [search.name(cause) for cause in causes]
    left = [each for each in search.failed if not _explains(frozenset(causes), each)]
    if left:
        plain = _plain_to_see(left, comparisons)
        found += [each for each in plain if not (causes and each.id == "wrong-shape")]
        if not any(each.id == "no-return" for each in found):
            found += _ignored_arguments(table["probes"], question["cases"], observations, run)
    distinct: dict[str, Found] = {}
    for each in found:
        if each.hint and each.hint not in (other.hint for other in distinct.values()):
            distinct.setdefault(each.id, each)
    distortions = tuple(cause for cause in causes if isinstance(cause, Distortion))
    is_complete = bool(distinct) and not left
    named = tuple(distinct.values())[:MAX_NAMED]
    return Diagnosis(named, is_complete, distortions, _is_idle(comparisons))


def _is_idle(comparisons: list[Comparison]) -> bool:
    numbers: set[float] = set()
    computed = (each.computed() for each in comparisons)
    is_numeric = False
    for each in (each for each in computed if each is not None):
        is_numeric = True
        if len(numbers := numbers | each) > 1:
            return False
    return is_numeric


def _explains(causes: Explanation, comparison: Comparison) -> bool:
    return comparison.touched_by(causes) in comparison.explanations


class _Search:
    """Finds the fewest causes that account for the most of what is wrong."""

    def __init__(self, versions: list[Found], comparisons: list[Comparison]) -> None:
        self.versions = versions
        self.failed = [each for each in comparisons if not each.passed]
        self.passed = [each for each in comparisons if each.passed]
        self.open = self.failed
        """What is left to explain, once the work of mistakes that look alike is set aside."""
        options = {option for each in self.failed for option in each.explanations if option}
        suspects = frozenset().union(*options)
        self.ruled_out = {cause for cause in suspects if self._is_refuted(cause, suspects)}
        self.options = sorted(options, key=lambda option: sorted(map(_order, option)))

    def _is_refuted(self, cause: Cause, others: Explanation) -> bool:
        """Whether it would have spoilt something that the answer got right.

        One of the `others`, or an accepted variant, may cancel it out.
        """
        if isinstance(cause, Distortion):
            untouched = (each for each in self.passed if each.active.isdisjoint(others))
            return any(each.would_show(cause) for each in untouched)
        return bool(self.name(cause).hint) and not all(
            any(
                cause in option and all(c in others or not self.name(c).hint for c in option)
                for option in each.exact
            )
            for each in self.passed
            if cause in each.active
        )

    def name(self, cause: Cause) -> Found:
        return cause.found() if isinstance(cause, Distortion) else self.versions[cause]

    def best_causes(self) -> list[Cause]:
        """Return only causes that the evidence supports, and that have no rival."""
        while True:
            self.options = [option for option in self.options if not option & self.ruled_out]
            chosen = self._grow(frozenset(), self.options)
            doubtful = {cause for cause in chosen if not self._is_supported(cause, chosen)}
            if not (doubtful := doubtful or self._with_rivals(chosen)):
                return sorted(chosen, key=_order)
            self.ruled_out |= doubtful

    def _merit(self, causes: Explanation) -> tuple[int, float]:
        """Prefer to explain more, then to name fewer mistakes, and then the question's own."""
        names = {self.name(cause).id: cause for cause in causes if self.name(cause).hint}
        cost = sum(_cost(cause) for cause in names.values())
        return sum(_explains(causes, each) for each in self.open), -round(cost, 3)

    def _grow(self, chosen: Explanation, options: list[Explanation]) -> Explanation:
        while True:
            best = max([chosen, *(chosen | option for option in options)], key=self._merit)
            if best == chosen:
                break
            chosen = best
        for cause in sorted(chosen, key=_order, reverse=True):
            if self._merit(chosen - {cause}) >= self._merit(chosen):
                chosen -= {cause}
        return chosen

    def _is_supported(self, cause: Cause, chosen: Explanation) -> bool:
        """One number can match by luck. Several cannot, nor can everything that it touches."""
        if self._is_refuted(cause, chosen):
            return False
        touched = [each for each in self.failed if cause in each.touched_by(chosen)]
        explained = [each for each in touched if _explains(chosen, each)]
        by_case = {id(each.case): each.weight for each in sorted(explained, key=lambda e: e.weight)}
        is_whole = all(_explains(chosen, each) for each in self.failed)
        if isinstance(cause, Distortion) and abs(cause.factor) != 1:
            return sum(by_case.values()) >= 2 and len(explained) == len(touched)
        # Many faults make an answer act at random, and then a few cases fit any of them.
        if all("tally" in each.seen for each in explained) and 2 * len(explained) < len(touched):
            return False
        if is_whole or sum(by_case.values()) >= 2:
            return True
        return len(explained) == len(touched) and (
            len(by_case) > 1 or isinstance(cause, Distortion)
        )

    def _with_rivals(self, chosen: Explanation) -> set[Cause]:
        """Return a cause if others fit better without it, and those too if they only tie."""
        for cause in sorted(chosen, key=_order):
            hint = self.name(cause).hint
            others = [o for o in self.options if all(self.name(c).hint != hint for c in o)]
            rival = self._grow(chosen - {cause}, others)
            if hint and self._merit(rival) > self._merit(chosen):
                return {cause}
            if hint and self._merit(rival) == self._merit(chosen):
                if all(self._is_supported(each, rival) for each in rival - chosen):
                    self._set_aside(cause, chosen)
                    return {cause, *(rival - chosen)}
                return {each for each in rival - chosen if not self._is_supported(each, rival)}
        return set()

    def _set_aside(self, cause: Cause, chosen: Explanation) -> None:
        """One of two rivals is at work here. A third that fits less well must not be named."""
        self.open = [
            each
            for each in self.open
            if not (cause in each.touched_by(chosen) and _explains(chosen, each))
        ]


def _cost(cause: Cause) -> float:
    if not isinstance(cause, Distortion):
        return 1.0
    return 1.2 if cause.id == "constant-factor" else 1.1


def _order(cause: Cause) -> tuple[int, str]:
    return (2**15, str(cause)) if isinstance(cause, Distortion) else (cause, "")


def _plain_to_see(left: list[Comparison], every: list[Comparison]) -> Iterator[Found]:
    for each in left:
        if "error" in each.seen:
            yield from general.in_error(each.seen["error"])
            continue
        expected = each.case["right"][0][0][0]
        for part in each.parts:
            others = [other.seen.get(part) for other in every if part in other.parts]
            yield from general.in_part(chance.tally_of(each.seen)[0][0], expected, part, others)


def _ignored_arguments(
    probes: list[Any], cases: list[dict[str, Any]], observations: list[Observation], run: Run
) -> list[Found]:
    """Each probe is a public case with one argument changed, so that a right result changes."""
    raised = [any("error" in run for run, _ in chance.tally_of(seen)) for seen in observations]
    # The argument may be used just where the answer raises.
    unknown = {name for name, at, _ in probes if raised[at]}
    usable = [probe for probe in probes if probe[0] not in unknown]
    results = run([call_of(cases[at], at, new) for _, at, new in usable]) if usable else []
    is_ignored: dict[str, bool] = {}
    for (name, at, _), seen in zip(usable, results, strict=True):
        is_ignored[name] = is_ignored.get(name, True) and dumps(seen) == dumps(observations[at])
    ignored = [name for name, flag in is_ignored.items() if flag]
    if any(name.endswith(("terminated", "truncated")) for name in ignored):
        ignored = [name for name in ignored if name != general.ENDINGS]
    return [general.ignoring(name) for name in ignored[:2]]
