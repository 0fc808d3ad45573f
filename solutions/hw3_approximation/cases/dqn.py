"""Cases for DQN's acting, targets, loss and target network."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import RandomState

from autograder.authoring import Cases, discount
from bellmark import Array
from bellmark.deep import Batch
from bellmark.harnesses.live import Live
from bellmark.harnesses.specs import Spec, batch, network, network_from, tensor
from bellmark.judging.probe import Arguments
from solutions.hw3_approximation.cases.draws import LARGE, MARGIN, features, numbers

LONG_BATCH = 130


def _acting(rng: RandomState, greedy: int, n_actions: int, epsilon: float) -> Arguments:
    """All of the values are negative."""
    while True:
        W, state = numbers(rng, n_actions, 3), features(rng, 3)
        second, best = np.sort(W @ state)[-2:]
        if (W @ state).argmax() == greedy and best - second > 0.1:
            q_net = network_from([W], [np.full(n_actions, -np.ceil(best) - 1)])
            return {"q_net": q_net, "state": state.astype(np.float32), "epsilon": epsilon}


def greedy_choices(rng: RandomState) -> Cases:
    yield _acting(rng, 0, 2, 0.0)
    yield _acting(rng, rng.randint(2, 6), 6, 0.0)


def exploring_choices(rng: RandomState) -> Cases:
    """One case, as it takes hundreds of passes. No task in the notebook has five actions."""
    yield _acting(rng, rng.randint(1, 4), 5, 0.65)


def _values(net: Spec, states: Array) -> Array:
    return Live({"net": net}).args["net"](torch.from_numpy(states)).detach().numpy()


def _experience(rng: RandomState, size: int, n_actions: int, ends: bool = False) -> Spec:
    return batch(
        states=numbers(rng, size, 3) / 3,
        actions=rng.permutation(size * n_actions)[:size] % n_actions,
        rewards=numbers(rng, size) / 2,
        next_states=numbers(rng, size, 3) / 3,
        terminated=ends & (np.arange(size) % 3 == min(1, size - 1)),
    )


def _bootstrapping(rng: RandomState, size: int, n_actions: int, ends: bool = False) -> Arguments:
    """In the first row, every wrong way to choose the next action chooses wrongly."""
    while True:
        q_net, target_net = (network(rng, [3, 4, n_actions]) for _ in range(2))
        steps = _experience(rng, size, n_actions, ends)
        online, frozen = (_values(net, steps["next_states"]) for net in (q_net, target_net))
        rivals = (frozen[0].argmax(), _values(q_net, steps["states"])[0].argmax())
        best, clear = online[0].argmax(), np.diff(np.sort([online, frozen])).min() > MARGIN
        if clear and best not in rivals and frozen[0, best] > online[0, best] + MARGIN:
            steps["actions"][0] = rng.choice(np.setdiff1d(range(n_actions), [best, rivals[0]]))
            return {
                "q_net": q_net,
                "target_net": target_net,
                "batch": steps,
                "gamma": discount(rng),
            }


def double_batches(rng: RandomState) -> Cases:
    """Where the batch is as long as a row, a wrong axis raises no error."""
    yield _bootstrapping(rng, 3, 3)
    yield _bootstrapping(rng, 4, 4)
    case = _bootstrapping(rng, rng.randint(5, 9), 4)
    for net in case["q_net"], case["target_net"]:
        net["biases"][-1] -= 4
    yield case | {"gamma": 1.0}


def terminal_double_batches(rng: RandomState) -> Cases:
    yield _bootstrapping(rng, 3, 3, ends=True)
    yield _bootstrapping(rng, rng.randint(6, 9), 5, ends=True)


def extreme_double_batches(rng: RandomState) -> Cases:
    """Two batches of one, a batch of large values of both signs, and a long batch."""
    yield _bootstrapping(rng, 1, 3)
    yield _bootstrapping(rng, 1, 3) | {"gamma": 0.0}
    case = _bootstrapping(rng, 4, 3)
    case["batch"]["rewards"] = (
        LARGE * np.abs(case["batch"]["rewards"]) * np.array([1, -1] * 2, "f4")
    )
    for numbers_of_layers in case["target_net"]["weights"], case["target_net"]["biases"]:
        numbers_of_layers[-1] *= LARGE
    yield case
    case = _bootstrapping(rng, 5, 3)  # its rows are repeated, so that none has a near tie
    rows = np.arange(LONG_BATCH) % 5
    yield case | {"batch": batch(**{name: case["batch"][name][rows] for name in Batch._fields})}


def _without_q_net(cases: Cases) -> Cases:
    return ({name: value for name, value in case.items() if name != "q_net"} for case in cases)


def batches(rng: RandomState) -> Cases:
    return _without_q_net(double_batches(rng))


def terminal_batches(rng: RandomState) -> Cases:
    return _without_q_net(terminal_double_batches(rng))


def extreme_batches(rng: RandomState) -> Cases:
    return _without_q_net(extreme_double_batches(rng))


def _fitting(rng: RandomState, size: int, n_actions: int, scale: float = 1.0) -> Arguments:
    """The first action is neither greedy nor 0. The errors lie on both sides of 0 and of ±1."""
    while True:
        q_net, steps = network(rng, [3, 4, n_actions]), _experience(rng, size, n_actions, ends=True)
        Q = _values(q_net, steps["states"])
        if Q[0].argmin() != 0:
            break
    steps["actions"][0] = Q[0].argmin()
    errors = np.resize([2.5, -0.6, 0.7, -3.0], size) * rng.uniform(0.8, 1.2, size)
    targets = Q[range(size), steps["actions"]] + scale * errors
    return {"q_net": q_net, "batch": steps, "targets": tensor(targets)}


def fits(rng: RandomState) -> Cases:
    yield _fitting(rng, 3, 3)
    yield _fitting(rng, rng.randint(5, 9), 2)
    yield _fitting(rng, 4, 3, scale=8)


def extreme_fits(rng: RandomState) -> Cases:
    yield _fitting(rng, 1, 3)
    yield _fitting(rng, 4, 3, scale=LARGE / 8)
    yield _fitting(rng, LONG_BATCH, 3)


def _pair(rng: RandomState, sizes: Sequence[int], step: int, period: int, tau: float) -> Arguments:
    nets = {"q_net": network(rng, sizes), "target_net": network(rng, sizes)}
    return {**nets, "step": step, "period": period, "tau": tau}


def due_updates(rng: RandomState) -> Cases:
    """The step and the period are both 1, so that most faults in the timing do not show here."""
    yield _pair(rng, [2, 1], 1, 1, discount(rng))
    yield _pair(rng, [2, 3, 2, 2], 1, 1, 0.005)
    yield _pair(rng, [2, 3, 2], 1, 1, 1.0)


def periodic_updates(rng: RandomState) -> Cases:
    period = rng.randint(4, 300)
    yield _pair(rng, [2, 1], period, period, 1.0)
    for multiple in 2, rng.randint(3, 9):
        yield _pair(rng, [2, 1], multiple * period, period, discount(rng))
    yield _pair(rng, [2, 1], rng.randint(10**6, 10**7), 1, discount(rng))


def idle_steps(rng: RandomState) -> Cases:
    period = 2 * rng.randint(3, 150)
    for step in period - 1, period + 1, 1, period // 2, 3 * period - 1:
        yield _pair(rng, [2, 1], step, period, discount(rng))
    for step in period + 2, period - 2:
        yield _pair(rng, [2, 1], step, period, 1.0)
