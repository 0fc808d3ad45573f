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
        found += _plain_to_see(left)
        if not any(each.id == "no-return" for each in found):
            found += _ignored_arguments(table["probes"], question["cases"], observations, run)
    distinct: dict[str, Found] = {}
    for each in found:
        if each.hint and each.hint not in (other.hint for other in distinct.values()):
            distinct.setdefault(each.id, each)
    distortions = tuple(cause for cause in causes if isinstance(cause, Distortion))
    is_complete = bool(distinct) and not left
    return Diagnosis(tuple(distinct.values())[:MAX_NAMED], is_complete, distortions)


def _explains(causes: Explanation, comparison: Comparison) -> bool:
    return _relevant(causes, comparison) in comparison.explanations


def _relevant(causes: Explanation, comparison: Comparison) -> Explanation:
    return frozenset(
        cause
        for cause in causes
        if (
            cause.part in comparison.parts
            if isinstance(cause, Distortion)
            else cause in comparison.active
        )
    )


class _Search:
    """Finds the fewest causes that account for the most of what is wrong."""

    def __init__(self, versions: list[Found], comparisons: list[Comparison]) -> None:
        self.versions = versions
        self.failed = [each for each in comparisons if not each.passed]
        self.ruled_out: set[Cause] = set()
        options = {option for each in self.failed for option in each.explanations if option}
        suspects = frozenset().union(*options)
        # A mistake that would have spoilt something which the answer got right is not in it.
        for right in (each for each in comparisons if each.passed):
            for cause in _relevant(suspects, right):
                is_mistake = isinstance(cause, int) and versions[cause].hint
                if is_mistake and not any(cause in option for option in right.exact):
                    self.ruled_out.add(cause)
        self.options = sorted(options, key=lambda option: sorted(map(_order, option)))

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
        return sum(_explains(causes, each) for each in self.failed), -round(cost, 3)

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
        touched = [each for each in self.failed if _relevant(frozenset([cause]), each)]
        explained = [each for each in touched if _explains(chosen, each)]
        by_case = {id(each.case): each.weight for each in sorted(explained, key=lambda e: e.weight)}
        is_whole = all(_explains(chosen, each) for each in self.failed)
        if isinstance(cause, Distortion) and abs(cause.factor) != 1:
            return sum(by_case.values()) >= 2 and len(explained) == len(touched)
        if is_whole or sum(by_case.values()) >= 2:
            return True
        return len(explained) == len(touched) and (
            len(by_case) > 1 or isinstance(cause, Distortion)
        )

    def _with_rivals(self, chosen: Explanation) -> set[Cause]:
        """Return a cause together with others, if they have another hint and fit just as well."""
        for cause in sorted(chosen, key=_order):
            hint = self.name(cause).hint
            others = [o for o in self.options if all(self.name(c).hint != hint for c in o)]
            rival = self._grow(chosen - {cause}, others)
            if hint and self._merit(rival) >= self._merit(chosen):
                is_tie = self._merit(rival) == self._merit(chosen)
                return {cause, *(rival - chosen if is_tie else ())}
        return set()


def _cost(cause: Cause) -> float:
    if not isinstance(cause, Distortion):
        return 1.0
    return 1.2 if cause.id == "constant-factor" else 1.1


def _order(cause: Cause) -> tuple[int, str]:
    return (2**15, str(cause)) if isinstance(cause, Distortion) else (cause, "")


def _plain_to_see(comparisons: list[Comparison]) -> Iterator[Found]:
    for each in comparisons:
        if "error" in each.seen:
            yield from general.in_error(each.seen["error"])
            continue
        expected = each.case["right"][0][0][0]
        for part in each.parts:
            yield from general.in_part(chance.tally_of(each.seen)[0][0], expected, part)


def _ignored_arguments(
    probes: list[Any], cases: list[dict[str, Any]], observations: list[Observation], run: Run
) -> list[Found]:
    """Each probe is a public case with one argument changed, so that a right result changes."""
    usable = [(name, at, new) for name, at, new in probes if "error" not in observations[at]]
    results = run([call_of(cases[at], at, new) for _, at, new in usable]) if usable else []
    is_ignored: dict[str, bool] = {}
    for (name, at, _), seen in zip(usable, results, strict=True):
        is_ignored[name] = is_ignored.get(name, True) and dumps(seen) == dumps(observations[at])
    ignored = [name for name, flag in is_ignored.items() if flag]
    if any(name.endswith(("terminated", "truncated")) for name in ignored):
        ignored = [name for name in ignored if name != general.ENDINGS]
    return [general.ignoring(name) for name in ignored[:2]]
