"""Cases for relating V, Q and A, and for dynamic programming."""

import numpy as np
from numpy.random import RandomState

from autograder.authoring import Cases
from bellmark import Array, Model
from bellmark.judging.probe import Arguments
from solutions.hw1_prediction.cases.draws import LARGE, distributions, numbers, rate


def _model(rng: RandomState, n_states: int, n_actions: int, n_terminal: int = 0) -> Model:
    """Terminal states' rows hold nonsense, and every action may lead to each of them."""
    # A lone terminal state comes last, and several lie anywhere.
    terminal = (
        rng.permutation(n_states) if n_terminal > 1 else np.arange(n_states)[::-1]
    ) < n_terminal
    P = distributions(rng, n_states, n_actions, n_states)
    if n_terminal:
        P = 0.7 * P + 0.3 * terminal / n_terminal
    return Model(P, numbers(rng, n_states, n_actions), terminal)


def _lookahead(rng: RandomState, n_states: int, n_actions: int, n_terminal: int) -> Arguments:
    model = _model(rng, n_states, n_actions, n_terminal)
    return {"model": model, "V": numbers(rng, n_states), "gamma": rate(rng)}


def endless_lookaheads(rng: RandomState) -> Cases:
    for n_states, n_actions in (2, 3), (3, 3), (rng.randint(5, 8), 2), (4, 1):
        yield _lookahead(rng, n_states, n_actions, 0)
    for gamma in 1.0, 0.0:
        yield _lookahead(rng, 3, 4, 0) | {"gamma": gamma}


def terminal_lookaheads(rng: RandomState) -> Cases:
    for n_states, n_actions, n_terminal in (2, 2, 1), (4, 3, 2), (rng.randint(5, 8), 2, 3):
        yield _lookahead(rng, n_states, n_actions, n_terminal)


def large_lookaheads(rng: RandomState) -> Cases:
    case = _lookahead(rng, 2, 2, 0)
    yield case | {"V": LARGE * np.abs(case["V"])}


def large_tables(rng: RandomState) -> Cases:
    Q = np.abs(numbers(rng, 2, 3)) * [[LARGE, -LARGE, 9 * LARGE], [9, -9, 9]]
    yield {"Q": Q, "policy": distributions(rng, 2, 3)}


def tables_and_policies(rng: RandomState) -> Cases:
    for shape in (2, 3), (3, 3), (rng.randint(5, 9), 4), (1, 2):
        yield {"Q": numbers(rng, *shape), "policy": distributions(rng, *shape)}
    yield {"Q": numbers(rng, 4, 3, scale=0.01), "policy": np.eye(3)[rng.randint(3, size=4)]}


def _evaluation(rng: RandomState, n_states: int, n_actions: int, gamma: float) -> Arguments:
    """Positive, sizeable rewards let even a poor test for having settled give the right values."""
    model = _model(rng, n_states, n_actions)
    model = model._replace(R=10 * np.abs(model.R))
    return {"model": model, "policy": distributions(rng, n_states, n_actions), "gamma": gamma}


def endless_evaluations(rng: RandomState) -> Cases:
    for n_states, n_actions in (2, 3), (3, 3), (rng.randint(4, 7), 2):
        yield _evaluation(rng, n_states, n_actions, rng.randint(25, 45) / 100)


def terminal_evaluations(rng: RandomState) -> Cases:
    """No terminal state is first or last, where it would also fool a poor test for stopping."""
    for n_states, ends, gamma in (3, [1], rate(rng)), (4, [2], rate(rng)), (5, [1, 3], 1.0):
        case = _evaluation(rng, n_states, 2, gamma)
        P, R, terminal = case["model"]
        terminal[ends] = True
        P[:] = 0.4 * P + 0.6 * terminal / len(ends)
        if gamma == 1:  # sweeps through nonsense rows would never end, and a hang explains nothing
            P[terminal], R[terminal] = np.eye(n_states)[terminal, None], 0.0
        yield case


def _staying(rng: RandomState, rewards: Array, gamma: float) -> Arguments:
    """Each state leads only to itself, so a sweep does the same in any order, in place or not."""
    case = _evaluation(rng, len(rewards), 2, gamma)
    P, R, _ = case["model"]
    P[:], R[:] = np.eye(len(P))[:, None], rewards[:, None]
    return case


def slow_evaluations(rng: RandomState) -> Cases:
    """Each case fools another wrong measure of how much a sweep has changed."""
    for signs in [-1, -1], [1, 1, 0], [0, 1, 1], [-1, 0, -1]:
        yield _staying(rng, np.abs(numbers(rng, len(signs))) * signs, 0.7)
    yield _staying(rng, numbers(rng, 1) * [1, -1], 0.7)
    # After 1,000 sweeps the second is still off by about 1e-3. `np.allclose` gets within 4e-4.
    for reward, gamma in (rng.randint(20, 90) / 1e3, 0.96), (rng.randint(65, 80) / 1e5, 0.995):
        case = _staying(rng, np.array([rng.randint(20, 60) / 100, reward]), gamma)
        case["model"].P[0] = 0.0, 1.0  # or stopping early would look like a wrong factor
        yield case


def large_evaluations(rng: RandomState) -> Cases:
    yield _staying(rng, np.abs(numbers(rng, 2, scale=LARGE)), 0.3)
