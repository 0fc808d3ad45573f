"""Write the script of a recording environment from patterns such as "aba." or "ab|".

A letter is a state, and each pattern has states of its own. After a letter, `.` terminates the
episode, `!` terminates and truncates it, `|` truncates it on arriving at that letter, and `^` makes
the next step a fall from a cliff. A pattern may hold several episodes.
"""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import RandomState

from autograder.cases.numbers import discount, reward, step_size, tied_row, two_tables

CLIFF_REWARD = -100.0


def chain(length: int) -> str:
    """Return the pattern of an episode that never meets a state twice."""
    return "".join(chr(0x100 + i) for i in range(length)) + "."


def loop_case(
    rng: RandomState,
    patterns: Iterable[str],
    n_actions: int,
    epsilon: float,
    rewards: Callable[[RandomState], float] = reward,
    tied: bool = False,
    terminal_row: float = 0.0,
) -> dict[str, Any]:
    """Return a tabular loop's arguments: env, Q, Q1, Q2, n_episodes, alpha, gamma and epsilon.

    `epsilon` serves as `epsilon0` too. With `tied`, each row has equal maxima. The terminal
    state's values are zero, or a little above `terminal_row`.
    """
    states: dict[Any, int] = {}
    steps: list[tuple[Any, ...]] = []
    for number, pattern in enumerate(patterns):
        for letters, ending in re.findall(r"([^.!|]+)([.!|])", pattern):
            marked = re.findall(r"(.)(\^?)", letters)
            visits: list[tuple[Any, str]] = [((number, x), fall) for x, fall in marked]
            visits += [("terminal", "")] * (ending != "|")
            for t, ((s, fall), (s_next, _)) in enumerate(pairwise(visits)):
                last = t == len(visits) - 2
                r = CLIFF_REWARD if fall else rewards(rng)
                steps.append((s, r, s_next, last and ending != "|", last and ending != "."))
                states |= dict.fromkeys((s, s_next), 0)
    states = dict(zip(states, rng.permutation(len(states)).tolist(), strict=True))

    Q1, Q2 = two_tables(rng, len(states), n_actions)
    Q = Q1
    if tied:
        Q = np.array([tied_row(rng, n_actions, 2 + (s % 4 == 3)) for s in range(len(states))])
        Q1 = np.array([rng.permutation(n_actions) * 0.75 + 0.25 for _ in states])
        Q2 = Q - Q1
    if (end := states.get("terminal")) is not None:
        for values in (Q, Q1, Q2):
            values[end] = terminal_row + rng.rand(n_actions).round(2) if terminal_row else 0.0
    return {
        "env": {
            "n_states": len(states),
            "n_actions": n_actions,
            "steps": [(states[s], r, states[s_next], *flags) for s, r, s_next, *flags in steps],
        },
        **{"Q": Q, "Q1": Q1, "Q2": Q2},
        "n_episodes": sum(terminated or truncated for *_, terminated, truncated in steps),
        **{"alpha": step_size(rng), "gamma": discount(rng)},
        **{"epsilon": epsilon, "epsilon0": epsilon},
    }
