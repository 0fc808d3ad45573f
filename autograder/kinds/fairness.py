"""Whether a run's choices fit the probabilities with which they should have been made.

Those probabilities change with the table, so each test is a bet on an event, such as "the
likeliest action is taken", that is fair at every step. By Ville's inequality the logarithm of the
winnings is a doubt in the sense of `bellmark.judging.chance`.
"""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from autograder.kinds.following import Choice
from bellmark.types import Array

TILTS = np.array([-4, -1.8, -0.8, 0.8, 1.8, 4])
"""How boldly to bet, in log-odds: each suits an error of another size and direction."""


def doubt_of_choices(choices: list[Choice], steps: list[Any]) -> float:
    alike: dict[tuple[bool, int, bool], list[Choice]] = defaultdict(list)
    for choice in choices:
        # A draw after the last step may have had no effect, and then its value is unknown.
        if choice.taken or not choice.after_terminal:
            alike[choice.taken, choice.n, choice.p is None].append(choice)
    return max((_doubt(group, steps) for group in alike.values()), default=0.0)


def _doubt(choices: list[Choice], steps: list[Any]) -> float:
    count, n = len(choices), choices[0].n
    P = np.full((count, n), 1 / n) if choices[0].p is None else np.array([c.p for c in choices])
    chosen, rows = np.array([int(choice.index) for choice in choices]), np.arange(count)
    if not P[rows, chosen].all():
        return math.inf

    likeliest = P.max(axis=1, keepdims=True) == P
    singles = [np.concatenate([[0], chosen[:-1]])]  # the same again
    subsets = [np.ones(count, bool)]
    if choices[0].taken or choices[0].p is None:  # equal values hide which of them was drawn
        singles += [np.zeros(count, int), np.full(count, n - 1)]
    if choices[0].taken:
        last_here, revisit, opening = _history(choices, steps)
        singles += [likeliest.argmax(axis=1), n - 1 - likeliest[:, ::-1].argmax(axis=1), last_here]
        subsets += [revisit, opening]
    elif choices[0].p is not None:
        singles = []

    p = np.array([(P * likeliest).sum(axis=1), *(P[rows, single] for single in singles)])
    happened = np.array([likeliest[rows, chosen], *(chosen == single for single in singles)])
    tilts = TILTS[:, None, None]
    winnings = tilts * happened - np.log1p(p * np.expm1(tilts))
    return max(0.0, float((winnings @ np.array(subsets, float).T).max()))


def _history(choices: list[Choice], steps: list[Any]) -> tuple[Array, Array, Array]:
    """For each action: the last one in its state, whether there was one, and whether it is the
    first of its episode."""
    last: dict[int, int] = {}
    previous, opening = [], []
    for choice in choices:
        t = choice.step
        previous.append(last.get(steps[t][0], -1))
        last[steps[t][0]] = choice.index
        opening.append(steps[t - 1][3] or steps[t - 1][4])
    earlier = np.array(previous, int)
    return earlier.clip(0), earlier >= 0, np.array(opening)
