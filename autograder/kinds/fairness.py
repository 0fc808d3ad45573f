"""Whether a run's choices fit the probabilities with which they should have been made.

The probabilities change as the table is learned, so plain counts cannot be used. Instead, each test
bets at every step on an event, such as "the likeliest action is taken", at odds that are fair for a
right answer. Large winnings are then evidence of a wrong one. By Ville's inequality, the logarithm
of the winnings is a doubt as `bellmark.judging.chance` defines it.
"""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from autograder.kinds.replayer import RandomChoice
from bellmark.types import Array

TILTS = np.array([-4, -1.8, -0.85, -0.4, 0.4, 0.85, 1.8, 4])
"""The sizes of the bets, in log-odds. Each detects errors of a different size and direction."""


def doubt_of_choices(
    choices: list[RandomChoice], steps: list[Any], rival: list[RandomChoice] | None = None
) -> float:
    """Return the evidence that the choices were not drawn with their stated probabilities.

    `rival` holds the same actions with another version's probabilities. Its likeliest actions are
    bet on too. Otherwise a version that acts uniformly at random would fit any answer.
    """
    alike: dict[tuple[bool, int, bool], list[RandomChoice]] = defaultdict(list)
    for choice in choices:
        if not choice.unused:
            alike[choice.taken, choice.n, choice.p is None].append(choice)
    rivals = {choice.step: choice for choice in rival or () if choice.taken}
    actions = {choice.step: choice for choice in choices if choice.taken}
    return max((_doubt(group, steps, rivals, actions) for group in alike.values()), default=0.0)


def _probabilities(choices: list[RandomChoice]) -> Array:
    n = choices[0].n
    return np.array([[1 / n] * n if choice.p is None else choice.p for choice in choices])


def _likeliest(P: Array) -> Array:
    return np.equal(P, P.max(axis=1, keepdims=True))


def _was_unlikely(action: RandomChoice | None) -> bool:
    return action is not None and action.p is not None and action.p[action.index] < max(action.p)


def _doubt(
    choices: list[RandomChoice],
    steps: list[Any],
    rivals: dict[int, RandomChoice],
    actions: dict[int, RandomChoice],
) -> float:
    first, count = choices[0], len(choices)
    P, rows = _probabilities(choices), np.arange(count)
    chosen = np.array([choice.index for choice in choices])
    if (least := P[rows, chosen].min()) in (0, 1):  # impossible, or nothing to bet on
        return 0.0 if least else math.inf

    # An event is a set of options, or a single one, for each draw.
    sets, singles, subsets = [_likeliest(P)], [], [np.ones(count, bool)]
    if first.taken or first.p is None:  # otherwise equal values could hide which was drawn
        same_again = np.concatenate([[0], chosen[:-1]])
        singles += [same_again, np.zeros(count, int), np.full(count, first.n - 1)]
    if not first.taken and first.p is None and first.n > 1:
        # A coin that shares its random number with the step's action follows that action.
        explored = np.array([_was_unlikely(actions.get(choice.step)) for choice in choices])
        singles.append(explored * (first.n - 1))
    if first.taken:
        last_here, revisit, opening = _history(choices, steps)
        others = [rivals.get(choice.step, choice) for choice in choices] if rivals else []
        if others and all(other.n == first.n for other in others):
            sets.append(_likeliest(_probabilities(others)))
        singles += [sets[-1].argmax(axis=1), first.n - 1 - sets[-1][:, ::-1].argmax(axis=1)]
        singles.append(last_here)
        subsets += [revisit, opening]

    p = np.array([*((P * event).sum(axis=1) for event in sets), *(P[rows, a] for a in singles)])
    happened = np.array([*(event[rows, chosen] for event in sets), *(chosen == a for a in singles)])
    tilts = TILTS[:, None, None]
    winnings = tilts * happened - np.log1p(p * np.expm1(tilts))
    return max(0.0, float((winnings @ np.array(subsets, float).T).max()))


def _history(choices: list[RandomChoice], steps: list[Any]) -> tuple[Array, Array, Array]:
    """Return three arrays with an entry for each action.

    They hold the previous action in the same state, whether the state was visited before, and
    whether the action is the first of its episode.
    """
    last: dict[int, int] = {}
    previous, opening = [], []
    for choice in choices:
        t = choice.step
        previous.append(last.get(steps[t][0], -1))
        last[steps[t][0]] = choice.index
        opening.append(steps[t - 1][3] or steps[t - 1][4])
    earlier = np.array(previous, int)
    return earlier.clip(0), earlier >= 0, np.array(opening)
