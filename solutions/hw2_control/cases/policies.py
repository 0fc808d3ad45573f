"""Cases for greedy and ε-greedy policies, policy iteration and the exploration schedule."""

import numpy as np
from numpy.random import RandomState

from autograder.cases.numbers import Cases, between, nearly_tied_row, table, tied_row
from bellmark import Array, Model


def _row(rng: RandomState, n_actions: int, best: int) -> Array:
    """A row with one maximum, which is positive."""
    q = table(rng, 1, n_actions)[0]
    q[best] = round(np.abs(q).max() + between(rng, 0.1, 1), 2)
    return q


def plain_tables(rng: RandomState) -> Cases:
    """Each row has one maximum, which is positive."""
    yield {"Q": np.array([_row(rng, 3, best) for best in (1, 2)])}
    yield {"Q": np.array([_row(rng, 4, best) for best in (3, 0, 0, 2)])}
    rows = [_row(rng, 2, rng.randint(2)) for _ in range(rng.randint(6, 10))]
    yield {"Q": (np.array(rows) * 100).astype(np.float32)}


def negative_tables(rng: RandomState) -> Cases:
    for size in (1.0, 1e12):
        yield {"Q": (np.array([_row(rng, 3, best) for best in (2, 0, 1)]) - 5).round(2) * size}


def tied_tables(rng: RandomState) -> Cases:
    yield {"Q": np.array([tied_row(rng, 3, n_tied) for n_tied in (2, 1)])}
    rows = [tied_row(rng, 5, n_tied) - 4 for n_tied in rng.permutation([1, 2, 3, 4, 5])]
    yield {"Q": np.array([*rows, np.zeros(5)])}
    yield {"Q": np.array([nearly_tied_row(rng, 3) for _ in range(2)])}


def _model(rng: RandomState, n_states: int, n_actions: int, n_terminal: int) -> Model:
    """A corridor whose prize lies at the far end, so that one improvement is never enough."""
    P = np.zeros((n_states, n_actions, n_states))
    R = rng.uniform(0.1, 0.2, (n_states, n_actions)).round(2)
    terminal = np.arange(n_states) >= n_states - n_terminal
    far_end = n_states - n_terminal - 1
    for s in range(n_states):
        P[s, :, 0] = 1.0
        # The prize is never action 0's, which is left to `one_way_models`.
        onward, sure = rng.randint(int(s == far_end), n_actions), between(rng, 0.85, 0.95)
        P[s, onward, 0] = round(1 - sure, 2)
        P[s, onward, min(s + 1, n_states - 1)] += sure
        R[s, onward] = between(rng, 15, 20) if s == far_end else -between(rng, 0.1, 0.3)
    R[terminal] = rng.uniform(1, 3, (n_terminal, n_actions)).round(2)
    return Model(P, R, terminal)


def endless_models(rng: RandomState) -> Cases:
    """Values are under 100 and settle quickly, so a loose threshold costs only its own point."""
    for n_states, n_actions in ((2, 2), (5, 3), (rng.randint(6, 9), 4)):
        yield {"model": _model(rng, n_states, n_actions, 0), "gamma": between(rng, 0.7, 0.74)}


def slow_models(rng: RandomState) -> Cases:
    """The values fall for hundreds of sweeps. Then there is nothing to wait for."""
    model = _model(rng, 2, 2, 0)
    yield {"model": model._replace(R=(model.R - 21) / 500), "gamma": 0.95}
    yield {"model": _model(rng, 3, 2, 0), "gamma": 0.0}


def small_models(rng: RandomState) -> Cases:
    model = _model(rng, 8, 4, 0)
    yield {"model": model._replace(R=model.R / 50), "gamma": between(rng, 0.8, 0.88)}


def extreme_models(rng: RandomState) -> Cases:
    """The first takes thousands of sweeps, and the others have values in the thousands."""
    model = _model(rng, 2, 2, 0)
    costs = np.tile([-between(rng, 0.04, 0.06), -3], (2, 1))
    yield {"model": model._replace(R=costs), "gamma": 0.996}
    for R in (100 * model.R, 100 * (model.R - 30)):
        yield {"model": model._replace(R=R), "gamma": between(rng, 0.5, 0.6)}


def one_way_models(rng: RandomState) -> Cases:
    """One action is greedy everywhere at once, which can look as if nothing had changed."""
    model = _model(rng, 2, 2, 0)
    for best in (0, 0, 1):
        R = rng.uniform(0.1, 0.2, (2, 2)).round(2)
        R[:, best] += 2
        yield {"model": model._replace(R=R), "gamma": between(rng, 0.5, 0.6)}


def ending_models(rng: RandomState) -> Cases:
    for n_states, n_actions, n_terminal in ((3, 2, 1), (rng.randint(6, 9), 3, 2)):
        model = _model(rng, n_states, n_actions, n_terminal)
        yield {"model": model._replace(R=3 * model.R), "gamma": between(rng, 0.62, 0.68)}


def one_maximum(rng: RandomState) -> Cases:
    for n_actions, best in ((3, 1), (2, 0), (4, 3), (rng.randint(5, 9), 2)):
        yield {"q": _row(rng, n_actions, best), "epsilon": between(rng, 0.1, 0.4)}
    yield {"q": (_row(rng, 4, 0) * 100).astype(np.float32), "epsilon": between(rng, 0.6, 0.9)}
    yield {"q": _row(rng, 3, 2) / 100, "epsilon": 0.0}
    yield {"q": _row(rng, 5, 1), "epsilon": 1.0}


def tied_maxima(rng: RandomState) -> Cases:
    for n_actions, n_tied in ((3, 2), (4, 3), (rng.randint(5, 8), 2), (2, 2)):
        yield {"q": tied_row(rng, n_actions, n_tied), "epsilon": between(rng, 0.1, 0.4)}
    yield {"q": np.zeros(4), "epsilon": between(rng, 0.6, 0.9)}
    yield {"q": nearly_tied_row(rng, 4), "epsilon": between(rng, 0.1, 0.4)}


def negative_rows(rng: RandomState) -> Cases:
    for size in (1.0, 1e12):
        yield {"q": (_row(rng, 4, 2) - 5).round(2) * size, "epsilon": between(rng, 0.1, 0.4)}


# A draw that has one possible outcome is settled in 80 calls, and any other takes about 500.
# So ε is 0 wherever exploration is not the point.


def draws_with_one_maximum(rng: RandomState) -> Cases:
    yield {"q": _row(rng, 4, 0), "epsilon": 0.0}
    yield {"q": _row(rng, 3, 1), "epsilon": between(rng, 0.69, 0.76)}
    yield {"q": _row(rng, 6, 5) / 10, "epsilon": between(rng, 0.2, 0.3)}


def draws_with_ties(rng: RandomState) -> Cases:
    yield {"q": tied_row(rng, 5, 2), "epsilon": 0.0}
    yield {"q": tied_row(rng, 4, 3), "epsilon": between(rng, 0.6, 0.7)}
    yield {"q": np.zeros(rng.randint(8, 11)), "epsilon": 0.0}
    yield {"q": nearly_tied_row(rng, 3), "epsilon": 0.0}


def draws_with_negative_rows(rng: RandomState) -> Cases:
    for case in negative_rows(rng):
        yield case | {"epsilon": 0.0}


def decayed_episodes(rng: RandomState) -> Cases:
    for k in (rng.randint(2, 10), 1, rng.randint(10, 100), rng.randint(1000, 100_000)):
        yield {"k": k, "epsilon0": between(rng, 0.3, 0.9)}
    yield {"k": rng.randint(30, 100), "epsilon0": between(rng, 2, 5)}
    yield {"k": rng.randint(2, 100_000), "epsilon0": 0.0}


def capped_episodes(rng: RandomState) -> Cases:
    yield {"k": 1, "epsilon0": between(rng, 1.2, 1.4)}
    yield {"k": rng.randint(2, 9), "epsilon0": between(rng, 4, 9)}
