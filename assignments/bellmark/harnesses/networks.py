"""Harnesses for functions that act with a network, fit one, or copy one into another."""

import numpy as np
import torch
from torch import nn

from bellmark.harnesses.gradients import loss_harness
from bellmark.harnesses.live import Live, numbers
from bellmark.judging import probe
from bellmark.types import Array


def sample(fn: probe.Function, arguments: probe.Arguments, n: int) -> probe.Observation:
    """Like `probe.sample`, with the arguments' networks and tensors built first."""
    with torch.enable_grad():
        return probe.sample(fn, Live(arguments).args, n)


def loss_and_direction(fn: probe.Function, arguments: probe.Arguments) -> probe.Observation:
    """Like `loss_harness`, plus "the gradient's direction", which ignores a constant factor."""
    parts = loss_harness(fn, arguments)
    gradient = np.concatenate([g for name, g in parts.items() if name.startswith("loss.grad.")])
    return parts | {"the gradient's direction": gradient / (np.linalg.norm(gradient) or 1.0)}


def _weights(network: nn.Module) -> Array:
    # Asked for afresh, since the call may have given the network new parameter objects.
    return numbers(torch.cat([parameter.ravel() for parameter in network.parameters()]))


def transfer(fn: probe.Function, arguments: probe.Arguments) -> probe.Observation:
    """For a function that updates its second network from its first.

    Parts: each network's flattened parameters, as `NAME's parameters`; "the two networks", which
    says whether they are still separate.
    """
    live = Live(arguments)
    live.call(fn)
    (source_name, source), (target_name, target), *_ = live.args.items()
    source_weights, target_weights = _weights(source), _weights(target)
    with torch.no_grad():
        for parameter in source.parameters():
            parameter += 1
    separate = (_weights(target) == target_weights).all()
    return {
        f"{target_name}'s parameters": target_weights,
        f"{source_name}'s parameters": source_weights,
        f"{source_name}'s training": "switched off" if live.is_frozen(source_name) else "possible",
        "the two networks": "separate parameters" if separate else "shared parameters",
    }
