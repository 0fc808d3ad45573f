"""Judging by the mean, for a function of tensors that draws one action for each row of a batch.

The harness repeats each row as often as the case's argument `_copies` says, and reports means over
the copies. So an answer may draw in any way, draw several times, or compute the exact expectation.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from autograder.cases.case import Case, Trial
from autograder.cases.versions import Version
from autograder.kinds.value import Value
from bellmark.judging import probe
from bellmark.judging.compare import Tolerance, agree, close
from bellmark.judging.plain import plain
from bellmark.types import Array

DOUBT = 25.0
"""One mean strays beyond its allowance with probability under 2 exp(-25), or 3e-11."""
LARGER = 4
ROUNDING = 2e-5
NEVER = 1e-20
"""An action that is less likely than this is not drawn."""

Draw = Callable[[Array], Array]
"""Takes probabilities, shape (B, n_actions), and returns actions, shape (B,)."""


class Average(Value):
    """Compares each mean with its expectation, to within Hoeffding's bound.

    The reference, its mistakes and its accepted variants must draw through `torch.multinomial`,
    which the judge replaces, so nothing that it expects depends on torch's generator. Each number
    that the harness reports may depend on the draws of one row only, the one with most copies.
    Where the draws cannot matter, the allowance shrinks to rounding error.

    If a case's generator takes `scale`, an answer within a quarter of the allowance passes at once.
    Any other is judged on a new case with `LARGER` times the copies, which halves the allowance.
    """

    is_exact = False

    def doubt(self, trial: Trial, version: Version, parts: Sequence[str]) -> float:
        case = trial.case
        if case.enlarge is None:
            return super().doubt(trial, version, parts)
        if "larger" not in trial.memo:
            trial.memo["larger"] = None
            right = case.question.right_versions
            if not any(self._is_within(1 / 4, trial, each, ()) for each in right):
                larger = case.enlarge(LARGER)
                trial.memo["larger"] = Trial(larger, trial.run([larger.call])[0], trial.run)
        if trial.memo["larger"]:
            return super().doubt(trial.memo["larger"], version, parts)
        return 0.0 if self._is_within(1 / 2, trial, version, parts) else math.inf

    def _is_within(
        self, share: float, trial: Trial, version: Version, parts: Sequence[str]
    ) -> bool:
        allowance = trial.case.tolerance
        narrower = allowance._replace(relative=share * allowance.relative)
        return agree(trial.observation, self.expected(trial.case, version), parts, narrower)

    def expected(self, case: Case, version: Version) -> probe.Observation:
        if version not in case.memo:
            centre = _run(case, version, _evenly)
            if version not in case.question.right_versions and max(case.arguments["_copies"]) == 1:
                centre = _steady_parts(case, version, centre)
            case.memo[version] = centre
        return case.memo[version]

    def tolerance(self, case: Case) -> Tolerance:
        widths, sizes = [0.0], [1.0]
        for version in case.question.right_versions:
            runs = _extreme_runs(case, version)
            for part, value in runs[0].items():
                if isinstance(value, np.ndarray):
                    widths.append(np.ptp([run[part] for run in runs], axis=0).max())
                    sizes.append(np.abs(self.expected(case, version)[part]).max())
        n, size = max(case.arguments["_copies"]), float(max(sizes))
        # The second term is for `_evenly`, whose shares are whole numbers of rows.
        allowance = max(widths) * (math.sqrt(DOUBT / (2 * n)) + 1 / n) + ROUNDING * size
        return Tolerance(float(allowance) / size, size)

    def behaviour(self, trial: Trial) -> Any:
        return super().behaviour(trial) if max(trial.case.arguments["_copies"]) == 1 else None


class _Drawing(TorchFunctionMode):
    """Lets `draw` make the choices of `torch.multinomial`."""

    def __init__(self, draw: Draw) -> None:
        self.draw = draw

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func not in (torch.multinomial, torch.Tensor.multinomial):
            return func(*args, **kwargs or {})
        weights = args[0].numpy(force=True).astype(float)
        return torch.from_numpy(self.draw(weights / weights.sum(axis=1, keepdims=True)))[:, None]


def _run(case: Case, version: Version, draw: Draw) -> probe.Observation:
    with _Drawing(draw):
        return plain(probe.probe(case.function(version), case.call))


def _at_quantiles(probabilities: Array, quantiles: Array) -> Array:
    return (probabilities.cumsum(axis=1)[:, :-1] < quantiles[:, None]).sum(axis=1)


def _evenly(probabilities: Array) -> Array:
    """Give each action its exact share of the rows."""
    return _at_quantiles(probabilities, (np.arange(len(probabilities)) + 0.5) / len(probabilities))


def _extreme_runs(case: Case, version: Version) -> list[probe.Observation]:
    """Return one run for each action, in which every row that can take it does."""
    runs: list[probe.Observation] = []
    n_actions = 1

    def force_action(probabilities: Array) -> Array:
        nonlocal n_actions
        n_actions, action = probabilities.shape[1], len(runs)
        return np.where(probabilities[:, action] > NEVER, action, probabilities.argmax(axis=1))

    while len(runs) < n_actions:
        runs.append(_run(case, version, force_action))
    return runs


def _steady_parts(case: Case, version: Version, centre: probe.Observation) -> probe.Observation:
    """Return the parts of a mistake's result that do not depend on its draws.

    On this case a right answer has no noise, so the tolerance is too tight for the other parts.
    """
    rng = np.random.RandomState(case.seed % 2**32)

    def at_random(probabilities: Array) -> Array:
        return _at_quantiles(probabilities, rng.random_sample(len(probabilities)))

    for run in [
        *_extreme_runs(case, version),
        *(_run(case, version, at_random) for _ in range(20)),
    ]:
        centre = {k: v for k, v in centre.items() if close(run.get(k), v, case.tolerance)}
    return centre
