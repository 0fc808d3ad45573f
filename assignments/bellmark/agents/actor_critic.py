"""Actor-critic's outer loop on CartPole: play a rollout, learn from it once, throw it away."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import gymnasium
import torch

from bellmark.deep import mlp, scalar_mlp
from bellmark.rollouts import Player


@dataclass(frozen=True)
class Settings:
    """The settings of an `ActorCritic`. The defaults solve CartPole."""

    n_envs: int = 8
    n_steps: int = 16
    """Steps in each environment for one rollout."""
    gamma: float = 0.99
    lam: float = 0.9
    beta: float = 0.01
    """The weight of the entropy bonus."""
    actor_lr: float = 2e-3
    critic_lr: float = 3e-3
    reward_scale: float = 0.1
    """Rewards are multiplied by this for learning, to keep the critic's targets small."""


class ActorCritic:
    """An agent around an `actor_critic_update`, to be run by `bellmark.agents.training.train`."""

    def __init__(
        self, update: Callable[..., None], seed: int, settings: Settings | None = None
    ) -> None:
        self.update, self.settings = update, settings or Settings()
        self.player = Player(partial(gymnasium.make, "CartPole-v1"), self.settings.n_envs, seed)
        self.episodes = self.player.episodes
        torch.manual_seed(seed)
        self.actor, self.critic = mlp([4, 64, 2]), scalar_mlp([4, 64, 64])
        rates = {self.actor: self.settings.actor_lr, self.critic: self.settings.critic_lr}
        self.optimizers = [
            torch.optim.Adam(net.parameters(), lr, fused=True) for net, lr in rates.items()
        ]

    @property
    def steps(self) -> int:
        return self.player.steps

    def advance(self) -> None:
        s = self.settings
        rollout = self.player.play(self.actor, s.n_steps)
        rollout.rewards.mul_(s.reward_scale)
        self.update(self.actor, self.critic, *self.optimizers, rollout, s.gamma, s.lam, s.beta)
