"""Cases for the linear updates and their loop."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.random import RandomState

from autograder.authoring import Cases
from bellmark import Array
from bellmark.harnesses.featured import digit_policy
from bellmark.harnesses.recording import ScriptedEnv
from bellmark.judging.probe import Arguments
from reference_impl.linear import linear_sarsa
from solutions.hw3_approximation.cases.draws import LARGE, MARGIN, features, numbers, rates

Flags: TypeAlias = tuple[bool, bool]

TERMINATED, TRUNCATED, BOTH = (True, False), (False, True), (True, True)


def _linear_step(rng: RandomState, shape: tuple[int, ...], terminated: bool) -> Arguments:
    """With rows for actions, A' is neither A nor greedy. No value is near 0 or another.

    The error is within ±10, so that only the large steps show whether it is clipped to that.
    """
    while True:
        W, (x, x_next) = numbers(rng, *shape), features(rng, 2, shape[-1])
        sizes = np.sort(np.abs([0, *np.ravel([W @ x, W @ x_next])]))
        if np.diff(sizes).min() > 0.02 and sizes[-1] < 3:
            break
    step = {"x": x, "r": numbers(rng, 1).item(), "x_next": x_next, "terminated": terminated}
    if len(shape) == 1:
        return {"w": W, **step, **rates(rng)}
    *others, greedy = np.argsort(W @ x_next)
    a_next, a, *_ = [*rng.permutation(others), greedy]
    return {"W": W, "a": int(a), "a_next": int(a_next), **step, **rates(rng)}


def td_steps(rng: RandomState) -> Cases:
    for n_features in 2, 1, rng.randint(3, 9):
        yield _linear_step(rng, (n_features,), False)
    yield _linear_step(rng, (4,), False) | {"gamma": 1.0, "x": np.array([1.0, 0.0, 1.0, 0.0])}


def terminal_td_steps(rng: RandomState) -> Cases:
    for n_features in 2, rng.randint(3, 9):
        yield _linear_step(rng, (n_features,), True)


def sarsa_steps(rng: RandomState) -> Cases:
    for shape in (2, 3), (3, 3), (4, 1), (3, rng.randint(4, 9)):
        yield _linear_step(rng, shape, False)
    case = _linear_step(rng, (3, 2), False)
    yield case | {"a": 0, "a_next": 0, "gamma": 1.0, "x": np.array([0.0, 1.0])}


def terminal_sarsa_steps(rng: RandomState) -> Cases:
    for shape in (2, 3), (4, rng.randint(4, 9)):
        yield _linear_step(rng, shape, True)


def _large_steps(rng: RandomState, weights: str, shape: tuple[int, ...]) -> Cases:
    for sign in 1, -1:
        case = _linear_step(rng, shape, False)
        yield case | {weights: LARGE * case[weights], "r": sign * LARGE * (6 + abs(case["r"]))}


def large_td_steps(rng: RandomState) -> Cases:
    return _large_steps(rng, "w", (3,))


def large_sarsa_steps(rng: RandomState) -> Cases:
    return _large_steps(rng, "W", (3, 2))


def _is_clear_cut(case: Arguments) -> bool:
    """Whether every choice of the reference is further than rounding from another."""
    gaps = []

    def policy(q: Array) -> int:
        if q.any():  # blank features give exactly 0 in any precision
            gaps.append(abs(q.sum() - q.sum().round(1)))
        return digit_policy(q)

    X, W = case["features"], case["W"]
    env = ScriptedEnv(len(X), len(W), case["_steps"])
    linear_sarsa(env, X.__getitem__, policy, W, case["n_episodes"], case["alpha"], case["gamma"])
    return min(gaps) > MARGIN / 4


def _script(
    rng: RandomState, lengths: Sequence[int], endings: Sequence[Flags], blank_end: bool
) -> Arguments:
    """The last state is terminal. With `blank_end`, it and the state before it have blank features,
    so that the step into it changes nothing, however an answer treats it."""
    n_states, n_actions, n_features = rng.randint(7, 9), rng.randint(3, 6), rng.randint(3, 5)
    while True:
        steps = []
        for length, ending in zip(lengths, endings, strict=True):
            path = rng.randint(n_states - 2, size=length + 1).tolist()
            if ending != TRUNCATED:
                path[-1:] = [n_states - 2] * blank_end + [n_states - 1]
            flags = [(False, False)] * (len(path) - 2) + [ending]
            moves = zip(pairwise(path), numbers(rng, len(flags)).tolist(), flags, strict=True)
            steps += [(s, r, s_next, *flag) for (s, s_next), r, flag in moves]
        X = features(rng, n_states, n_features)
        X[range(n_states), rng.randint(n_features, size=n_states)] = 0.0
        X[-2:] *= not blank_end
        case = {
            "env": None,
            "features": X,
            "policy": "bellmark.harnesses.featured.digit_policy",
            "W": numbers(rng, n_actions, n_features),
            "n_episodes": len(lengths),
            **rates(rng),
            "_steps": steps,
        }
        if _is_clear_cut(case):
            return case


def plain_scripts(rng: RandomState) -> Cases:
    for lengths in [2], [3], [3, 1, 4], [9, 6, 1, 8, 2, 5, 2, 3, 2, 2, 1, 3, 2, 2]:
        yield _script(rng, lengths, [TERMINATED] * len(lengths), blank_end=True)


def terminal_scripts(rng: RandomState) -> Cases:
    yield _script(rng, [2], [TERMINATED], blank_end=False)
    yield _script(rng, [1, 1], [TERMINATED] * 2, blank_end=False)
    yield _script(rng, [3, 2, 1, 2], [BOTH, TERMINATED] * 2, blank_end=False)


def truncated_scripts(rng: RandomState) -> Cases:
    yield _script(rng, [2], [TRUNCATED], blank_end=True)
    yield _script(rng, [1, 1], [TRUNCATED] * 2, blank_end=True)
    yield _script(rng, [3, 2, *[1, 2] * 7], [TRUNCATED, TERMINATED, *[TRUNCATED] * 14], True)


def long_scripts(rng: RandomState) -> Cases:
    """The first episode outlasts any round cap on its steps. It waits in a blank state."""
    case = _script(rng, [1], [TERMINATED], blank_end=True)
    last = case["_steps"][-1]
    waiting = [(last[0], 0.0, last[0], False, False)] * 1010
    yield case | {"n_episodes": 2, "_steps": [*waiting, last, *case["_steps"]]}
