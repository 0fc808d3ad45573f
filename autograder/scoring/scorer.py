"""Score one answer to one question on its hidden cases."""

import contextlib
import hashlib
import re
import warnings
from collections.abc import Iterator, Sequence

import numpy as np

from autograder.cases.case import Trial
from autograder.cases.versions import Mistake, Version
from autograder.common.results import CriterionResult, QuestionResult, Status
from autograder.homework.case_sets import CaseSet
from autograder.homework.questions import CaseGenerator, Criterion
from bellmark.judging.chance import PLAUSIBLE, REFUTED
from bellmark.judging.plain import dumps, readable
from bellmark.judging.probe import probe
from bellmark.judging.public import Run, is_blank


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Mistakes overflow and divide by zero, as the answers that they imitate do."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        yield


class Scorer:
    """The evidence about one answer, gathered through `run` as it is needed.

    Args:
        right: The versions that count as right. By default, the question's own.
    """

    def __init__(self, case_set: CaseSet, run: Run, right: Sequence[Version] = ()) -> None:
        self.case_set, self.question, self.run = case_set, case_set.question, run
        self._right = right or self.question.right_versions
        self.trials: dict[CaseGenerator, list[Trial]] = {}
        self._failed: list[Trial] = []

    def score(self, likely_to_fail: bool = False) -> QuestionResult:
        """Judge every criterion. With `likely_to_fail`, cases are run only when they are needed."""
        question = self.question
        with quietly():
            core, *others = question.criteria
            if not likely_to_fail:
                self._fetch(self.case_set.all_generators)
            met = self._meets(core)
            passed = [met, *(self._meets(other) if met else None for other in others)]
        criteria = [
            CriterionResult(criterion.title, criterion.points, outcome)
            for criterion, outcome in zip(question.criteria, passed, strict=True)
        ]
        score = float(sum(criterion.points for criterion in criteria if criterion.passed))
        status = self._status(passed)
        return QuestionResult(question.id, score, question.points, status, criteria=criteria)

    def _fetch(self, generators: Sequence[CaseGenerator]) -> None:
        cases = {generator: self.case_set.cases(generator) for generator in generators}
        observations = iter(self.run([case.call for group in cases.values() for case in group]))
        for generator, group in cases.items():
            self.trials[generator] = [Trial(case, next(observations), self.run) for case in group]

    def _trials_of(self, generator: CaseGenerator) -> list[Trial]:
        if generator not in self.trials:
            self._fetch([generator])
        return self.trials[generator]

    def _meets(self, criterion: Criterion) -> bool:
        doubt = self.question.kind.doubt
        for generator in self.case_set.generators(criterion):
            for trial in self._trials_of(generator):
                doubts = (doubt(trial, version, criterion.parts) for version in self._right)
                if all(each >= REFUTED for each in doubts) or "error" in trial.observation:
                    self._failed.append(trial)
                    return False
        return True

    def _status(self, passed: list[bool | None]) -> Status:
        if passed[0]:
            return "correct" if all(passed) else "partial"
        core = self.case_set.generators(self.question.criteria[0])
        if is_blank([trial.observation for g in core for trial in self.trials.get(g, ())]):
            return "blank"
        return "error" if "error" in self._failed[0].observation else "wrong"

    def is_constant(self) -> bool:
        """Whether the answer gave one and the same result on several hidden cases."""
        seen = [dumps(trial.observation) for trials in self.trials.values() for trial in trials]
        return len(seen) > 1 and len(set(seen)) == 1

    def behaviour(self) -> str:
        """Return a digest that is equal for answers that are wrong in the same way."""
        evidence = [
            (trial in self._failed, self.question.kind.behaviour(trial), _complaint(trial))
            for trials in self.trials.values()
            for trial in trials
        ]
        return hashlib.sha256(dumps(readable(evidence, digits=4)).encode()).hexdigest()[:12]

    def closest_mistake(self) -> Mistake | None:
        """A mistake fits only if it agrees with the answer on every case, right or wrong."""
        doubts = {mistake: 0.0 for mistake in self.question.mistakes if not mistake.symptom}
        for trial, parts in self._tests():
            for mistake in list(doubts):
                doubt = self.question.kind.doubt(trial, mistake, parts)
                doubts[mistake] += doubt
                if doubt >= PLAUSIBLE:
                    del doubts[mistake]
            if not doubts:
                break
        trials = [trial for trials in self.trials.values() for trial in trials]
        if all("error" in trial.observation for trial in trials):
            # Any number of faults raise the same type of exception everywhere.
            doubts = {m: doubt for m, doubt in doubts.items() if _same_complaint(trials[0], m)}
        return min(doubts, key=doubts.__getitem__, default=None)

    def mistake_by_symptom(self) -> Mistake | None:
        trials = [trial for trials in self.trials.values() for trial in trials]
        return next((m for m in self.question.mistakes if m.symptom and m.symptom(trials)), None)

    def _tests(self) -> list[tuple[Trial, Sequence[str]]]:
        """Every comparison, with those that rule out most for least work first."""
        tests = {
            (trial, tuple(criterion.parts)): None
            for criterion in self.question.criteria
            for generator in self.case_set.generators(criterion)
            for trial in self._trials_of(generator)
        }

        def cost(test: tuple[Trial, Sequence[str]]) -> float:
            return len(test[0].case.call.arguments) / (4 if test[0] in self._failed else 1)

        return sorted(tests, key=cost)


def _complaint(trial: Trial) -> str:
    error = trial.observation.get("error")
    fields = error if isinstance(error, dict) else {}
    return re.sub(r"\d+", "", f"{fields.get('type', '')} {fields.get('message', '')}")


def _same_complaint(trial: Trial, mistake: Mistake) -> bool:
    error = trial.observation["error"]
    own = probe(trial.case.function(mistake), trial.case.call).get("error", {})
    return isinstance(error, dict) and str(error.get("message")) == own.get("message")
