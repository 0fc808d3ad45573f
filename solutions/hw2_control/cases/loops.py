"""Cases for the learning loops. See `autograder.drawing.scripts` for the patterns.

With ε = 0 a single wrong action settles the matter, so only exploration needs a long run. A
generator that takes `scale` is asked for a longer case when a run looks suspicious.
"""

from numpy.random import RandomState

from autograder.drawing.numbers import Cases, between
from autograder.drawing.scripts import chain, loop_case


def _sinking(rng: RandomState) -> float:
    """Sends the updated entry far below the rest of its row, so that the greedy action changes."""
    return -between(rng, 60, 90)


def _whole(rng: RandomState) -> int:
    return rng.randint(1, 9)


def _chains(rng: RandomState, n_steps: int) -> list[str]:
    lengths: list[int] = []
    while sum(lengths) < n_steps:
        lengths.append(rng.randint(1, 6))
    return [chain(length) for length in lengths]


def short_episodes(rng: RandomState) -> Cases:
    yield loop_case(rng, ["ab.", "a."], 4, 0.0, _whole)
    yield loop_case(rng, ["aba.", "a.a.", "aa.", "ab^a."], 3, 0.0, _sinking)
    yield loop_case(rng, ["ab.", "a."] * 6, rng.randint(3, 7), 0.0) | {"gamma": 1.0}


def exploring_episodes(rng: RandomState, scale: int = 1) -> Cases:
    patterns = [*_chains(rng, 190 * scale), *[chain(110)] * scale]
    yield loop_case(rng, patterns, 5, between(rng, 0.66, 0.74))


def terminal_rows(rng: RandomState) -> Cases:
    yield loop_case(rng, ["ab.", "a!", "a."], 3, 0.0, terminal_row=between(rng, 3, 9))


def truncated_episodes(rng: RandomState, scale: int = 1) -> Cases:
    yield loop_case(rng, ["ab|", "ab.", "aa|"], 3, 0.0, _sinking)
    yield loop_case(rng, ["ab|"] * 28 * scale, 2, between(rng, 0.88, 0.96))


def tied_episodes(rng: RandomState, scale: int = 1) -> Cases:
    yield loop_case(rng, _chains(rng, 64 * scale), 4, 0.0, tied=True)


def repeated_episodes(rng: RandomState) -> Cases:
    """No state comes twice in an episode, but some pair must come in three of them."""
    yield loop_case(rng, ["abc.ab.cb.bac.ab."], 2, between(rng, 3, 4), _whole, terminal_row=4)
    yield loop_case(rng, ["abcd.dcba." * 4, "a."], 3, between(rng, 3, 4), terminal_row=-4)


def greedy_episodes(rng: RandomState) -> Cases:
    yield loop_case(rng, ["ab.ab.", "a.a."], 3, 0.0, _sinking)


def revisiting_episodes(rng: RandomState, scale: int = 1) -> Cases:
    yield loop_case(rng, ["aabababbaabb.bbaaababab."] * 2 * scale, 2, 9.0)


def extreme_discounts(rng: RandomState) -> Cases:
    for gamma in (0.0, 1.0):
        yield loop_case(rng, ["abc."], 2, 0.0) | {"gamma": gamma}


def unfinished_episodes(rng: RandomState) -> Cases:
    yield loop_case(rng, ["abc|ab.", "ab!"], 2, 0.0)


def scheduled_episodes(rng: RandomState, scale: int = 1) -> Cases:
    """A larger scale lengthens the episodes, so that each keeps its place in the schedule."""
    yield loop_case(rng, [chain(60 * scale)], 4, between(rng, 0.15, 0.25))
    yield loop_case(rng, [chain(6 * scale)] * 50, 5, between(rng, 3.2, 3.6))


# Every outcome of a public case is written out, so these are tiny.


def public_steps(rng: RandomState) -> Cases:
    yield loop_case(rng, ["ab."], 3, 0.0)
    yield loop_case(rng, ["ab."], 2, 0.7)
    yield loop_case(rng, ["a.", "a."], 3, 0.0)
    yield loop_case(rng, ["ab^a."], 3, 0.0, _sinking)


def public_exploration(rng: RandomState) -> Cases:
    yield loop_case(rng, ["a."], 3, 0.75)


def public_terminal_rows(rng: RandomState) -> Cases:
    yield loop_case(rng, ["a.", "a!"], 2, 0.0, terminal_row=5)


def public_truncation(rng: RandomState) -> Cases:
    yield loop_case(rng, ["ab|", "a."], 2, 0.0)


def public_ties(rng: RandomState) -> Cases:
    yield loop_case(rng, ["a."], 4, 0.0, tied=True)


def public_returns(rng: RandomState) -> Cases:
    yield loop_case(rng, ["abc."], 2, 0.0, _whole)
    yield loop_case(rng, ["a.", "a."], 2, 0.0)
    yield loop_case(rng, ["a.a.a."], 2, 0.0, lambda rng: between(rng, 5, 9))
    yield loop_case(rng, ["ab^a."], 2, 0.0)


def public_revisits(rng: RandomState) -> Cases:
    yield loop_case(rng, ["abb."], 2, 0.0)
    yield loop_case(rng, ["aa."], 2, 1.0)


def public_schedule(rng: RandomState) -> Cases:
    yield loop_case(rng, ["a."], 3, 0.3)
    yield loop_case(rng, ["a.", "a."], 2, 1.4)
