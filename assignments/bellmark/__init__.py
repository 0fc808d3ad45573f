"""The student library: environments, plots and `check`."""

from bellmark.types import Array, Env, Model, Rng, Transition

__all__ = ["Array", "Env", "Model", "Rng", "Transition"]
