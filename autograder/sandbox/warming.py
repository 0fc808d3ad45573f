"""Pay for imports and first calls once, before forking, and not once for each submission."""

import importlib
import pickle
import warnings
from collections.abc import Iterable

import numpy as np

from bellmark.judging import probe
from bellmark.judging.plain import dumps
from bellmark.reading import notebook_shell

_OFTEN_IMPORTED = "collections copy dataclasses functools itertools statistics bellmark.envs.grids"


def warm_libraries(with_torch: bool) -> None:
    warnings.simplefilter("ignore")
    for name in _OFTEN_IMPORTED.split():
        importlib.import_module(name)
    if with_torch:
        import torch

        weights = torch.ones(2, 2, requires_grad=True)
        loss = torch.distributions.Categorical(logits=weights @ weights).entropy().sum()
        loss = loss + torch.nn.functional.mse_loss(weights, weights.T)
        torch.autograd.grad(loss, weights, torch.ones(()))
    notebook_shell.install()
    probe.repeatable_entropy()

    def typical(q: np.ndarray, rng: np.random.Generator) -> int:
        rng.integers(2), rng.random(), np.random.choice(np.flatnonzero(q == np.max(q)))
        return rng.choice(len(q), p=q / q.sum())

    arguments = pickle.dumps({"q": np.ones(2), "rng": None})
    for harness, options in (("call", {}), ("sample", {"n": 20})):
        for seed in range(20):
            probe.seed_everything(seed)
            call = probe.Call(f"{probe.__name__}:{harness}", arguments, seed, options)
            dumps(probe.probe(typical, call))


def import_harnesses(harnesses: Iterable[str]) -> None:
    for name in harnesses:
        probe.harness_named(name)
