"""Actor-critic from a replay buffer on the maze: a naive agent, and a corrected one.

Both agents begin with a buffer of random steps, and add one step of their own for each update.
Their networks are linear in a one-hot state, so approximation is not to blame for anything.
"""

from collections.abc import Callable

import numpy as np
import torch
from gymnasium.wrappers import FlattenObservation, TimeLimit
from torch import Tensor, nn

from bellmark.agents.archive import OffPolicyAgent, descend
from bellmark.deep import Batch, Rollout, Squeeze
from bellmark.envs.grids import Maze
from bellmark.rollouts import sample_actions
from bellmark.types import Array

GAMMA = 0.9
WARM_UP = 5_000
BATCH_SIZE = 128
ACTOR_LR, CRITIC_LR = 0.01, 0.05
CHECK_PERIOD = 20


def table(n_states: int, n_columns: int) -> nn.Linear:
    layer = nn.Linear(n_states, n_columns, bias=False)
    nn.init.zeros_(layer.weight)
    return layer


class MazeAgent(OffPolicyAgent):
    """The loop that the two agents share.

    Attributes:
        true_values: The policy's exact value at the start, after every `CHECK_PERIOD` updates.
        believed_values: The critic's estimate of that value, at the same times.
    """

    def __init__(self, critic: Callable[[Maze], nn.Module], seed: int) -> None:
        self.maze = maze = Maze()
        super().__init__(FlattenObservation(TimeLimit(maze, 50)), seed)
        self.rng = np.random.default_rng(seed)
        self.actor, self.critic = table(maze.n_states, maze.n_actions), critic(maze)
        self.actor_optimizer = torch.optim.Adam(self.actor.parameters(), ACTOR_LR, fused=True)
        self.critic_optimizer = torch.optim.Adam(self.critic.parameters(), CRITIC_LR, fused=True)
        self.all_states = torch.eye(maze.n_states)
        self.true_values: list[float] = []
        self.believed_values: list[float] = []
        self.archive.wander(WARM_UP)

    def advance(self) -> None:
        if (self.steps - WARM_UP) % CHECK_PERIOD == 0:
            self.true_values.append(self.start_value())
            self.believed_values.append(float(self.values()[self.maze.start]))
        self.archive.step(sample_actions(self.actor, self.archive.state[None], self.rng)[0])
        self.learn(self.archive.batch(BATCH_SIZE))

    def policy(self) -> Array:
        """Return π(a | s), shape (n_states, n_actions)."""
        return self.actor(self.all_states).softmax(dim=-1).numpy(force=True)

    def start_value(self) -> float:
        """Return the policy's expected discounted return, from where it is at each time."""
        (P, R, _), policy = self.maze.model(), self.policy()
        flow, rewards = np.einsum("sa,sat->st", policy, P), (policy * R).sum(axis=1)
        whereabouts, total = np.eye(len(P))[self.maze.start], 0.0
        for t in range(100):  # γ¹⁰⁰ is 3e-5
            total += GAMMA**t * whereabouts @ rewards
            whereabouts = whereabouts @ flow
        return float(total)

    def values(self) -> Array:
        """Return the critic's estimate of each state's value."""
        raise NotImplementedError

    def learn(self, batch: Batch) -> None:
        raise NotImplementedError


class BrokenAgent(MazeAgent):
    """Hands the buffer's steps to an on-policy update, as though they were its own."""

    def __init__(self, ppo_update: Callable[..., None], seed: int) -> None:
        super().__init__(lambda maze: nn.Sequential(table(maze.n_states, 1), Squeeze()), seed)
        self.update = ppo_update

    def values(self) -> Array:
        return self.critic(self.all_states).numpy(force=True)

    def learn(self, batch: Batch) -> None:
        # With one epoch and λ = 0, PPO is plain one-step actor-critic, whatever its clip.
        rollout = Rollout(*batch, torch.zeros_like(batch.terminated))
        optimizers = self.actor_optimizer, self.critic_optimizer
        self.update(self.actor, self.critic, *optimizers, rollout, GAMMA, 0.0, 0.2, 1)


class RepairedAgent(MazeAgent):
    """Learns Q, and asks the current policy for the actions in both of its updates."""

    def __init__(
        self, q_target: Callable[..., Tensor], actor_loss: Callable[..., Tensor], seed: int
    ) -> None:
        super().__init__(lambda maze: table(maze.n_states, maze.n_actions), seed)
        self.q_target, self.actor_loss = q_target, actor_loss

    def values(self) -> Array:
        return np.vecdot(self.policy(), self.critic(self.all_states).numpy(force=True))

    def learn(self, batch: Batch) -> None:
        targets = self.q_target(self.actor, self.critic, batch, GAMMA).float()
        q = self.critic(batch.states)[range(BATCH_SIZE), batch.actions]
        descend(self.critic_optimizer, nn.functional.mse_loss(q, targets))
        descend(self.actor_optimizer, self.actor_loss(self.actor, self.critic, batch))
