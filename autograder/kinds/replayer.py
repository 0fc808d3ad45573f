"""Run a version of a learning loop along the actions that an answer took.

Most of the version's draws become actions, so the recorded actions give their values. The others
are *hidden*, such as Double Q-learning's coin, and their values are found by search.

The script is split into *segments*: runs of steps that share no state with a later run. The final
tables show which segments still have a wrong guess. Each run tries a new guess in all of those, so
the cost depends on the largest segment, and not on the number of segments.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.cases.case import Case
from autograder.kinds.choices import Chooser
from bellmark.harnesses.recording import ScriptedEnv
from bellmark.judging.compare import as_numbers, differences, error_type
from bellmark.judging.probe import Function, Observation, probe
from bellmark.types import Array

MAX_RUNS = 64


class Draw(int):
    """A drawn index that is recognised if it comes back as an action."""

    choice: "RandomChoice"


@dataclass(slots=True)
class RandomChoice:
    """One draw that the version made."""

    n: int
    p: Any
    index: int
    step: int
    """The step that took it as its action; for a hidden draw, the step that it belongs to."""
    taken: bool
    after_terminal: bool

    @property
    def unused(self) -> bool:
        """Whether it is an action drawn in a terminal state, which nothing should depend on."""
        return self.after_terminal and not self.taken and self.p is not None


class Segments:
    """The segment of each step and state. With `whole_episodes`, no segment splits an episode."""

    def __init__(self, n_states: int, steps: list[Any], whole_episodes: bool = False) -> None:
        last_seen = {state: t for t, step in enumerate(steps) for state in (step[0], step[2])}
        self.of_step: list[int] = []
        segment = until = -1
        for t, (s, _, _, terminated, truncated) in enumerate(steps):
            segment += t > until
            goes_on = whole_episodes and not (terminated or truncated)
            until = max(until, last_seen[s], t + goes_on)
            self.of_step.append(segment)
        self.of_state = np.full(n_states, -1)
        for position in (2, 0):  # a state belongs to the segment of the step that leaves it
            self.of_state[[step[position] for step in steps]] = self.of_step


class _Follower(ScriptedEnv, Chooser):
    """Acts as both `env` and `rng`, to make a version take the recorded actions."""

    def __init__(self, script: dict[str, Any], record: list[int], shifts: dict[int, int]) -> None:
        super().__init__(**script)
        self.guesses, self.shifts = record + [0] * (len(self.steps) + 1), shifts
        self.choices: list[RandomChoice] = []

    def choose(self, n: int, p: Any) -> int:
        t, number = len(self.actions), len(self.choices)
        draw = Draw((self.guesses[t] + self.shifts.get(number, 0)) % n)
        just_reset = self.ready and not self.under_way and t < len(self.steps)
        step = t if just_reset else t - 1
        draw.choice = RandomChoice(
            n, p, int(draw), step, False, not self.ready and self.steps[step][3]
        )
        self.choices.append(draw.choice)
        return draw

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        outcome = ScriptedEnv.step(self, action)
        if type(action) is Draw and not action.choice.taken:
            action.choice.taken, action.choice.step = True, len(self.actions) - 1
        return outcome


class Replayer:
    """Searches for draws that make one version reproduce an answer's actions and tables.

    Attributes:
        choices: The draws that were found, or None if the version cannot reproduce the answer.
    """

    def __init__(self, case: Case, loop: Function, seen: Observation, traces: bool = False) -> None:
        self.case, self.loop, self.seen = case, loop, seen
        self.script, self.record = case.arguments["env"], seen.get("actions", [])
        if "segments" not in case.memo:
            case.memo["segments"] = Segments(self.script["n_states"], self.script["steps"], traces)
        self.segments: Segments = case.memo["segments"]
        self._shifts: dict[int, int] = {}
        readable = isinstance(self.record, list) and all(type(a) is int for a in self.record)
        self.choices = self._search() if readable else None

    def effective_choices(self) -> list[RandomChoice]:
        """Return `choices` without the hidden draws that had no effect, and were only guessed."""
        choices = self.choices or []
        hidden = self._hidden(choices)
        idle = set()
        for rank in range(min(max(map(len, hidden.values()), default=0), MAX_RUNS)):
            varied = {
                segment: numbers[rank] for segment, numbers in hidden.items() if rank < len(numbers)
            }
            _, wrong = self._run(
                self._shifts | {i: self._shifts.get(i, 0) + 1 for i in varied.values()}
            )
            idle |= {
                i for segment, i in varied.items() if wrong is not None and segment not in wrong
            }
        return [choice for number, choice in enumerate(choices) if number not in idle]

    def _search(self) -> list[RandomChoice] | None:
        attempts: dict[int, int] = {}
        for _ in range(MAX_RUNS):
            choices, wrong = self._run(self._shifts)
            if not wrong:
                return None if wrong is None else choices
            hidden = self._hidden(choices)
            for segment in wrong:
                remainder = attempts[segment] = attempts.get(segment, 0) + 1
                for number in hidden.get(segment, ()):
                    remainder, self._shifts[number] = divmod(remainder, choices[number].n)
            # An error may spread to later segments, so give up only on the first wrong one.
            first = min(wrong)
            if attempts[first] >= math.prod(choices[i].n for i in hidden.get(first, ())):
                break
        return None

    def _run(self, shifts: dict[int, int]) -> tuple[list[RandomChoice], set[int] | None]:
        follower = _Follower(self.script, self.record, shifts)
        own = probe(self.loop, self.case.call, env=follower, rng=follower)
        return follower.choices, _wrong_segments(self.case, self.segments, self.seen, own)

    def _hidden(self, choices: list[RandomChoice]) -> dict[int, list[int]]:
        """Return the numbers of each segment's hidden draws."""
        hidden: dict[int, list[int]] = {}
        for number, choice in enumerate(choices):
            if not choice.taken:
                hidden.setdefault(self.segments.of_step[choice.step], []).append(number)
        return hidden


def _wrong_segments(
    case: Case, segments: Segments, seen: Observation, own: Observation
) -> set[int] | None:
    """Return the segments where the runs differ, or None if no draws can make them agree."""
    if "error" in seen or "error" in own:
        return set() if error_type(seen) == error_type(own) else None
    record, stopped = seen.get("actions", []), seen.get("stopped")
    if len(record) != len(own["actions"]) or not isinstance(stopped, str | None):
        return None
    if stopped != own["stopped"]:
        return None
    wrong = set()
    if record != own["actions"]:
        wrong = {segments.of_step[t] for t, a in enumerate(own["actions"]) if a != record[t]}
    if stopped:
        return wrong
    found, wanted = as_numbers(seen.get("value")), as_numbers(own["value"])
    if found is None or wanted is None or found.shape != wanted.shape:
        return None
    rows = _wrong_rows(differences(found, wanted, case.tolerance))
    return wrong | set(segments.of_state[rows].tolist())


def _wrong_rows(differs: Array) -> Array:
    """Return the states that differ. `differs` is indexed [s], [s, a] or [table, s, a]."""
    return np.nonzero(differs)[max(differs.ndim - 2, 0)]
