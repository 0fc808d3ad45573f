"""Judge a function on its public cases, which are data: inputs and the outcomes to expect."""

import pickle
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from bellmark.judging import chance
from bellmark.judging.compare import Tolerance, error_type
from bellmark.judging.explain import explain, explain_blank, explain_form
from bellmark.judging.probe import Call, Observation

Run: TypeAlias = Callable[[list[Call]], list[Observation]]


class Verdict(NamedTuple):
    """How a function did on its public cases."""

    name: str
    status: str
    """One of "passed", "failed" and "blank"."""
    failed: tuple[str, ...] = ()
    """The titles of the criteria that it missed."""
    detail: str = ""
    mistake: str | None = None
    hint: str = ""
    caution: str = ""
    """Why the answer may fail here and yet work in its author's own kernel."""


def is_blank(observations: list[Observation]) -> bool:
    return all(error_type(seen) == "NotImplementedError" for seen in observations)


def judge_publicly(name: str, question: dict[str, Any], run: Run) -> Verdict:
    """Run the question's public cases through `run`, and say what went wrong first."""
    cases = question["cases"]
    observations = run(
        [
            Call(case["harness"], pickle.dumps(case["arguments"]), seed, case["options"])
            for seed, case in enumerate(cases)
        ]
    )
    if is_blank(observations):
        error = observations[0]["error"] if observations else None
        return Verdict(name, "blank", detail=explain_blank(name, error))
    if "form" in question:
        fault = explain_form(observations[0], question["form"])
        if fault:
            return Verdict(name, "failed", ("The answer has the right form",), fault)
        return Verdict(name, "passed", detail="Only its form is checked before grading.")

    tests = [
        (case, seen, title, parts)
        for case, seen in zip(cases, observations, strict=True)
        for title, parts in case["criteria"].items()
    ]
    failures = [
        (case, seen, title, parts)
        for case, seen, title, parts in tests
        if all(_doubt(case, seen, parts, right) >= chance.REFUTED for right in case["right"])
    ]
    if not failures:
        return Verdict(name, "passed")

    def doubt_about(mistake: str) -> float:
        worst = 0.0
        for case, seen, _, parts in failures + tests:
            outcomes = case["mistakes"].get(mistake, case["right"][0])
            worst = max(worst, _doubt(case, seen, parts, outcomes))
            if worst >= chance.PLAUSIBLE:
                break
        return worst

    doubts = {mistake: doubt_about(mistake) for mistake in question["hints"]}
    fitting = [mistake for mistake, doubt in doubts.items() if doubt < chance.PLAUSIBLE]
    if all("error" in seen for seen in observations):
        fitting = []  # any number of faults raise the same type of exception everywhere
    best = min(fitting, key=doubts.__getitem__, default=None)
    case, seen, _, parts = failures[0]
    return Verdict(
        name,
        "failed",
        failed=tuple(dict.fromkeys(title for _, _, title, _ in failures)),
        detail=explain(name, case, seen, parts),
        mistake=best,
        hint=question["hints"].get(best, ""),
    )


def _doubt(
    case: dict[str, Any], seen: Observation, parts: list[str], outcomes: chance.Outcomes
) -> float:
    outcomes = chance.distinct(outcomes, parts)
    tolerance = Tolerance(*case["tolerance"])
    counts = chance.count_outcomes(chance.tally_of(seen), outcomes, parts, tolerance)
    return chance.doubt_of_counts(counts, outcomes)
