"""PPO's outer loop: play a rollout, learn from it for several epochs, throw it away."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium.wrappers import TransformAction

from bellmark.deep import mlp, scalar_mlp
from bellmark.rollouts import Player
from bellmark.types import Env


def cartpole() -> Env:
    return gymnasium.make("CartPole-v1")


def three_torque_pendulum() -> Env:
    """Return Pendulum-v1 for a softmax actor: full torque either way, or none."""
    torques = np.array([[-2.0], [0.0], [2.0]], np.float32)
    choices: Any = gymnasium.spaces.Discrete(len(torques))
    return TransformAction(gymnasium.make("Pendulum-v1"), lambda a: torques[a], choices)


@dataclass(frozen=True)
class PPOSettings:
    """The defaults suit CartPole."""

    make_env: Callable[[], Env] = cartpole
    n_envs: int = 8
    n_steps: int = 32
    """Steps in each environment for one rollout."""
    n_epochs: int = 10
    gamma: float = 0.98
    lam: float = 0.8
    clip: float = 0.2
    hidden: tuple[int, ...] = (64, 64)
    actor_lr: float = 1e-3
    critic_lr: float = 3e-3
    reward_scale: float = 1.0
    """Rewards are multiplied by this for learning, to keep the critic's targets small."""


PENDULUM = PPOSettings(three_torque_pendulum, n_steps=64, gamma=0.95, reward_scale=0.1)


class PPO:
    """An agent around a `ppo_update`."""

    def __init__(
        self, ppo_update: Callable[..., None], seed: int, settings: PPOSettings | None = None
    ) -> None:
        torch.manual_seed(seed)
        self.update = ppo_update
        self.settings = settings = settings or PPOSettings()
        self.player = Player(settings.make_env, settings.n_envs, seed)
        env: Any = self.player.envs[0]
        sizes = [env.observation_space.shape[0], *settings.hidden]
        self.actor, self.critic = mlp([*sizes, int(env.action_space.n)]), scalar_mlp(sizes)
        self.optimizers = (
            torch.optim.Adam(self.actor.parameters(), settings.actor_lr, fused=True),
            torch.optim.Adam(self.critic.parameters(), settings.critic_lr, fused=True),
        )

    @property
    def steps(self) -> int:
        return self.player.steps

    @property
    def episodes(self) -> list[tuple[int, float]]:
        return self.player.episodes

    def advance(self) -> None:
        settings = self.settings
        rollout = self.player.play(self.actor, settings.n_steps)
        rollout = rollout._replace(rewards=settings.reward_scale * rollout.rewards)
        numbers = settings.gamma, settings.lam, settings.clip, settings.n_epochs
        self.update(self.actor, self.critic, *self.optimizers, rollout, *numbers)
