"""Plain data that describes a case's tensors, networks and optimisers. `Live` builds them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bellmark.deep import Batch, Rollout

Spec: TypeAlias = dict[str, Any]


def tensor(values: ArrayLike, grad: bool = False) -> Spec:
    """Describe a float32, int64 or bool tensor. With `grad`, its gradient is reported."""
    array = np.asarray(values)
    dtype = {"b": np.bool_, "i": np.int64, "u": np.int64, "f": np.float32}[array.dtype.kind]
    return {"build": "tensor", "values": array.astype(dtype), "grad": grad}


def network(rng: Any, sizes: Sequence[int], scalar: bool = False) -> Spec:
    """Describe a tanh network like `mlp(sizes)`, or `scalar_mlp(sizes)`, with random weights.

    Its outputs are of order 1 and no gradient vanishes. `rng` is any NumPy generator.
    """
    shapes = list(pairwise([*sizes, 1] if scalar else sizes))
    weights = [rng.normal(0, n_in**-0.5, (n_out, n_in)) for n_in, n_out in shapes]
    biases = [rng.normal(0, 0.5, n_out) for _n_in, n_out in shapes]
    return network_from(weights, biases, scalar)


def network_from(
    weights: Sequence[ArrayLike], biases: Sequence[ArrayLike], scalar: bool = False
) -> Spec:
    """Describe a tanh network by its layers' weights (n_out, n_in) and biases (n_out,)."""
    return {
        "build": "network",
        "weights": [np.asarray(weight, np.float32) for weight in weights],
        "biases": [np.asarray(bias, np.float32) for bias in biases],
        "scalar": scalar,
    }


def batch(**fields: ArrayLike) -> Spec:
    """Describe a `Batch` by its fields."""
    return {"build": "batch", **{name: tensor(fields[name])["values"] for name in Batch._fields}}


def rollout(**fields: ArrayLike) -> Spec:
    """Describe a `Rollout` by its fields."""
    arrays = {name: tensor(fields[name])["values"] for name in Rollout._fields}
    return {"build": "rollout", **arrays}


def sgd(of: str, lr: float) -> Spec:
    """Describe plain gradient descent on the earlier argument named `of`.

    Its step is proportional to the gradient, where Adam's first step shows only the sign.
    """
    return {"build": "sgd", "of": of, "lr": lr}
