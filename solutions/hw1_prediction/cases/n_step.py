"""Cases for the n-step target and its loop."""

from numpy.random import RandomState

from autograder.authoring import Cases
from bellmark.judging.probe import Arguments
from solutions.hw1_prediction.cases.draws import (
    BOTH,
    LARGE,
    TERMINATED,
    TRUNCATED,
    Flags,
    episode,
    numbers,
    rate,
    simple_paths,
    wandering,
)
from solutions.hw1_prediction.cases.td import (
    doubly_ended_episodes,
    learning,
    looping_episodes,
    terminal_episodes,
)


def _window(
    rng: RandomState, length: int, t: int, n: int, ending: Flags = TERMINATED, scale: float = 1.0
) -> Arguments:
    steps = episode(rng, rng.permutation(length + 1), ending, scale=scale)
    V = numbers(rng, length + 1, scale=scale)
    return {"V": V, "episode": steps, "t": t, "n": n, "gamma": rate(rng)}


def inner_windows(rng: RandomState) -> Cases:
    """One episode is truncated beyond the window, which must make no difference."""
    for length, t, n in (4, 1, 2), (2, 0, 1), (5, 0, 3), (12, rng.randint(2, 5), rng.randint(4, 7)):
        yield _window(rng, length, t, n) | {"gamma": rng.randint(61, 90) / 100}
    yield _window(rng, 5, 1, 2, scale=0.01) | {"gamma": 1.0}
    yield _window(rng, 6, 2, 3, TRUNCATED)
    window = {"t": rng.randint(2, 5), "n": rng.randint(17, 21), "gamma": 0.97}
    yield {"V": numbers(rng, 4), "episode": wandering(rng, 4, 26), **window}


def extreme_windows(rng: RandomState) -> Cases:
    yield _window(rng, 4, 1, 2) | {"gamma": 0.0}
    for t in 0, 1:
        case = _window(rng, 3, t, 1, scale=LARGE)
        steps = [step._replace(r=abs(step.r)) for step in case["episode"]]
        yield case | {"V": abs(case["V"]), "episode": steps}


def _last_windows(rng: RandomState, ending: Flags) -> Cases:
    for length, t, n in (3, 1, 2), (3, 1, 4), (1, 0, 1), (5, 4, 3), (4, 0, rng.randint(20, 99)):
        yield _window(rng, length, t, n, ending)


def terminal_windows(rng: RandomState) -> Cases:
    yield from _last_windows(rng, TERMINATED)
    yield _window(rng, 3, 1, 3, BOTH)
    yield _window(rng, 2, 0, 2, BOTH)


def truncated_windows(rng: RandomState) -> Cases:
    return _last_windows(rng, TRUNCATED)


def long_episodes(rng: RandomState) -> Cases:
    """Every episode is longer than n."""
    yield learning(rng, (5,), simple_paths(rng, 5, [4])) | {"n": 2}
    yield learning(rng, (4,), simple_paths(rng, 4, [3, 2, 3]), scale=0.01) | {"n": 1}
    yield learning(rng, (9,), simple_paths(rng, 9, [8, 6, 7])) | {"n": 3, "gamma": 1.0}
    yield learning(rng, (10,), simple_paths(rng, 10, [9, 7])) | {"n": rng.randint(4, 6)}


def short_episodes(rng: RandomState) -> Cases:
    yield learning(rng, (3,), simple_paths(rng, 3, [2])) | {"n": 4}
    yield learning(rng, (7,), simple_paths(rng, 7, [1, 3, 6, 2])) | {"n": 3}


def n_step_endings(rng: RandomState) -> Cases:
    for cases in terminal_episodes, doubly_ended_episodes:
        for case in cases(rng):
            yield case | {"n": min(2, *map(len, case["episodes"]))}


def n_step_truncations(rng: RandomState) -> Cases:
    yield learning(rng, (5,), simple_paths(rng, 5, [4]), [TRUNCATED]) | {"n": 2}
    yield learning(rng, (8,), simple_paths(rng, 8, [7, 4, 5]), [TRUNCATED, TERMINATED]) | {"n": 3}


def n_step_loops(rng: RandomState) -> Cases:
    for n, case in enumerate(looping_episodes(rng), start=2):
        yield case | {"n": n}
