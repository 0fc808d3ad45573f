"""Cases for the Gaussian samplers and SAC's three losses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import RandomState

from bellmark import Array
from bellmark.harnesses.specs import Spec, batch, network, tensor
from solutions.hw5_off_policy.cases.numbers import LARGE, Drawn, flags, make_zero_at, rate, signed


def _gaussian(rng: RandomState, u: Array, widen: float = 0.0) -> dict[str, Any]:
    """Return a mean, a spread and noise whose sample is `u`."""
    log_std = signed(rng, u.shape, 0.3, 1.0) - 0.1 + widen
    noise = signed(rng, u.shape, 0.4, 1.6)
    return {
        "mean": tensor((u - np.exp(log_std) * noise).round(3), grad=True),
        "log_std": tensor(log_std, grad=True),
        "noise": tensor(noise),
    }


def _shapes(rng: RandomState) -> list[tuple[int, int]]:
    return [(2, 3), (rng.randint(3, 6), 1), (1, rng.randint(4, 7))]


def gaussians(rng: RandomState) -> Drawn:
    for shape in _shapes(rng):
        yield _gaussian(rng, signed(rng, shape, 0, 5))


def wide_gaussians(rng: RandomState) -> Drawn:
    """log σ is above 2, where many SAC programs clamp it."""
    yield _gaussian(rng, signed(rng, (2, 1), 0.5, 2), widen=3.3) | {"max_action": 1.0}


def unit_actions(rng: RandomState) -> Drawn:
    """Far enough from saturation that a small guard inside the logarithm changes nothing."""
    for shape in _shapes(rng):
        yield _gaussian(rng, signed(rng, shape, 0.5, 2)) | {"max_action": 1.0}


def scaled_actions(rng: RandomState) -> Drawn:
    for shape, bound in (((2, 3), rng.uniform(1.6, 3)), ((3, 2), rng.uniform(0.5, 0.7))):
        yield _gaussian(rng, signed(rng, shape, 0.8, 2)) | {"max_action": round(bound, 2)}


def saturated_actions(rng: RandomState) -> Drawn:
    u = np.array([[1.0], [-1.0]]) * rng.uniform(21, 25, (2, 1))
    yield _gaussian(rng, u) | {"max_action": 1.0}


def _forward(net: Spec, x: Array) -> Array:
    for layer, (weight, bias) in enumerate(zip(net["weights"], net["biases"], strict=True)):
        x = (np.tanh(x) if layer else x) @ weight.T + bias
    return x


def _twins(rng: RandomState, inputs: Array) -> list[Spec]:
    """Return two critics, each clearly the lower for some of the inputs."""
    while True:
        first, second = (network(rng, [inputs.shape[1], 3], scalar=True) for _ in range(2))
        gaps = _forward(first, inputs) - _forward(second, inputs)
        if np.abs(gaps).min() > 0.03 and gaps.min() < -0.3 and gaps.max() > 0.3:
            return [first, second]


def _sac(
    rng: RandomState, size: int, alpha: float, endings: Sequence[int] = (), for_actor: bool = False
) -> dict[str, Any]:
    n_features, n_dimensions = rng.randint(2, 4), 1 + size % 2
    states, next_states = rng.normal(size=(2, size, n_features)).round(2)
    policy = network(rng, [n_features, 1 + n_dimensions])

    def with_fresh_actions(these: Array) -> Array:
        return np.hstack([these, _forward(policy, these)[:, 1:]])

    case = {
        "policy": policy,
        "critics": _twins(rng, with_fresh_actions(states)),
        "batch": batch(
            states=states,
            actions=signed(rng, (size, n_dimensions), 0.3, 1.5),
            rewards=signed(rng, size, 0.5, 2),
            next_states=next_states,
            terminated=flags(size, *endings),
        ),
        "alpha": alpha,
    }
    if not alpha:  # so that an entropy term which ignores α does no harm here either
        case["_no_entropy"] = True
    if for_actor:
        return case
    return case | {
        "target_critics": _twins(rng, with_fresh_actions(next_states)),
        "gamma": rate(rng),
    }


def _temperature(rng: RandomState) -> float:
    return round(rng.uniform(0.25, 0.45), 2)


def cold_critics(rng: RandomState) -> Drawn:
    """At α = 0, only the entropy term is missing."""
    for size in (4, 7):
        yield _sac(rng, size, 0.0)


def warm_critics(rng: RandomState) -> Drawn:
    yield _sac(rng, 5, _temperature(rng))
    yield _sac(rng, 4, 1 + _temperature(rng))


def critics_with_endings(rng: RandomState) -> Drawn:
    yield _sac(rng, 6, 0.0, endings=(0, 2))
    # In the one row that goes on, log π is 0: only a terminal state's entropy can show.
    case = _sac(rng, 5, _temperature(rng), endings=(0, 1, 2, 4))
    make_zero_at(case["policy"], case["batch"]["next_states"][3])
    yield case


def large_rewards(rng: RandomState) -> Drawn:
    case = _sac(rng, 4, 0.0)
    case["batch"]["rewards"] *= 3 * LARGE
    yield case


def cold_actors(rng: RandomState) -> Drawn:
    for size in (4, 7):
        yield _sac(rng, size, 0.0, endings=(0, 2), for_actor=True)


def warm_actors(rng: RandomState) -> Drawn:
    yield _sac(rng, 5, _temperature(rng), for_actor=True)
    yield _sac(rng, 4, 1 + _temperature(rng), for_actor=True)


def temperatures(rng: RandomState) -> Drawn:
    """The entropy is too low, then too high; α is below 1, then above."""
    settings = [(3, -1.5, -3, -1), (rng.randint(5, 9), 0.7, 2, 0.6), (4, -0.6, 1.5, -2)]
    for size, log_alpha, entropy, target in settings:
        yield {
            "log_alpha": tensor(round(log_alpha * rng.uniform(0.7, 1.3), 2), grad=True),
            "log_probs": tensor(signed(rng, size, 0.1, 0.6) - entropy, grad=True),
            "target_entropy": round(target * rng.uniform(0.7, 1.3), 2),
        }
