"""Cases for the surrogate losses, the KL penalty, λ-returns and PPO's update."""

from typing import Any

import numpy as np
import torch
from numpy.random import RandomState

from bellmark import Array
from bellmark.harnesses.live import Live
from bellmark.harnesses.specs import network, rollout, sgd, tensor
from reference_impl.ppo import lambda_returns, ppo_update
from solutions.hw5_off_policy.cases.numbers import LARGE, Drawn, flags, make_zero_at, rate, signed

BELOW, INSIDE, ABOVE = range(3)
"""Where a ratio lies, in relation to the band."""


def _weighted(rng: RandomState, ratios: Array, advantages: Array) -> dict[str, Any]:
    old = -np.maximum(rng.uniform(3.5, 6, len(ratios)), np.log(ratios) + 0.5)
    return {
        "log_probs": tensor((old + np.log(ratios)).round(4), grad=True),
        "old_log_probs": tensor(old.round(4)),
        "advantages": tensor(advantages),
    }


def old_actions(rng: RandomState) -> Drawn:
    for size, scale in ((3, 1), (rng.randint(5, 12), 20), (1, 1)):
        ratios = np.exp(signed(rng, size, 0.4, 1.4))
        yield _weighted(rng, ratios, scale * np.resize([1, -1, 1], size) * rng.uniform(1, 2, size))


def large_weights(rng: RandomState) -> Drawn:
    for ratio in (rng.uniform(12, 30), rng.uniform(110, 140)):
        yield _weighted(rng, np.array([ratio, 1.3, 0.9 * ratio]), signed(rng, 3, 1, 2))
    yield _weighted(rng, np.array([0.7, 1.3, 1.1]), LARGE * signed(rng, 3, 1.1, 2))


def _clipped(rng: RandomState, rows: list[tuple[int, int]]) -> Drawn:
    """Each row is a ratio's place and its advantage's sign. No ratio is on an edge."""
    places, signs = np.array(rows).T
    for clip, copies in ((rng.uniform(0.08, 0.14), 1), (rng.uniform(0.28, 0.4), 2)):
        clip, size = round(clip, 2), copies * len(rows)
        # The first copy is just outside or inside an edge, to show a band that is slightly off.
        gaps = np.where(np.arange(size) < len(rows), 0.02, rng.uniform(0.3, 0.8, size)) * clip
        sides = np.resize([1, 1, -1, -1], size)
        choices = [1 - clip - gaps, 1 + sides * (clip - gaps), 1 + clip + gaps]
        ratios = np.choose(np.tile(places, copies), choices)
        advantages = (np.tile(signs, copies) * rng.uniform(0.5, 3, size)).round(3)
        yield _weighted(rng, ratios, advantages) | {"clip": clip}


def good_actions_pushed_far(rng: RandomState) -> Drawn:
    return _clipped(rng, [(INSIDE, 1), (INSIDE, -1), (INSIDE, 1), (ABOVE, 1)])


def bad_actions_pushed_far(rng: RandomState) -> Drawn:
    yield from _clipped(rng, [(BELOW, -1), (INSIDE, 1), (INSIDE, -1)])
    yield _weighted(rng, np.array([0.05, 1.0]), np.array([-1.5, 0.5])) | {"clip": 0.2}


def actions_pushed_the_wrong_way(rng: RandomState) -> Drawn:
    yield from _clipped(rng, [(BELOW, 1), (ABOVE, -1), (INSIDE, -1), (ABOVE, 1)])
    yield _weighted(rng, np.array([0.05, 24.0]), np.array([1.5, -0.5])) | {"clip": 0.2}


def _policies(rng: RandomState, shape: tuple[int, int], offset: float) -> dict[str, Any]:
    # Eighths stay exact in single precision when 1000 is added to them.
    old, change = rng.randint(-10, 11, shape) / 8, rng.randint(-3, 4, shape) / 8
    old[:, 0] += 2.5
    change[:, 0] -= 3
    shifts = offset * np.resize([1, -1], (shape[0], 1))
    return {"logits": tensor(old + change + shifts, True), "old_logits": tensor(old - shifts)}


def moved_policies(rng: RandomState) -> Drawn:
    for shape in ((2, 3), (rng.randint(6, 10), rng.randint(4, 6)), (1, 2)):
        yield _policies(rng, shape, 0)


def large_logits(rng: RandomState) -> Drawn:
    yield _policies(rng, (2, 3), 1000)


def _steps(rng: RandomState, terminated: Array, truncated: Array) -> dict[str, Any]:
    size = len(terminated)
    return {
        "rewards": tensor(signed(rng, size, 0.5, 2)),
        "next_values": tensor(signed(rng, size, 3, 6)),
        "terminated": tensor(terminated),
        "truncated": tensor(truncated),
        "gamma": rate(rng),
        "lam": rate(rng),
    }


def _episode(rng: RandomState, size: int, scale: float = 1) -> dict[str, Any]:
    """Its last state is worth 0, so it does not matter how an answer treats an ending."""
    case = _steps(rng, flags(size), flags(size, size - 1))
    case["next_values"]["values"][-1] = 0
    return case | {
        name: tensor(scale * case[name]["values"]) for name in ("rewards", "next_values")
    }


def one_episode(rng: RandomState) -> Drawn:
    for size in (3, rng.randint(6, 12), 1):
        yield _episode(rng, size)
    for extreme in ({"lam": 0.0}, {"lam": 1.0, "gamma": 1.0}, {"gamma": 0.0}):
        yield _episode(rng, 3) | extreme


def large_returns(rng: RandomState) -> Drawn:
    yield _episode(rng, 5, 3 * LARGE)


def terminations(rng: RandomState) -> Drawn:
    yield _steps(rng, flags(4, 1, 3), flags(4))
    yield _steps(rng, flags(5, 2, 4), flags(5))
    yield _steps(rng, flags(8, 0, 3, 4, 7), flags(8, 3, 7))


def truncations(rng: RandomState) -> Drawn:
    yield _steps(rng, flags(4), flags(4, 1, 3))
    yield _steps(rng, flags(7), flags(7, 0, 3, 4, 6))


def unfinished(rng: RandomState) -> Drawn:
    for size in (3, 1):
        yield _steps(rng, flags(size), flags(size))
    yield _steps(rng, flags(3), flags(3)) | {"lam": 1.0}


def _update(
    rng: RandomState,
    n_epochs: int,
    scale: float = 1.0,
    terminate: tuple[int, ...] = (),
    truncate: tuple[int, ...] = (),
    last_has_value: bool = False,
) -> dict[str, Any]:
    """By default the last state is worth 0, so it does not matter how an answer treats endings."""
    size, n_features, n_actions = rng.randint(7, 10), rng.randint(2, 5), rng.randint(3, 5)
    terminated, truncated = flags(size, *terminate), flags(size, *truncate)
    path = rng.normal(size=(size + 1, n_features)).round(2)
    elsewhere = rng.normal(size=(size, n_features)).round(2)
    critic = network(rng, [n_features], scalar=True)
    make_zero_at(critic, path[-1])
    critic["biases"][0] += last_has_value * rng.uniform(1, 2)
    return {
        "actor": network(rng, [n_features, n_actions]),
        "critic": critic,
        "actor_optimizer": sgd("actor", round(rng.uniform(0.08, 0.12), 3)),
        "critic_optimizer": sgd("critic", round(rng.uniform(0.15, 0.2), 3)),
        "rollout": rollout(
            states=path[:-1],
            actions=rng.permutation(np.arange(size) % n_actions),
            rewards=scale * signed(rng, size, 1, 3),
            next_states=np.where((terminated | truncated)[:, None], elsewhere, path[1:]),
            terminated=terminated,
            truncated=truncated,
        ),
        "gamma": rate(rng),
        "lam": rate(rng),
        "clip": round(rng.uniform(0.08, 0.15), 2),
        "n_epochs": n_epochs,
    }


def _ratios_and_advantages(case: dict[str, Any]) -> tuple[Array, Array]:
    """Return each step's ratio in each epoch of the reference, and each step's advantage."""
    live = Live(case)
    critic, steps = live.args["critic"], live.args["rollout"]
    with torch.no_grad():
        ends, rates = (steps.terminated, steps.truncated), (case["gamma"], case["lam"])
        returns = lambda_returns(steps.rewards, critic(steps.next_states), *ends, *rates)
        advantages = (returns - critic(steps.states)).numpy()
    outputs = []
    live.args["actor"].register_forward_hook(lambda _net, _states, logits: outputs.append(logits))
    live.call(ppo_update)
    actions = case["rollout"]["actions"]
    taken = torch.stack(outputs).softmax(-1).numpy(force=True)[:, range(len(actions)), actions]
    return taken[1:] / taken[0], advantages


def _clipping_matters(case: dict[str, Any], far: bool) -> bool:
    """Say whether some ratios leave the band, either way, and some stay. None is near an edge.

    With `far`, the policy soon moves further than an early stop on the KL would allow.
    """
    ratios, advantages = _ratios_and_advantages(case)
    beyond = np.abs(ratios - 1) - case["clip"]
    wrong_way = (beyond > 0) & ((ratios - 1) * advantages < -0.05)
    return bool(
        np.abs(beyond).min() > 1e-3
        and 0.4 < (beyond[-1] > 0).mean() < 0.9
        and wrong_way.any()
        and (not far or -np.log(ratios[1]).mean() > 0.05)
    )


def one_epoch(rng: RandomState) -> Drawn:
    for _ in range(2):
        yield _update(rng, 1)


def large_rewards(rng: RandomState) -> Drawn:
    yield _update(rng, 1, scale=LARGE)


def long_rollout(rng: RandomState) -> Drawn:
    """One step, 260 times over: minibatches then give one result, however they are shuffled."""
    case, size = _update(rng, 1), 260
    # With V and the reward in quarters, the returns' spread is exactly 0, not rounding error.
    case["critic"]["weights"][0][:], case["critic"]["biases"][0][:] = 0, -0.75
    states = np.tile(rng.choice([-1, -0.5, 0.5, 1], case["rollout"]["states"].shape[1]), (size, 1))
    steps = rollout(
        states=states,
        actions=np.zeros(size, int),
        rewards=np.full(size, rng.randint(5, 10) / 4),
        next_states=states,
        terminated=flags(size),
        truncated=~flags(size),
    )
    yield case | {"rollout": steps, "gamma": 0.0}


def one_epoch_with_endings(rng: RandomState) -> Drawn:
    yield _update(rng, 1, terminate=(1, 4))
    yield _update(rng, 1, truncate=(2, 4))
    yield _update(rng, 1, last_has_value=True)
    yield _update(rng, 1, terminate=(1, 5), truncate=(3, 5), last_has_value=True)


def one_call_after_another(rng: RandomState) -> Drawn:
    yield _update(rng, 1) | {"_twice": True}


def several_epochs(rng: RandomState) -> Drawn:
    for n_epochs, far in ((4, False), (3, True)):
        while not _clipping_matters(case := _update(rng, n_epochs, scale=1 + 2 * far), far):
            pass
        yield case
