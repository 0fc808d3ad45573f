"""SAC's networks and its outer loop: take one step, then learn from one batch of old ones."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import gymnasium
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

from bellmark.agents.archive import OffPolicyAgent, descend
from bellmark.deep import mlp

Sampler = Callable[[Tensor, Tensor, Tensor, float], tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class SACSettings:
    """The defaults suit Pendulum."""

    task: str = "Pendulum-v1"
    hidden: tuple[int, ...] = (64, 64)
    gamma: float = 0.98
    learning_rate: float = 3e-3
    batch_size: int = 128
    tau: float = 0.02
    """How far the target critics move towards the critics after each step."""
    initial_alpha: float = 0.5
    warm_up: int = 400
    """Random steps before learning begins."""


class SquashedPolicy(nn.Module):
    """Maps states to fresh actions and their log-densities."""

    def __init__(self, net: nn.Module, sample: Sampler, max_action: float) -> None:
        super().__init__()
        self.net, self.sample, self.max_action = net, sample, max_action

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        mean, log_std = self.net(states).chunk(2, dim=-1)
        noise = torch.randn_like(mean)
        actions, log_probs = self.sample(mean, log_std.clamp(-10, 2), noise, self.max_action)
        return actions.float(), log_probs.float()  # the sampler may work in double precision


class TwinCritics(nn.Module):
    """Maps states and actions to the pair (Q₁, Q₂).

    The two ReLU networks are independent. Their weights are stacked so that one operation
    evaluates both, which is faster for networks this small.
    """

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__()
        shapes = list(pairwise([*sizes, 1]))
        self.weights = [_as_in_linear(n_in, (2, n_in, n_out)) for n_in, n_out in shapes]
        self.biases = [_as_in_linear(n_in, (2, 1, n_out)) for n_in, n_out in shapes]
        self.registered = nn.ParameterList(self.weights + self.biases)

    def forward(self, states: Tensor, actions: Tensor) -> tuple[Tensor, ...]:
        x = torch.cat([states, actions], dim=-1).expand(2, -1, -1)
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            x = torch.baddbmm(bias, x.relu() if layer else x, weight)
        return x.squeeze(-1).unbind()


def _as_in_linear(n_in: int, shape: tuple[int, ...]) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape).uniform_(-(n_in**-0.5), n_in**-0.5))


class SAC(OffPolicyAgent):
    """An agent around a `squashed_gaussian_sample` and the three losses.

    Attributes:
        alphas, entropies: The temperature and the policy's estimated entropy at each update.
    """

    def __init__(
        self,
        sample: Sampler,
        critic_loss: Callable[..., Tensor],
        actor_loss: Callable[..., Tensor],
        temperature_loss: Callable[..., Tensor],
        seed: int,
        settings: SACSettings | None = None,
    ) -> None:
        self.settings = settings = settings or SACSettings()
        env: Any = gymnasium.make(settings.task)
        super().__init__(env, seed)
        self.critic_loss, self.actor_loss = critic_loss, actor_loss
        self.temperature_loss = temperature_loss

        (n_features,), (n_dimensions,) = env.observation_space.shape, env.action_space.shape
        net = mlp([n_features, *settings.hidden, 2 * n_dimensions], nn.ReLU)
        self.policy = SquashedPolicy(net, sample, float(env.action_space.high[0]))
        self.critics = TwinCritics([n_features + n_dimensions, *settings.hidden])
        self.target_critics = copy.deepcopy(self.critics).requires_grad_(False)
        self.log_alpha = torch.tensor(math.log(settings.initial_alpha), requires_grad=True)
        self.target_entropy = -float(n_dimensions)

        self._copies = list(self.target_critics.parameters()), list(self.critics.parameters())
        self.policy_optimizer, self.critic_optimizer = (
            torch.optim.Adam(parameters, settings.learning_rate, fused=True)
            for parameters in ([*net.parameters(), self.log_alpha], self.critics.parameters())
        )
        self.alphas: list[float] = []
        self.entropies: list[float] = []

    def advance(self) -> None:
        settings, archive, policy, critics = self.settings, self.archive, self.policy, self.critics
        if archive.steps < settings.warm_up:
            archive.wander(settings.warm_up)
        batch, alpha = archive.batch(settings.batch_size), math.exp(self.log_alpha.item())

        # One pass through the policy serves both the next step and the temperature.
        with torch.no_grad():
            here = torch.from_numpy(archive.state[None])
            actions, log_probs = policy(torch.cat([here, batch.states]))
        archive.step(actions[0].numpy())

        loss = self.critic_loss(policy, critics, self.target_critics, batch, settings.gamma, alpha)
        descend(self.critic_optimizer, loss)
        loss = self.actor_loss(policy, critics, batch, alpha)
        loss = loss + self.temperature_loss(self.log_alpha, log_probs[1:], self.target_entropy)
        descend(self.policy_optimizer, loss)
        get_ema_multi_avg_fn(1 - settings.tau)(*self._copies, None)

        self.alphas.append(alpha)
        self.entropies.append(-log_probs.mean().item())
