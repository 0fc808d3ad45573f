"""Judge a function on its public cases, which are data: inputs and the outcomes to expect."""

from typing import Any, NamedTuple

from bellmark.judging import chance
from bellmark.judging.compare import Tolerance, error_type
from bellmark.judging.diagnosis import Run as Run
from bellmark.judging.diagnosis import call_of, diagnose
from bellmark.judging.explain import explain_blank, explain_form
from bellmark.judging.leads import lead
from bellmark.judging.probe import Observation


class Verdict(NamedTuple):
    """How a function did on its public cases."""

    name: str
    status: str
    """One of "passed", "failed" and "blank"."""
    failed: tuple[str, ...] = ()
    """The titles of the criteria that it missed."""
    detail: str = ""
    mistakes: tuple[str, ...] = ()
    hint: str = ""
    """The hints of all those mistakes."""
    caution: str = ""
    """Why the answer may fail here and yet work in its author's own kernel."""
    case: int | None = None
    """The position of the failing case that `detail` shows."""


def is_blank(observations: list[Observation]) -> bool:
    return all(error_type(seen) == "NotImplementedError" for seen in observations)


def judge_publicly(name: str, question: dict[str, Any], run: Run) -> Verdict:
    """Run the question's public cases through `run`, and say what went wrong first."""
    cases = question["cases"]
    observations = run([call_of(case, seed) for seed, case in enumerate(cases)])
    if is_blank(observations):
        error = observations[0]["error"] if observations else None
        return Verdict(name, "blank", detail=explain_blank(name, error))
    if "form" in question:
        fault = explain_form(observations[0], question["form"])
        if fault:
            return Verdict(name, "failed", ("The answer has the right form",), fault)
        return Verdict(name, "passed", detail="Only its form is checked before grading.")

    failures = [
        (case, seen, title, parts)
        for case, seen in zip(cases, observations, strict=True)
        for title, parts in case["criteria"].items()
        if not _passes(case, seen, parts)
    ]
    if not failures:
        return Verdict(name, "passed")
    found = diagnose(question, observations, run).found
    at, detail = lead(name, question, failures, run)
    return Verdict(
        name,
        "failed",
        failed=tuple(dict.fromkeys(title for _, _, title, _ in failures)),
        detail=detail,
        case=at,
        mistakes=tuple(each.id for each in found),
        hint="\n".join(each.hint for each in found),
    )


def _passes(case: dict[str, Any], seen: Observation, parts: list[str]) -> bool:
    tally, tolerance = chance.tally_of(seen), Tolerance(*case["tolerance"])
    doubts = (chance.doubt_of_outcomes(tally, right, parts, tolerance) for right in case["right"])
    return any(doubt < chance.REFUTED for doubt in doubts)
