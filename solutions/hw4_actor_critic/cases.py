"""Homework 4's cases. Each generator yields its smallest case first.

Rollouts are drawn from a picture with one letter for each step:

    .  the episode goes on      T  terminated      X  truncated      B  both flags
    0  terminated, in a state whose value happens to be 0, so that a missing mask does not show
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

from bellmark import Array
from bellmark.harnesses.specs import batch, network, rollout, sgd, tensor

Case = dict[str, Any]
Cases = Iterator[Case]
Scale = Array | float

# The sizes of five rows. One is small, so that a clamp cannot pass for a constant factor.
LARGE = np.array([2000, 2000, 2000, 2000, 4])
# Beyond the usual round caps. An episode is shorter than a batch: an answer may take B² steps.
LONG_BATCH = 260, 270
LONG_EPISODE = 132, 140


def _signed(rng: RandomState, size: int, scale: Scale = 1.0) -> Array:
    """Return numbers of both signs that are far enough from 0 to be missed if they are dropped."""
    signs = rng.permutation(np.resize([1, -1], size))
    return (scale * signs * rng.uniform(0.5, 2, size)).round(2)


def _rate(rng: RandomState) -> float:
    """Return a γ or a λ away from 0, 0.5 and 1."""
    return round(rng.uniform(0.6, 0.95), 2)


def _flags(picture: str, letters: str) -> Array:
    return np.array([letter in letters for letter in picture])


def _following(picture: str, starts: Array, others: Array) -> Array:
    """Return what each step led to: the next row's start, unless something ended in between."""
    goes_on = np.flatnonzero(_flags(picture[:-1], "."))
    others[goes_on] = starts[goes_on + 1]
    return others


def _steps(rng: RandomState, picture: str, scale: Scale = 1.0, **fixed: float) -> Case:
    """Return the arguments of every function that takes rewards and values."""
    values = _signed(rng, len(picture), scale)
    # Larger than any of the values, so that the next row's cannot pass for one.
    at_endings = _signed(rng, len(picture), scale)
    at_endings += 2 * scale * np.sign(at_endings)
    next_values = _following(picture, values, at_endings * ~_flags(picture, "0"))
    return {
        "rewards": tensor(_signed(rng, len(picture), scale)),
        "values": tensor(values),
        "next_values": tensor(next_values),
        "terminated": tensor(_flags(picture, "0TB")),
        "truncated": tensor(_flags(picture, "XB")),
        "gamma": _rate(rng),
        "lam": _rate(rng) - 0.005,  # never equal to γ
        **fixed,
    }


def _letters(rng: RandomState, letters: str, size: int) -> str:
    """Return a picture in which each of the letters occurs."""
    return "".join(rng.permutation(np.resize(list(letters), size)))


def _sparse(case: Case) -> Case:
    """Leave only every third reward, as in a task that seldom pays."""
    rewards = case["rewards"]["values"]
    return case | {"rewards": tensor(rewards * (np.arange(len(rewards)) % 3 == 2))}


def one_episode(rng: RandomState) -> Cases:
    yield _steps(rng, "...0", n=2)
    yield _steps(rng, "." * rng.randint(3, 7) + "0", n=1)
    yield _steps(rng, "." * rng.randint(8, 14) + "0", scale=0.5, n=int(rng.randint(3, 6)))
    yield _sparse(_steps(rng, ".....0", n=3))


def several_episodes(rng: RandomState) -> Cases:
    yield _steps(rng, ".T..T", n=2)
    yield _steps(rng, "TT" + _letters(rng, "...T", rng.randint(8, 14)) + "T", n=3)
    yield _sparse(_steps(rng, ".T...T", n=3))


def truncated_episodes(rng: RandomState) -> Cases:
    yield _steps(rng, ".X..0", n=3)
    yield _steps(rng, "XX" + _letters(rng, "...X", rng.randint(8, 14)) + "X.0", n=4)


def doubly_ended_episodes(rng: RandomState) -> Cases:
    yield _steps(rng, ".B.B", n=3)
    yield _steps(rng, "..B.0", n=2)


def unfinished_episodes(rng: RandomState) -> Cases:
    yield _steps(rng, "...", n=2)
    yield _steps(rng, "." * rng.randint(5, 9), n=4)
    yield _steps(rng, "...", lam=1.0, n=7)


def extremes(rng: RandomState) -> Cases:
    yield _steps(rng, "0", n=1)
    yield _steps(rng, "..0", gamma=0.0, n=2)
    yield _steps(rng, "...0", lam=0.0, n=7)
    yield _steps(rng, "." * rng.randint(30, 40) + "0", gamma=1.0, lam=1.0, n=50, scale=0.1)
    yield _steps(rng, "....0", scale=LARGE, n=2)


def long_episodes(rng: RandomState) -> Cases:
    """In the first, γ^t underflows."""
    yield _steps(rng, "." * 25 + "0", gamma=0.01, n=2)
    yield _steps(rng, "." * rng.randint(*LONG_EPISODE) + "0", 0.1, gamma=0.99, lam=0.995, n=130)


def _from_the_critic(rng: RandomState, picture: str, scale: Scale = 1.0) -> Case:
    """Return unrelated steps, whose values carry gradient."""
    values, next_values = (tensor(_signed(rng, len(picture), scale), grad=True) for _ in range(2))
    return _steps(rng, picture, scale) | {"values": values, "next_values": next_values}


def ordinary_steps(rng: RandomState) -> Cases:
    yield _from_the_critic(rng, "...")
    yield _from_the_critic(rng, "." * rng.randint(4, 12))
    yield _from_the_critic(rng, "..") | {"gamma": 0.0}


def terminal_steps(rng: RandomState) -> Cases:
    yield _from_the_critic(rng, ".T.")
    yield _from_the_critic(rng, _letters(rng, ".T", rng.randint(4, 12)))


def large_steps(rng: RandomState) -> Cases:
    yield _from_the_critic(rng, ".....", LARGE)


def _predictions(rng: RandomState, size: int, scale: Scale) -> Case:
    values = _signed(rng, size, scale)
    targets = values + _signed(rng, size, scale)
    return {"values": tensor(values, grad=True), "targets": tensor(targets)}


def predictions(rng: RandomState) -> Cases:
    """Errors on both sides of 1, where a Huber loss changes its form."""
    yield _predictions(rng, 3, 0.4)
    yield _predictions(rng, rng.randint(4, 12), 2.2)
    yield _predictions(rng, 5, 1)


def large_predictions(rng: RandomState) -> Cases:
    yield _predictions(rng, 5, LARGE)


def many_predictions(rng: RandomState) -> Cases:
    yield _predictions(rng, rng.randint(*LONG_BATCH), 1)


def _weighted(rng: RandomState, size: int, scale: Scale) -> Case:
    return {
        "log_probs": tensor(-rng.uniform(0.2, 3, size).round(2), grad=True),
        "returns": tensor(_signed(rng, size, scale) + scale / 4),
        "baselines": tensor(_signed(rng, size, scale), grad=True),
    }


def weighted_steps(rng: RandomState) -> Cases:
    yield _weighted(rng, 3, 1)
    yield _weighted(rng, rng.randint(4, 12), 2)


def large_weights(rng: RandomState) -> Cases:
    yield _weighted(rng, 5, LARGE)


def many_weights(rng: RandomState) -> Cases:
    yield _weighted(rng, rng.randint(*LONG_BATCH), 1)


def _actions(rng: RandomState, size: int, n_actions: int) -> Array:
    """Return actions that include the first and the last."""
    return rng.permutation(np.r_[0, n_actions - 1, rng.randint(n_actions, size=size - 2)])


def _choices(rng: RandomState, size: int, n_actions: int, offsets: Array | float = 0.0) -> Case:
    # Evenly spread, because near the uniform policy the entropy has no gradient to get wrong.
    rows = np.array([rng.permutation(np.linspace(-1, 1, n_actions)) for _ in range(size)])
    logits = rows + rng.uniform(-0.5, 0.5, rows.shape) + np.reshape(offsets, (-1, 1))
    return {
        "logits": tensor(logits.round(1), grad=True),
        "actions": tensor(_actions(rng, size, n_actions)),
    }


def ordinary_logits(rng: RandomState) -> Cases:
    yield _choices(rng, 3, 2)
    yield _choices(rng, 4, 4)  # square, so that the wrong axis raises no error
    yield _choices(rng, rng.randint(7, 12), rng.randint(3, 7))
    yield _choices(rng, 2, 3) | {"actions": tensor(rng.permutation(2))}  # the last is not taken


def large_logits(rng: RandomState) -> Cases:
    yield _choices(rng, 3, 2, rng.uniform(200, 395, 3).round() * [1, 0, -1])


def many_logits(rng: RandomState) -> Cases:
    """The policy grows surer from row to row, so that no part of the batch has the whole's mean."""
    size = rng.randint(*LONG_BATCH)
    logits = rng.uniform(-1, 1, (size, 3)) * np.linspace(0.2, 2.4, size)[:, None]
    yield {"logits": tensor(logits.round(1), grad=True), "actions": tensor(_actions(rng, size, 3))}


def spread_advantages(rng: RandomState) -> Cases:
    for size, scale in (4, 1), (rng.randint(5, 9), 1.8), (6, 0.3):
        yield {"advantages": tensor(_signed(rng, size, scale) + scale * rng.randint(1, 4))}


def outlying_advantages(rng: RandomState) -> Cases:
    """Nearly all of the spread is from one outlier, whose result is above 10."""
    yield {"advantages": tensor(np.r_[_signed(rng, 110), rng.randint(1000, 2000)])}


def equal_advantages(rng: RandomState) -> Cases:
    """Quarters, in batches of 2^k: their mean is exact, so no rounding is divided by the guard."""
    for size in 4, 1:
        yield {"advantages": tensor(np.full(size, rng.randint(1, 400) / 4))}


def _agent(rng: RandomState, picture: str, n_actions: int, scale: Scale, in_order: bool) -> Case:
    """Return two networks, and experience both as a batch and as a rollout."""
    size, n_features = len(picture), rng.randint(2, 5)
    states, next_states = rng.normal(size=(2, size, n_features)).round(1)
    critic = network(rng, [n_features, 3], scalar=True)
    if picture.endswith("0"):
        (w_in, w_out), (b_in, b_out) = critic["weights"], critic["biases"]
        b_out[:] = -w_out @ np.tanh(w_in @ next_states[-1] + b_in)
    steps = {
        "states": states,
        "actions": _actions(rng, size, n_actions),
        "rewards": _signed(rng, size, scale),
        "next_states": _following(picture, states, next_states) if in_order else next_states,
        "terminated": _flags(picture, "0TB"),
        "truncated": _flags(picture, "XB"),
    }
    return {
        "actor": network(rng, [n_features, 3, n_actions]),
        "critic": critic,
        "batch": batch(**steps),
        "rollout": rollout(**steps),
        "gamma": _rate(rng),
    }


def ordinary_batches(rng: RandomState) -> Cases:
    yield _agent(rng, "...", 3, 1, in_order=False)
    yield _agent(rng, "." * rng.randint(6, 12), rng.choice([2, 4, 5]), 2, in_order=False)


def terminal_batches(rng: RandomState) -> Cases:
    yield _agent(rng, ".T.T", 2, 1, in_order=False)
    yield _agent(rng, _letters(rng, ".T", rng.randint(6, 12)), 3, 1, in_order=False)


def large_batches(rng: RandomState) -> Cases:
    yield _agent(rng, ".....", 2, LARGE, in_order=False)


def long_batches(rng: RandomState) -> Cases:
    yield _agent(rng, "." * rng.randint(*LONG_BATCH), 2, 1, in_order=False)


def _update(rng: RandomState, picture: str, n_actions: int, scale: Scale = 1.0) -> Case:
    return _agent(rng, picture, n_actions, scale, in_order=True) | {
        "actor_optimizer": sgd("actor", round(rng.uniform(0.6, 0.9), 2)),
        "critic_optimizer": sgd("critic", round(rng.uniform(0.2, 0.4), 2)),
        "lam": _rate(rng) - 0.005,
        "beta": 0.0,
    }


def plain_updates(rng: RandomState) -> Cases:
    yield _update(rng, "...0", 2)
    yield _update(rng, "." * rng.randint(5, 11) + "0", rng.randint(3, 6), scale=0.5)


def repeated_updates(rng: RandomState) -> Cases:
    yield _update(rng, "...0", 2) | {"_twice": True}


def exploring_updates(rng: RandomState) -> Cases:
    picture = "." * rng.randint(4, 7) + "0"
    yield _update(rng, picture, 4) | {"beta": round(rng.uniform(0.6, 0.9), 2)}


def ending_updates(rng: RandomState) -> Cases:
    for picture in ".T.B.0", ".X..0", "....":
        yield _update(rng, picture, 3)


def mixed_updates(rng: RandomState) -> Cases:
    yield _update(rng, ".T.X..B" + _letters(rng, "..TX", 4) + ".", 3)


def large_updates(rng: RandomState) -> Cases:
    yield _update(rng, "....0", 2, LARGE)


def long_updates(rng: RandomState) -> Cases:
    yield _update(rng, "." * rng.randint(*LONG_EPISODE) + "0", 2, scale=0.5)
