"""Cases for the learning loops. See `autograder.cases.scripts` for the patterns.

With ε = 0 a single wrong action settles the matter, so only exploration needs a long run. A
generator that takes `scale` is asked for a longer case when a run looks suspicious.
"""

from collections.abc import Callable

from numpy.random import RandomState

from autograder.cases.numbers import Cases, between, nearly_tied_row, tied_row
from autograder.cases.scripts import chain, loop_case
from bellmark import Array
from bellmark.judging.probe import Arguments


def _sinking(rng: RandomState) -> float:
    """Sends the updated entry far below the rest of its row, so that the greedy action changes."""
    return -between(rng, 60, 90)


def _rising(rng: RandomState) -> float:
    """Keeps the updated entry the best of its row, so that the same action is taken again."""
    return between(rng, 5, 9)


def _whole(rng: RandomState) -> int:
    return rng.randint(1, 9)


def _chains(rng: RandomState, n_steps: int) -> list[str]:
    lengths: list[int] = []
    while sum(lengths) < n_steps:
        lengths.append(rng.randint(1, 6))
    return [chain(length) for length in lengths]


def _agreeing(rng: RandomState, case: Arguments) -> Arguments:
    """Make one action best in all tables, so that greed on the wrong one does not look random."""
    for s, *_ in case["env"]["steps"]:
        a = rng.randint(case["env"]["n_actions"])
        case["Q1"][s, a], case["Q2"][s, a] = between(rng, 3, 4), between(rng, 3, 4)
    return case


def short_episodes(rng: RandomState) -> Cases:
    yield loop_case(rng, ["ab.", "a."], 4, 0.0, _whole)
    yield loop_case(rng, ["aba.", "a.a.", "aa.", "ab^a."], 3, 0.0, _sinking)
    yield loop_case(rng, ["ab.", "a."] * 6, rng.randint(3, 7), 0.0) | {"gamma": 1.0}
    yield _agreeing(rng, loop_case(rng, [chain(12)], 6, 0.0)) | {"gamma": 0.0}


def exploring_episodes(rng: RandomState, scale: int = 1) -> Cases:
    patterns = [*_chains(rng, 90 * scale), *[chain(15)] * 14 * scale]
    yield loop_case(rng, patterns, 5, between(rng, 0.66, 0.74))


def many_episodes(rng: RandomState, scale: int = 1) -> Cases:
    """Among many actions the greedy one is rare while ε is near 1, so even a slow decay shows."""
    case = loop_case(rng, ["a."] * 240 * scale, 2, 0.999)
    case["env"]["n_actions"] = 40
    Q = rng.rand(case["env"]["n_states"], 40).argsort(axis=1) / 16 - 1.1
    Q[case["env"]["steps"][0][2]] = 0.0
    yield case | {"Q": Q, "Q1": Q.copy(), "Q2": Q / 2}


def varied_episodes(rng: RandomState) -> Cases:
    """It explores, breaks ties and begins episodes, to reach every seeding in the code."""
    yield loop_case(rng, ["a."] * 17, 3, 0.5, tied=True) | {"epsilon0": 2.0}


def large_rewards(rng: RandomState) -> Cases:
    yield loop_case(rng, ["a."], 2, 0.0, lambda rng: between(rng, 1e4, 2e4))
    yield loop_case(rng, ["a."], 2, 0.0, lambda rng: -between(rng, 1e4, 2e4))


def terminal_rows(rng: RandomState) -> Cases:
    yield loop_case(rng, ["ab.", "a!", "a."], 3, 0.0, terminal_row=between(rng, 3, 9))


def truncated_episodes(rng: RandomState, scale: int = 1) -> Cases:
    yield loop_case(rng, ["ab|", "ab.", "aa|"], 3, 0.0, _sinking)
    yield loop_case(rng, ["ab|"] * 28 * scale, 2, between(rng, 0.88, 0.96))


def _with_rows(case: Arguments, row: Callable[[], Array]) -> Arguments:
    """Give each state that is left this row of Q, and of Q1 + Q2."""
    for s, *_ in case["env"]["steps"]:
        case["Q"][s] = row()
        case["Q2"][s] = case["Q"][s] - case["Q1"][s]
    return case


def tied_episodes(rng: RandomState, scale: int = 1) -> Cases:
    """The more actions are tied, the more a coin for each pair of them favours the last."""
    yield loop_case(rng, _chains(rng, 48 * scale), 4, 0.0, tied=True)
    many = loop_case(rng, [chain(32 * scale)], 10, 0.0, tied=True)
    yield _with_rows(many, lambda: tied_row(rng, 10, 10))
    nearly = loop_case(rng, [chain(20)], 3, 0.0, tied=True)
    yield _with_rows(nearly, lambda: nearly_tied_row(rng, 3))


def repeated_episodes(rng: RandomState) -> Cases:
    """No state comes twice in an episode, but some pair must come in three of them."""
    yield loop_case(rng, ["abc.ab.cb.bac.ab."], 2, between(rng, 3, 4), _whole, terminal_row=4)
    yield loop_case(rng, ["abcd.dcba." * 4, "a."], 3, between(rng, 3, 4), terminal_row=-4)


def greedy_episodes(rng: RandomState) -> Cases:
    yield loop_case(rng, ["ab.ab.", "a.a."], 3, 0.0, lambda rng: _sinking(rng) / 2)


def revisiting_episodes(rng: RandomState, scale: int = 1) -> Cases:
    yield loop_case(rng, ["aabababbaabb.bbaaababab."] * 2 * scale, 2, 9.0)
    yield loop_case(rng, ["a" * 16 + "."] * scale, 6, 9.0)


def extreme_discounts(rng: RandomState) -> Cases:
    for gamma in (0.0, 1.0):
        yield loop_case(rng, ["abc."], 2, 0.0) | {"gamma": gamma}


def long_episodes(rng: RandomState) -> Cases:
    """γ^t underflows."""
    yield loop_case(rng, [chain(205)], 2, 0.0) | {"gamma": 0.01}


def unfinished_episodes(rng: RandomState) -> Cases:
    yield loop_case(rng, ["abc|ab.", "ab!"], 2, 0.0)


def scheduled_episodes(rng: RandomState, scale: int = 1) -> Cases:
    """A larger scale lengthens the episodes, so that each keeps its place in the schedule."""
    yield loop_case(rng, [chain(60 * scale)], 4, between(rng, 0.15, 0.25))
    yield loop_case(rng, [*["ab|"] * 15, chain(25 * scale)], 6, between(rng, 0.9, 1))
    yield loop_case(rng, [chain(6 * scale)] * 50, 5, between(rng, 3.2, 3.6))


# Every outcome of a public case is written out, so these are tiny. Each condition has two cases,
# since one match is too little to name a mistake in an answer that has others.


def public_steps(rng: RandomState) -> Cases:
    yield loop_case(rng, ["ab."], 3, 0.0)
    yield loop_case(rng, ["ab."], 2, 0.7)
    yield loop_case(rng, ["a.a."], 2, 0.0, _sinking)
    yield loop_case(rng, ["ab^a."], 2, 0.0, _sinking)
    yield loop_case(rng, ["ab.", "a."], 2, 0.0)


def public_exploration(rng: RandomState) -> Cases:
    yield loop_case(rng, ["a."], 3, 0.75)
    yield loop_case(rng, ["a."], 4, 0.5)
    yield loop_case(rng, ["a."], 3, 1.0)


def public_terminal_rows(rng: RandomState) -> Cases:
    yield loop_case(rng, ["a.", "a!"], 2, 0.0, terminal_row=5)
    yield loop_case(rng, ["ab."], 2, 0.0, terminal_row=-5)


def public_truncation(rng: RandomState) -> Cases:
    yield loop_case(rng, ["ab|", "a."], 2, 0.0)
    yield loop_case(rng, ["abc|"], 2, 0.0)


def public_ties(rng: RandomState) -> Cases:
    yield loop_case(rng, ["a."], 4, 0.0, tied=True)
    yield loop_case(rng, ["a."], 3, 0.0, tied=True)
    yield loop_case(rng, ["a.", "a."], 3, 0.0, tied=True)


def public_returns(rng: RandomState) -> Cases:
    yield loop_case(rng, ["abc."], 2, 0.0, _whole)
    yield loop_case(rng, ["a.", "a."], 2, 0.0)
    yield loop_case(rng, ["a.a.a."], 2, 0.0, _rising)
    yield loop_case(rng, ["ab.ab."], 2, 0.0, _rising)


def public_revisits(rng: RandomState) -> Cases:
    yield loop_case(rng, ["abb."], 2, 0.0)
    yield loop_case(rng, ["aa."], 2, 1.0)
    yield loop_case(rng, ["aba.a."], 2, 0.0, _rising)
    yield loop_case(rng, ["a.aa."], 2, 0.0, _rising)


def public_unfinished(rng: RandomState) -> Cases:
    yield from unfinished_episodes(rng)
    yield loop_case(rng, ["ab|", "a!"], 2, 0.0)


def public_schedule(rng: RandomState) -> Cases:
    yield loop_case(rng, ["a."], 3, 0.3)
    yield loop_case(rng, ["a.", "a."], 2, 1.4)
    yield loop_case(rng, ["ab|", "a."], 2, 0.9)
