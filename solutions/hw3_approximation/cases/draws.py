"""Random numbers for the cases."""

from numpy.random import RandomState

from autograder.authoring import between, discount
from bellmark import Array
from bellmark.judging.probe import Arguments

# How far a choice stays from going another way, so that rounding cannot change it.
MARGIN = 1e-3
# Values of this size pass any round limit that an answer may clip them to.
LARGE = 4000


def numbers(rng: RandomState, *shape: int) -> Array:
    """Return numbers of either sign, from 0.5 to 4 in size."""
    return rng.uniform(0.5, 4, shape).round(2) * rng.choice([-1, 1], shape)


def rates(rng: RandomState) -> Arguments:
    return {"alpha": between(rng, 0.17, 0.4), "gamma": discount(rng)}


def features(rng: RandomState, *shape: int) -> Array:
    """Return features of either sign, short enough for updates to be stable."""
    return (numbers(rng, *shape) / (3 * shape[-1] ** 0.5)).round(2)
