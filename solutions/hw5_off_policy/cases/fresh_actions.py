"""Cases for the two functions that draw actions. `bellmark.harnesses.fresh_actions` runs them.

Most are built so that the draw cannot matter, and are judged to rounding error. The rest repeat
one row, and are judged by its mean.
"""

from typing import Any

import numpy as np
from numpy.random import RandomState

from autograder.cases.case import Case
from autograder.cases.versions import Version
from autograder.kinds.average import LARGER, Average
from autograder.kinds.value import Value
from bellmark import Array
from bellmark.judging.compare import Tolerance
from bellmark.judging.probe import Observation
from solutions.hw5_off_policy.cases.numbers import LARGE, Drawn, flags, rate, signed

COPIES = 625
"""Enough to clear most right answers. Four times as many show a probability that is off by 0.1."""
ONE_AMONG_MANY = [0.5, *[0.05] * 10]
"""Here an argmax with the wrong noise is far from a draw."""


class FreshActions(Average):
    """On a case about the draws themselves, the reference must really draw.

    What the harness reports there is still the same for every seed.
    """

    def expected(self, case: Case, version: Version) -> Observation:
        kind = Value if "_calls" in case.arguments else Average
        return kind.expected(self, case, version)

    def tolerance(self, case: Case) -> Tolerance:
        return Tolerance(0.01, 1) if "_calls" in case.arguments else super().tolerance(case)


def _case(
    rng: RandomState, logits: Array, Q: Array, copies: list[int], terminated: Array | None = None
) -> dict[str, Any]:
    """Row i leads from state i to the next one, by the action that the policy likes least."""
    states = np.arange(len(copies))
    return {
        "actor": logits.round(3),
        "critic": Q.round(3),
        "batch": {
            "states": states,
            "actions": logits.argmin(axis=1)[states],
            "rewards": signed(rng, len(states), 0.5, 2),
            "next_states": (states + 1) % len(logits),
            "terminated": flags(len(states)) if terminated is None else terminated,
        },
        "_copies": copies,
    }


def _sure(rng: RandomState, size: int, n_actions: int, terminated: Array) -> dict[str, Any]:
    """The policy is certain, of an action that is neither the best nor the last state's."""
    n_states = size + 1
    chosen = (np.arange(n_states) + rng.randint(n_actions)) % n_actions
    logits = np.where(np.eye(n_actions, dtype=bool)[chosen], 30.0, -30.0)
    logits[range(n_states), (chosen - 1) % n_actions] -= 1
    ranks = (np.arange(n_actions) - chosen[:, None]) % n_actions
    Q = rng.uniform(2, 3, logits.shape) + 2 * ranks
    Q -= rng.choice([0, 15], (n_states, 1))
    return _case(rng, logits, Q, [1] * size, terminated) | {"gamma": rate(rng)}


def sure_policies(rng: RandomState) -> Drawn:
    for size, n_actions in ((2, 3), (rng.randint(6, 9), rng.randint(4, 6)), (1, 2)):
        yield _sure(rng, size, n_actions, flags(size))
    # With equal rows, a softmax down the batch makes every action as likely as another.
    alike = _sure(rng, 12, 4, flags(12))
    yield alike | {"actor": np.tile(alike["actor"][0], (13, 1))}


def sure_policies_with_endings(rng: RandomState) -> Drawn:
    yield _sure(rng, 4, 3, flags(4, 1, 2))
    yield _sure(rng, 2, 4, flags(2, 0, 1))


def large_values(rng: RandomState) -> Drawn:
    case = _sure(rng, 4, 3, flags(4))
    yield case | {"critic": (LARGE * case["critic"]).round()}


def rows_alike(rng: RandomState) -> Drawn:
    """Two fair calls agree on all 20 rows with probability 8⁻²⁰, or 1e-18."""
    for n_actions in (8, 9):
        Q = np.tile(rng.permutation(n_actions) + 1.0, (20, 1))
        case = _case(rng, np.ones_like(Q), Q, [1] * len(Q))
        case["batch"]["rewards"][:] = 1
        yield case | {"gamma": rate(rng), "_calls": 4}


def _unsure_logits(rng: RandomState, chances: list[float]) -> Array:
    """Positive logits, so that taking them for probabilities is wrong without being an error."""
    return np.log(chances) + rng.uniform(5, 6)


def unsure_next_actions(rng: RandomState, scale: int = 1) -> Drawn:
    """One action is worth far more, so the mean target measures the chance of that one."""
    for chances, good in ((ONE_AMONG_MANY, 0), ([0.04, 0.55, 0.04, 0.37], 3)):
        logits = _unsure_logits(rng, chances)
        Q = rng.uniform(12, 12.2, (3, len(chances))) - 8 * (np.arange(len(chances)) != good)
        # The first row leads to a state with another policy, where the draw cannot matter.
        Q[1] = Q[1, 0]
        tables = np.array([logits[::-1], 60.0 * (np.arange(len(logits)) == 0), logits]), Q
        yield _case(rng, *tables, [1, COPIES * scale]) | {"gamma": rate(rng)}


def draws_that_cannot_matter(rng: RandomState) -> Drawn:
    """Either action of a fair coin gives one gradient if Q = (c, −c); if Q = 0, any policy does."""
    for size in (3, rng.randint(20, 24)):
        logits = np.repeat(signed(rng, (size, 1), 0.5, 2), 2, axis=1)
        Q = (np.arange(size) % 7 + rng.uniform(1, 1.5, size))[:, None] * np.array([1, -1])
        Q[::2] *= -1
        logits[-1, 0], Q[-1] = logits[-1, 0] + 1.5, 0
        yield _case(rng, logits, Q, [1] * size, flags(size, 1))
    # Actions that are never drawn tell a factor of 1 / n_actions from one of π, which is ½.
    logits = np.tile([1.0, 1, -60, -60, -60], (3, 1))
    yield _case(rng, logits, signed(rng, (3, 1), 1, 3) * np.array([1, -1, 0, 0, 0]), [1] * 3)


def unsure_actions(rng: RandomState, scale: int = 1) -> Drawn:
    """V is not 0, or a score that lacks the softmax's other terms would be right on average."""
    for chances, values in (([0.2, 0.8], [3, 0.2]), (ONE_AMONG_MANY, [3, *[0.4] * 9, -1])):
        logits = _unsure_logits(rng, chances)
        Q = np.array([np.zeros(len(values)), values, values]) * rng.uniform(3, 5)
        yield _case(rng, np.array([np.roll(logits, 1), logits, logits]), Q, [1, COPIES * scale])


def public_next_actions(rng: RandomState) -> Drawn:
    """A public check has no second stage, so it is at the full size."""
    return unsure_next_actions(rng, LARGER)


def public_actions(rng: RandomState) -> Drawn:
    return unsure_actions(rng, LARGER)
