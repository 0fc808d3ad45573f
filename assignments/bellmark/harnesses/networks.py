"""Harnesses for functions that act with a network, fit one, or copy one into another."""

import numpy as np
import torch
from torch import nn

from bellmark.harnesses.gradients import loss_harness, tensor_harness
from bellmark.harnesses.live import Live, numbers
from bellmark.judging import probe
from bellmark.types import Array


def sample(fn: probe.Function, arguments: probe.Arguments, n: int) -> probe.Observation:
    """Like `probe.sample`, with the arguments' networks and tensors built first."""
    with torch.enable_grad():
        return probe.sample(fn, Live(arguments).args, n)


def constant_tensor(fn: probe.Function, arguments: probe.Arguments) -> probe.Observation:
    """Like `tensor_harness`, but "the gradient" says only whether the result sends one.

    How large it is depends on every other fault of the answer, and would hide this one.
    """
    parts = tensor_harness(fn, arguments)
    gradients = [parts.pop(name) for name in list(parts) if name.startswith("result.grad.")]
    return parts | {"the gradient": "reaches a network" if any(map(np.any, gradients)) else "none"}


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

    Parts: each network's flattened parameters, as `NAME's parameters`; "the update", which says
    whether one was made; "the two networks", which says whether they are still separate.
    """
    live = Live(arguments)
    (source_name, source), (target_name, target), *_ = live.args.items()
    before = _weights(target)
    live.call(fn)
    source_weights, target_weights = _weights(source), _weights(target)
    with torch.no_grad():
        for parameter in source.parameters():
            parameter += 1
    separate = (_weights(target) == target_weights).all()
    # Blending by a share of 0 may round, and is no update.
    is_made = not np.allclose(target_weights, before, rtol=0, atol=1e-5)
    return {
        "the update": "made" if is_made else "not made",
        f"{target_name}'s parameters": target_weights,
        f"{source_name}'s parameters": source_weights,
        f"{source_name}'s training": "switched off" if live.is_frozen(source_name) else "possible",
        "the two networks": "separate parameters" if separate else "shared parameters",
    }
