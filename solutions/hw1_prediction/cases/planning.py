"""Cases for relating V, Q and A, and for dynamic programming."""

import numpy as np
from numpy.random import RandomState

from autograder.authoring import Cases
from bellmark import Model
from bellmark.judging.probe import Arguments
from solutions.hw1_prediction.cases.draws import distributions, numbers, rate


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


def tables_and_policies(rng: RandomState) -> Cases:
    for shape in (2, 3), (3, 3), (rng.randint(5, 9), 4), (1, 2):
        yield {"Q": numbers(rng, *shape), "policy": distributions(rng, *shape)}
    yield {"Q": numbers(rng, 4, 3, scale=0.01), "policy": np.eye(3)[rng.randint(3, size=4)]}


def _evaluation(
    rng: RandomState, n_states: int, n_actions: int, n_terminal: int, gamma: float
) -> Arguments:
    model = _model(rng, n_states, n_actions, n_terminal)
    # With positive rewards the values rise at every sweep, whichever way a change is measured.
    model = model._replace(R=np.abs(model.R))
    return {"model": model, "policy": distributions(rng, n_states, n_actions), "gamma": gamma}


def endless_evaluations(rng: RandomState) -> Cases:
    for n_states, n_actions in (2, 3), (3, 3), (rng.randint(4, 7), 2):
        yield _evaluation(rng, n_states, n_actions, 0, rng.randint(25, 45) / 100)


def terminal_evaluations(rng: RandomState) -> Cases:
    yield _evaluation(rng, 3, 2, 1, rate(rng))
    # Undiscounted sweeps through nonsense rows would never end, and a hang explains nothing.
    case = _evaluation(rng, rng.randint(5, 7), 2, 2, 1.0)
    P, R, terminal = case["model"]
    P[terminal], R[terminal] = np.eye(len(P))[terminal, None], 0.0
    yield case


def slow_evaluations(rng: RandomState) -> Cases:
    """Each case fools another wrong measure of how much a sweep has changed."""
    case = _evaluation(rng, 2, 2, 0, 0.96)
    yield case | {"model": case["model"]._replace(R=-case["model"].R / 50)}
    for settled, sign in (2, 1), (0, 1), (1, -1):
        case = _evaluation(rng, 3, 2, 0, 0.7)
        P, R, _ = case["model"]
        P[settled], R[settled] = np.eye(3)[settled], 0.0
        R *= sign
        yield case
    # One value falls just as fast as the other rises.
    case = _evaluation(rng, 2, 1, 0, 0.7)
    P, R, _ = case["model"]
    P[:, 0], R[1] = np.eye(2), -R[0]
    yield case
