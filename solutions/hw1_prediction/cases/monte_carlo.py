"""Cases for returns and for Monte Carlo prediction."""

import numpy as np
from numpy.random import RandomState

from autograder.authoring import Cases
from bellmark.judging.probe import Arguments
from solutions.hw1_prediction.cases.draws import (
    BOTH,
    LARGE,
    OVER_A_THOUSAND,
    episode,
    looping_paths,
    numbers,
    rate,
    simple_paths,
    wandering,
    whole_rewards,
)


def float_rewards(rng: RandomState) -> Cases:
    for length, scale in (3, 1.0), (2, 0.01), (rng.randint(5, 12), 3.0), (60, 1.0):
        gamma = 0.97 if length == 60 else rate(rng)
        yield {"rewards": numbers(rng, length, scale=scale), "gamma": gamma}
    yield {"rewards": np.array([0.0, 0.0, *numbers(rng, 1), 0.0, 0.0, 1.0]), "gamma": rate(rng)}


def integer_rewards(rng: RandomState) -> Cases:
    for length in 3, rng.randint(5, 9):
        yield {"rewards": rng.choice([-3, -1, 1, 2, 7], length), "gamma": rate(rng)}


def extreme_returns(rng: RandomState) -> Cases:
    # In the last case γ^t underflows.
    for length, gamma in (1, rate(rng)), (3, 0.0), (4, 1.0), (rng.randint(170, 190), 0.01):
        yield {"rewards": numbers(rng, length), "gamma": gamma}
    yield {"rewards": numbers(rng, 3, scale=LARGE), "gamma": rate(rng)}


def long_returns(rng: RandomState) -> Cases:
    yield {"rewards": numbers(rng, rng.randint(270, 300)), "gamma": 0.99}
    yield {"rewards": rng.randint(1, 9, OVER_A_THOUSAND) / 128, "gamma": 1.0}


def _sampled(
    rng: RandomState, paths: list[list[int]], n_states: int, scale: float = 1.0
) -> Arguments:
    episodes = [episode(rng, path, scale=scale) for path in paths]
    return {"episodes": episodes, "n_states": n_states, "gamma": rate(rng)}


def single_visits(rng: RandomState) -> Cases:
    for n_states, lengths in (3, [2]), (4, [3, 2, 3]), (rng.randint(7, 10), [5, 1, 6, 4, 6, 3]):
        yield _sampled(rng, simple_paths(rng, n_states, lengths), n_states)


def repeated_visits(rng: RandomState) -> Cases:
    yield _sampled(rng, looping_paths(rng, 4)[:1], 4)
    yield _sampled(rng, looping_paths(rng, 5), 5)
    # Each state is left by each action in turn.
    (steps,) = (case := _sampled(rng, [[0, 1, 0, 1, 2]], 3))["episodes"]
    yield case | {"episodes": [[step._replace(a=t // 2) for t, step in enumerate(steps)]]}


def unusual_samples(rng: RandomState) -> Cases:
    """Whole rewards, returns of exactly 0, both flags, extreme discounts and unvisited states."""
    case = _sampled(rng, simple_paths(rng, 5, [4, 2]), 5)
    yield case | {"episodes": [whole_rewards(steps) for steps in case["episodes"]]}
    for gamma in 0.0, 1.0:
        first, second, third = (
            episode(rng, path, BOTH) for path in simple_paths(rng, 4, [3, 3, 3])
        )
        episodes = [first, [step._replace(r=0.0) for step in second], third]
        yield {"episodes": episodes, "n_states": rng.randint(6, 9), "gamma": gamma}


def large_samples(rng: RandomState) -> Cases:
    yield _sampled(rng, simple_paths(rng, 4, [3, 2]), 4, LARGE)


def repetitive_samples(rng: RandomState) -> Cases:
    """Two episodes are equal, and so are their returns."""
    twice, once = wandering(rng, 4, 3), wandering(rng, 4, 5)
    yield {"episodes": [twice, once, list(twice)], "n_states": 4, "gamma": rate(rng)}


def long_samples(rng: RandomState) -> Cases:
    """With the first discount, γ^t underflows."""
    for gamma in 0.01, 0.99:
        yield {"episodes": [wandering(rng, 4, 260)], "n_states": 4, "gamma": gamma}


def many_samples(rng: RandomState) -> Cases:
    """Only the last of over 1,000 episodes visits state 1."""
    common, rare = episode(rng, [0, 2]), episode(rng, [1, 2])
    episodes = [list(common) for _ in range(OVER_A_THOUSAND)]
    yield {"episodes": [*episodes, rare], "n_states": 3, "gamma": rate(rng)}
