"""The student library: environments, plots and `check`."""

from bellmark.checking import check
from bellmark.experiments import Logged, experiment, progress
from bellmark.types import Array, Env, Model, Rng, Transition

__all__ = [
    "Array",
    "Env",
    "Logged",
    "Model",
    "Rng",
    "Transition",
    "check",
    "experiment",
    "progress",
]
