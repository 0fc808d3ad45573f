"""Run a version of a learning loop along the actions that an answer took.

Most of the version's draws become actions, so the record fixes them. The rest are hidden, such as
a coin or an action that is never taken, and are found by search: a script falls into *rooms*, runs
of steps that share no state with a later run, and the final tables show which rooms are still
wrong. All rooms are searched at once, so the cost depends on the largest and not on their number.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.cases import Case
from autograder.kinds.choices import Chooser
from autograder.versions import Version
from bellmark.judging.compare import as_numbers, differences, error_type
from bellmark.judging.probe import Observation, probe
from bellmark.judging.recording import ScriptedEnv
from bellmark.types import Array

MAX_RUNS = 64


class Draw(int):
    """A drawn index that is recognised if it comes back as an action."""

    number: int


@dataclass
class Choice:
    """One draw that the version made."""

    __slots__ = ("after_terminal", "index", "n", "p", "step", "taken")
    n: int
    p: Any
    index: int
    step: int
    """The step that took it as its action; for a hidden draw, the step that it belongs to."""
    taken: bool
    after_terminal: bool


class Rooms:
    """A script's division into rooms."""

    def __init__(self, n_states: int, steps: list[Any]) -> None:
        last_seen = {state: t for t, step in enumerate(steps) for state in (step[0], step[2])}
        self.of_step: list[int] = []
        room = until = -1
        for t, (s, *_) in enumerate(steps):
            room += t > until
            until = max(until, last_seen[s])
            self.of_step.append(room)
        self.of_state = np.full(n_states, -1)
        for position in (2, 0):  # a state that is left belongs to the room where that happens
            self.of_state[[step[position] for step in steps]] = self.of_step


class _Follower(ScriptedEnv, Chooser):
    """Both the environment and the generator of a run that follows a record."""

    def __init__(self, script: dict[str, Any], record: list[int], shifts: dict[int, int]) -> None:
        super().__init__(**script)
        self.record, self.shifts = [*record, 0], shifts
        self.choices: list[Choice] = []

    def choose(self, n: int, p: Any) -> int:
        t, number = len(self.actions), len(self.choices)
        draw = Draw((self.record[min(t, len(self.record) - 1)] + self.shifts.get(number, 0)) % n)
        draw.number = number
        just_reset = self.ready and not self.under_way
        step = min(t, len(self.steps) - 1) if just_reset else max(t - 1, 0)
        after_terminal = not self.ready and self.steps[step][3]
        self.choices.append(Choice(n, p, draw, step, False, after_terminal))
        return draw

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if type(action) is Draw and not (choice := self.choices[action.number]).taken:
            choice.taken, choice.step = True, min(len(self.actions), len(self.steps) - 1)
        return super().step(action)


def follow(case: Case, version: Version, seen: Observation) -> list[Choice] | None:
    """Return choices with which the version does just what was seen, or None if there are none."""
    script = case.arguments["env"]
    record = seen.get("actions", [])
    if not isinstance(record, list) or not all(type(a) is int and 0 <= a < 10**6 for a in record):
        return None
    if "rooms" not in case.memo:
        case.memo["rooms"] = Rooms(script["n_states"], script["steps"])
    rooms = case.memo["rooms"]

    attempts: dict[int, int] = {}
    shifts: dict[int, int] = {}
    for _ in range(MAX_RUNS):
        follower = _Follower(script, record, shifts)
        own = probe(case.function(version), case.call, env=follower, rng=follower)
        wrong = _wrong_rooms(case, rooms, seen, own)
        if not wrong:
            return None if wrong is None else follower.choices
        hidden: dict[int, list[int]] = {room: [] for room in wrong}
        for number, choice in enumerate(follower.choices):
            if not choice.taken and (room := rooms.of_step[choice.step]) in hidden:
                hidden[room].append(number)
        for room, numbers in hidden.items():
            remainder = attempts[room] = attempts.get(room, 0) + 1
            for number in numbers:
                remainder, shifts[number] = divmod(remainder, follower.choices[number].n)
        # A later room may be wrong only because of this one, so only this one can end the search.
        first = min(wrong)
        if attempts[first] >= math.prod(follower.choices[i].n for i in hidden[first]):
            break
    return None


def _wrong_rooms(case: Case, rooms: Rooms, seen: Observation, own: Observation) -> set[int] | None:
    """Return the rooms where the two runs differ, or None if they differ beyond any room."""
    if "error" in seen or "error" in own:
        return set() if error_type(seen) == error_type(own) else None
    record, stopped = seen.get("actions", []), seen.get("stopped")
    if len(record) != len(own["actions"]) or not isinstance(stopped, str | None):
        return None
    if stopped != own["stopped"]:
        return None
    wrong = set()
    if record != own["actions"]:
        wrong = {rooms.of_step[t] for t, a in enumerate(own["actions"]) if a != record[t]}
    if stopped:
        return wrong
    found, wanted = as_numbers(seen.get("value")), as_numbers(own["value"])
    if found is None or wanted is None or found.shape != wanted.shape:
        return None
    rows = _wrong_rows(differences(found, wanted, case.tolerance))
    return wrong | set(rooms.of_state[rows].tolist())


def _wrong_rows(differs: Array) -> Array:
    """The result is V[s], Q[s, a] or several such Q."""
    return np.nonzero(differs)[max(differs.ndim - 2, 0)]
