"""Watch the seeds that an answer gives to generators, and use fresh ones in their place.

A constant seed would spoil every test of the answer's draws, each by chance. With the seed
replaced, those tests judge the rest of the answer, and the seed is reported by itself.
"""

import contextlib
import itertools
import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from gymnasium.utils import seeding

from bellmark.judging.probe import Function, is_students

Seeds: TypeAlias = dict[Any, list[str]]
"""For each place in the answer's code, the seeds that it gave, in order."""

IN_A_ROW = 16
"""Seeds that are drawn from ten or more values repeat this often with probability 1e-15."""

_watches: list[tuple[Any, Seeds]] = []


def _replaced(seed: Any) -> Any:
    """Record and replace a seed, if it comes from the answer that is being watched."""
    if not _watches or not isinstance(seed, int | float | str | list | tuple | np.integer):
        return seed
    own_globals, seeds = _watches[-1]
    frame = sys._getframe(1)
    passing_on = ("bellmark.harnesses.", "gymnasium.", "random.")
    while frame.f_back and f"{frame.f_globals.get('__name__')}.".startswith(passing_on):
        frame = frame.f_back
    if frame.f_globals is not own_globals and not is_students(frame):
        return seed
    seeds[frame.f_code, frame.f_lasti].append(repr(seed))
    return int(np.random.SeedSequence().generate_state(1)[0])


def _watched(seeder: Any, position: int = 0) -> Any:
    """Return a stand-in for a function or class that takes a seed at this position."""

    def call(*args: Any, **keywords: Any) -> Any:
        given = [_replaced(x) if at == position else x for at, x in enumerate(args)]
        named = {key: _replaced(x) if key in ("seed", "a") else x for key, x in keywords.items()}
        return seeder(*given, **named)

    if not isinstance(seeder, type):
        return call

    class StandIn(type):
        def __call__(cls, *args: Any, **keywords: Any) -> Any:
            return (call if cls is stand_in else super().__call__)(*args, **keywords)

        def __instancecheck__(cls, value: Any) -> bool:
            return isinstance(value, seeder)

    stand_in = StandIn(seeder.__name__, (seeder,), {})
    return stand_in


_SEEDERS = [
    (owner, name, getattr(owner, name), _watched(getattr(owner, name), isinstance(owner, type)))
    for owner, names in [
        (np.random, ["default_rng", "seed", "RandomState", "PCG64"]),
        (random, ["seed"]),
        (random.Random, ["seed"]),
        (seeding, ["np_random"]),  # env.reset(seed=...) and space.seed(...)
    ]
    for name in names
]


@contextlib.contextmanager
def fresh_seeds(fn: Function) -> Iterator[Seeds]:
    """While this is open, each seed that `fn` gives is recorded, and replaced by a fresh one."""
    own_globals = getattr(fn, "__globals__", {})
    imported = [seeder for seeder in _SEEDERS if own_globals.get(seeder[1]) is seeder[2]]
    seeds: Seeds = defaultdict(list)
    _watches.append((own_globals, seeds))
    for owner, name, _, stand_in in _SEEDERS:
        setattr(owner, name, stand_in)
    own_globals.update({name: stand_in for _, name, _, stand_in in imported})
    try:
        yield seeds
    finally:
        own_globals.update({name: real for _, name, real, _ in imported})
        for owner, name, real, _ in _SEEDERS:
            setattr(owner, name, real)
        _watches.pop()


def repeats_a_seed(runs: list[Seeds]) -> bool:
    """Whether one place keeps giving one seed, within the last run or from run to run."""
    return any(
        _has_a_streak(given) or _has_a_streak(run[place][0] for run in runs if place in run)
        for place, given in runs[-1].items()
    )


def _has_a_streak(seeds: Iterable[str]) -> bool:
    return any(len(list(streak)) >= IN_A_ROW for _, streak in itertools.groupby(seeds))
