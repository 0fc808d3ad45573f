"""Random numbers, paths and episodes for the cases."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.random import RandomState

from bellmark import Array, Transition
from bellmark.judging.probe import Arguments

Flags: TypeAlias = tuple[bool, bool]

TERMINATED, TRUNCATED, BOTH = (True, False), (False, True), (True, True)
LARGE = 1e4
"""A scale of rewards and values that is past any round limit on them."""
OVER_A_THOUSAND = 1030


def rate(rng: RandomState) -> float:
    """Return a step size or a discount that is far from 0, 0.5 and 1.

    No small integer times it is a whole number, so that returns stored as integers show.
    """
    return int(rng.choice([17, 19, 23, 29, 31, 37, 61, 67, 71, 73, 79, 83, 89])) / 100


def rates(rng: RandomState) -> Arguments:
    """Return α and γ, unequal so that neither can stand in for the other."""
    alpha, gamma = rng.permutation([rng.randint(17, 40), rng.randint(61, 90)]) / 100
    return {"alpha": float(alpha), "gamma": float(gamma)}


def numbers(rng: RandomState, *shape: int, scale: float = 1.0) -> Array:
    """Return numbers of either sign and two decimals. None is near 0, and no two are equal."""
    size = int(np.prod(shape))
    magnitudes = (50 + rng.permutation(450)[:size]) / 100
    return (magnitudes * rng.choice([-scale, scale], size)).reshape(shape)


def distributions(rng: RandomState, *shape: int) -> Array:
    """Return probabilities along the last axis, in twentieths. No row is uniform."""
    n = shape[-1]
    rows = [rng.multinomial(12, rng.dirichlet(np.ones(n))) for _ in np.ndindex(shape[:-1])]
    for row in rows:
        row[row.argmin()] += 1
        row[row.argmax()] += 7
    return np.reshape(rows, shape) / 20


def episode(
    rng: RandomState,
    states: Sequence[int] | Array,
    ending: Flags = TERMINATED,
    n_actions: int = 2,
    scale: float = 1.0,
) -> list[Transition]:
    """Return an episode through these states, with random actions and rewards."""
    path, length = [int(s) for s in states], len(states) - 1
    rewards = numbers(rng, length, scale=scale).tolist()
    actions = rng.randint(n_actions, size=length).tolist()
    flags = [(False, False)] * (length - 1) + [ending]
    return [
        Transition(path[t], actions[t], rewards[t], path[t + 1], *flags[t]) for t in range(length)
    ]


def long_walk(rng: RandomState, n_states: int) -> list[Transition]:
    """Return an episode of over 1,000 steps, which ends in the last state."""
    path = [*rng.randint(n_states - 1, size=OVER_A_THOUSAND), n_states - 1]
    start, *_ = steps = episode(rng, path[-31:])
    earlier = [start._replace(s=int(s), s_next=int(to)) for s, to in pairwise(path[:-30])]
    return earlier + steps


def whole_rewards(steps: list[Transition]) -> list[Transition]:
    return [step._replace(r=round(3 * step.r)) for step in steps]


def simple_paths(rng: RandomState, n_states: int, lengths: Sequence[int]) -> list[list[int]]:
    """Return paths to one terminal state, none of which visits a state twice."""
    end, *others = rng.permutation(n_states).tolist()
    return [[*rng.permutation(others)[:length], end] for length in lengths]


def looping_paths(rng: RandomState, n_states: int) -> list[list[int]]:
    """Return paths to one terminal state, with revisits and self-transitions."""
    end, a, b, c, *_ = rng.permutation(n_states).tolist()
    return [[a, b, a, a, c, end], [b, b, *rng.choice([a, b, c], 9), end], [c, a, c, b, c, end]]


def wandering(rng: RandomState, n_states: int, length: int) -> list[Transition]:
    """Return an episode as a maze gives it: every step costs the same, so that steps repeat.

    The last state is terminal, and the one before it is first met at the very end.
    """
    path = [*rng.randint(n_states - 2, size=length - 1), n_states - 2, n_states - 1]
    cost = -abs(numbers(rng, 1).item())
    return [step._replace(r=cost) for step in episode(rng, path)]
