"""Harnesses for SAC's samplers and losses."""

import numpy as np
import torch
from torch import Tensor, nn

from bellmark.harnesses.live import Live
from bellmark.judging.probe import Arguments, Function, Observation


class SteadyPolicy(nn.Module):
    """Stands in for a policy whose noise is fixed by the state, so that every draw is the same.

    A loss may then draw as often as it likes, in any order. It sees only that the actions and
    their log-densities are differentiable, so any network will do for both. Without
    `has_entropy`, every log-density is 0.
    """

    def __init__(self, net: nn.Module, has_entropy: bool = True) -> None:
        super().__init__()
        self.net, self.has_entropy = net, has_entropy

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        outputs = self.net(states)
        return outputs[..., 1:].clone(), outputs[..., 0] * self.has_entropy


class CriticPair(nn.Module):
    """Maps states and actions to the pair (Q₁, Q₂)."""

    def __init__(self, first: nn.Module, second: nn.Module) -> None:
        super().__init__()
        self.first, self.second = first, second

    def forward(self, states: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        inputs = torch.cat([states, actions], dim=-1)
        return self.first(inputs), self.second(inputs)


def sample_harness(fn: Function, args: Arguments) -> Observation:
    """Parts begin with `action.` or `log_prob.`; "finite" says whether all of them are."""
    live = Live(args)
    returned = live.call(fn)
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        raise TypeError("The function should return two tensors: the sample and its log-density.")
    parts = live.measure("action", returned[0]) | live.measure("log_prob", returned[1])
    finite = all(np.isfinite(part).all() for part in parts.values())
    return parts | {"finite": finite}


def sac_loss_harness(fn: Function, args: Arguments) -> Observation:
    """For a loss of a `policy` and pairs of critics. Most parts begin with `loss.`."""
    has_entropy = not args.pop("_no_entropy", False)
    live = Live(args)
    live.args["policy"] = SteadyPolicy(live.args["policy"], has_entropy)
    for name in live.args.keys() & {"critics", "target_critics"}:
        live.args[name] = CriticPair(*live.args[name])
    before = torch.initial_seed()
    parts = live.measure_loss("loss", live.call(fn))
    is_fixed = False
    if (seed := torch.initial_seed()) != before:
        live.call(fn)  # a new seed in each call does no harm
        is_fixed = torch.initial_seed() == seed
    return parts | {"whether it fixes torch's seed": is_fixed}
