"""Experience for an off-policy agent: every step that it has ever taken."""

from typing import Any

import numpy as np
import torch

from bellmark.deep import Batch
from bellmark.types import Array, Env


class Archive:
    """One environment, and a replay buffer that never forgets.

    Attributes:
        state: Where the environment is now.
        steps: How many steps have been taken, and kept.
        episodes: For each finished episode, `steps` at its end and its undiscounted return.
    """

    def __init__(self, env: Env, seed: int) -> None:
        self.env = env
        self.state: Array = env.reset(seed=seed)[0].astype(np.float32)
        env.action_space.seed(seed)
        self.steps = 0
        self.episodes: list[tuple[int, float]] = []
        self._earned = 0.0
        examples = (self.state, env.action_space.sample(), np.float32(0), self.state, False)
        self._columns = [np.array([example]) for example in examples]

    def step(self, action: Any) -> None:
        """Take an action, keep the step, and begin a new episode if that one is over."""
        s_next, r, terminated, truncated, _ = self.env.step(action)
        if self.steps == len(self._columns[0]):
            self._columns = [np.concatenate([column, column]) for column in self._columns]
        row = (self.state, action, r, s_next, terminated)
        for column, entry in zip(self._columns, row, strict=True):
            column[self.steps] = entry
        self.steps += 1
        self._earned += float(r)
        if terminated or truncated:
            self.episodes.append((self.steps, self._earned))
            s_next, self._earned = self.env.reset()[0], 0.0
        self.state = s_next.astype(np.float32)

    def wander(self, n_steps: int) -> None:
        """Take uniformly random actions."""
        for _step in range(n_steps):
            self.step(self.env.action_space.sample())

    def batch(self, size: int) -> Batch:
        rows = torch.randint(self.steps, (size,)).numpy()
        return Batch(*(torch.from_numpy(column[rows]) for column in self._columns))


class OffPolicyAgent:
    """What every agent with an archive has in common."""

    def __init__(self, env: Env, seed: int) -> None:
        torch.manual_seed(seed)
        self.archive = Archive(env, seed)

    @property
    def steps(self) -> int:
        return self.archive.steps

    @property
    def episodes(self) -> list[tuple[int, float]]:
        return self.archive.episodes


def descend(optimizer: torch.optim.Optimizer, loss: torch.Tensor) -> None:
    """Take one step down `loss`, differentiating by this optimizer's parameters alone."""
    optimizer.zero_grad()
    loss.backward(inputs=optimizer.param_groups[0]["params"])
    optimizer.step()
