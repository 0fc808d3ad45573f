"""Round limits on values and on steps, which only an extreme case shows."""

from collections.abc import Callable

from autograder.authoring import Mistake
from autograder.cases.case import Case, Trial
from autograder.cases.versions import REFERENCE

TOO_LARGE = "Your result goes wrong when the numbers are very large. Is something clipped?"
TOO_LONG = (
    "Your result is right on short inputs, but not on very long ones. Is there a limit on the "
    "number of steps or episodes?"
)


def fails_only(is_extreme: Callable[[Case], bool]) -> Callable[[list[Trial]], bool]:
    """Return a symptom: the answer never raises, and is wrong only on extreme cases."""

    def symptom(trials: list[Trial]) -> bool:
        failed = [t for t in trials if t.case.question.kind.doubt(t, REFERENCE, ["*"]) > 0]
        return bool(failed) and all(
            is_extreme(trial.case) and "error" not in trial.observation for trial in failed
        )

    return symptom


def _is_large(case: Case) -> bool:
    return case.tolerance.scale > 1000


def _is_long(case: Case) -> bool:
    episodes = case.arguments.get("episodes") or [case.arguments["rewards"]]
    return sum(map(len, episodes)) > 1000


def clamps(result: str) -> list[Mistake]:
    """Return the mistakes of clipping the expression that a function returns."""

    def clipped(limit: int) -> dict[str, str]:
        return {f"return {result}": f"return np.clip({result}, -{limit}, {limit})"}

    return [
        Mistake("clamps-the-values", TOO_LARGE, edits=clipped(100)),
        Mistake("limits-the-values", TOO_LARGE, edits=clipped(1000), symptom=fails_only(_is_large)),
    ]


def step_limit(edits: dict[str, str]) -> Mistake:
    return Mistake("limits-the-steps", TOO_LONG, edits=edits, symptom=fails_only(_is_long))
