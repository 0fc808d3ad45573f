"""Judging a learning loop by replaying the reference along the actions that it took."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.cases.case import Case, Trial
from autograder.cases.sources import Definition
from autograder.cases.versions import REFERENCE, Mistake, Version, compile_version
from autograder.common.errors import GraderFault
from autograder.kinds.base import Kind
from autograder.kinds.choices import every_run
from autograder.kinds.fairness import doubt_of_choices
from autograder.kinds.replayer import Replayer
from bellmark.harnesses import loops, recording
from bellmark.judging import chance, probe
from bellmark.judging.compare import Tolerance, agree

PLAY = f"{recording.__name__}:play"
EXACTLY = Tolerance(0.0, 0.0)
SUSPICIOUS = 4.5
LARGER = 5
"""If the doubt is above `SUSPICIOUS` but not decisive, a case this many times as long decides."""
PUBLIC_RUNS = 150
ONE_STEP_RUNS = 400
"""Enough to show that two draws of one step depend on each other."""
MAX_REMEMBERED = 20_000


class Replay(Kind):
    """For a loop whose argument `env` is a script (see `ScriptedEnv`), and that returns tables.

    Its parts are "value", the tables and the handling of episodes, and "choices", whether the
    draws fit their probabilities. "actions" is the same for only the draws that became actions.
    "seeds" is whether it keeps giving a generator the same seed, and "limits" whether it leaves
    a long episode early. The reference and its mistakes must draw only through `rng`.

    Args:
        traces: Whether a step also updates the entries of its episode's earlier steps.
        remember: Helpers of the reference whose results the judge may keep, as a speed-up. They
            must depend only on their arguments, which are arrays and numbers.
        seeds_apart: Whether only a criterion that names "seeds" tests them. Otherwise every
            criterion about the draws does.
    """

    def __init__(
        self,
        traces: bool = False,
        remember: Sequence[probe.Function] = (),
        seeds_apart: bool = False,
    ) -> None:
        super().__init__(loops.play)
        self.traces, self.seeds_apart = traces, seeds_apart
        self._remembered = {helper.__name__: _remembering(helper) for helper in remember}
        self._loops: dict[tuple[Version, Definition], probe.Function] = {}

    def doubt(self, trial: Trial, version: Version, parts: Sequence[str]) -> float:
        faults, others = self._split(parts)
        if faults:
            if "audit" not in trial.memo:
                trial.memo["audit"] = trial.run([_audit_call(trial.case)])[0]
            if not agree(trial.memo["audit"], _audit(trial.case, version), faults, EXACTLY):
                return math.inf
        return self._doubt_of_run(trial, version, others) if others else 0.0

    def _split(self, parts: Sequence[str]) -> tuple[list[str], list[str]]:
        """Return the parts that `loops.audit` reports, and the others."""
        others = [part for part in parts or ["value", "choices"] if part not in loops.FAULTS]
        is_implied = not self.seeds_apart and others not in ([], ["value"])
        return [p for p in loops.FAULTS if p in parts or (p == "seeds" and is_implied)], others

    def _doubt_of_run(self, trial: Trial, version: Version, parts: Sequence[str]) -> float:
        if version is REFERENCE:
            _require_sound(trial.case, self.traces)
        if self._replayer(trial, version).choices is None:
            # Wrong tables lose points in another criterion, not in one about the choices alone.
            return 0.0 if list(parts) == ["choices"] else math.inf
        if list(parts) == ["value"]:
            return 0.0
        key = (version, "actions" in parts)
        if key not in trial.memo:
            trial.memo[key] = self._doubt_of_choices(trial, *key)
        return trial.memo[key]

    def _doubt_of_choices(self, trial: Trial, version: Version, only_taken: bool) -> float:
        case = trial.case
        replayer, steps = self._replayer(trial, version), case.arguments["env"]["steps"]
        rival = None if version is REFERENCE else self._replayer(trial, REFERENCE).choices
        choices = [choice for choice in replayer.choices or [] if choice.taken or not only_taken]
        doubt = doubt_of_choices(choices, steps, rival)
        if doubt > SUSPICIOUS and not all(c.taken or c.unused for c in choices):
            doubt = doubt_of_choices(replayer.effective_choices(), steps, rival)
        if isinstance(version, Mistake):
            # No longer run is played just to name a mistake. If one was played, it must fit too.
            if doubt >= chance.PLAUSIBLE or "larger" not in trial.memo:
                return doubt
        elif not SUSPICIOUS < doubt < chance.REFUTED or case.enlarge is None:
            return doubt
        elif "larger" not in trial.memo:
            larger = case.enlarge(LARGER)
            trial.memo["larger"] = Trial(larger, trial.run([larger.call])[0], trial.run)
        parts = ["value", "actions" if only_taken else "choices"]
        return self._doubt_of_run(trial.memo["larger"], version, parts)

    def outcomes(self, case: Case, version: Version) -> chance.Outcomes:
        runs = every_run(case.function(version), case.call._replace(harness=PLAY))
        faults = _audit(case, version)
        return [
            (seen if "error" in seen else seen | faults, p)
            for seen, p in chance.distinct(list(runs), ["*"])
        ]

    def public_call(self, case: Case) -> probe.Call:
        random = len(self.outcomes(case, REFERENCE)) > 1
        n = ONE_STEP_RUNS if len(case.arguments["env"]["steps"]) == 1 else PUBLIC_RUNS
        options = {"harness": PLAY, "n": n if random else 20}
        return case.call._replace(harness=f"{loops.__name__}:repeat", options=options)

    def public_parts(self, parts: Sequence[str]) -> Sequence[str]:
        faults, others = self._split(parts)
        return ["actions", "value", "stopped", *faults] if others else faults

    def _replayer(self, trial: Trial, version: Version) -> Replayer:
        if version not in trial.memo:
            key = (version, trial.case.question.definition)
            if key not in self._loops:
                self._loops[key] = compile_version(*key)
                self._loops[key].__globals__.update(self._remembered)
            loop = self._loops[key]
            trial.memo[version] = Replayer(trial.case, loop, trial.observation, self.traces)
        return trial.memo[version]


def _audit_call(case: Case) -> probe.Call:
    return case.call._replace(harness=f"{loops.__name__}:audit")


def _audit(case: Case, version: Version) -> probe.Observation:
    key = ("audit", version)
    if key not in case.memo:
        case.memo[key] = probe.probe(case.function(version), _audit_call(case))
    return case.memo[key]


def _remembering(helper: probe.Function) -> probe.Function:
    known: dict[tuple[Any, ...], Any] = {}

    def remembered(*arguments: Any) -> Any:
        key = tuple([(x.shape, x.tobytes()) if type(x) is np.ndarray else x for x in arguments])
        if (result := known.get(key)) is None:
            if len(known) == MAX_REMEMBERED:
                known.clear()
            result = known[key] = helper(*arguments)
        return result

    return remembered


def _require_sound(case: Case, traces: bool) -> None:
    """Refuse to judge by a case on which the reference itself cannot be replayed."""
    if "sound" not in case.memo:
        own = probe.probe(case.function(REFERENCE), case.call)
        cause = own.get("error") or own["stopped"]
        if not cause and Replayer(case, case.function(REFERENCE), own, traces).choices is None:
            cause = (
                "its draws cannot be found. Draw only through `rng`, let few episodes share a "
                "state, and use Replay(traces=True) if a step updates earlier steps' entries."
            )
        if cause:
            raise GraderFault(f"The reference for {case.question.id} cannot be replayed: {cause}")
        case.memo["sound"] = True
