"""Experience for an on-policy agent: a softmax actor playing several environments at once."""

from collections.abc import Callable
from itertools import chain

import numpy as np
import torch
from torch import nn

from bellmark.deep import Rollout
from bellmark.types import Array, Env, Transition


class Player:
    """Copies of one environment, whose episodes carry on from one rollout to the next.

    Attributes:
        steps: How many steps have been taken, in all copies together.
        episodes: For each finished episode, `steps` at its end and its undiscounted return.
    """

    def __init__(self, make_env: Callable[[], Env], n_envs: int, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.envs = [make_env() for _ in range(n_envs)]
        starts = [env.reset(seed=int(self.rng.integers(2**31)))[0] for env in self.envs]
        self.states = np.array(starts, np.float32)
        self.earned = [0.0] * n_envs
        self.steps = 0
        self.episodes: list[tuple[int, float]] = []

    def play(self, actor: nn.Module, n_steps: int) -> Rollout:
        """Take `n_steps` in each copy, and return the copies' steps laid end to end.

        Each copy's last step counts as truncated, because the next row does not continue it.
        """
        rows: list[list[tuple[object, ...]]] = [[] for _ in self.envs]
        for t in range(n_steps):
            states = self.states.copy()
            for i, a in enumerate(sample_actions(actor, states, self.rng).tolist()):
                s_next, r, terminated, truncated, _ = self.envs[i].step(a)
                rows[i].append((states[i], a, r, s_next, terminated, truncated or t == n_steps - 1))
                self.states[i] = s_next
                self.earned[i] += float(r)
                self.steps += 1
                if terminated or truncated:
                    self.episodes.append((self.steps, self.earned[i]))
                    self.states[i], self.earned[i] = self.envs[i].reset()[0], 0.0
        columns = zip(*(row for copy in rows for row in copy), strict=True)
        dtypes = np.float32, np.int64, np.float32, np.float32, np.bool_, np.bool_
        typed = zip(columns, dtypes, strict=True)
        return Rollout(*(torch.from_numpy(np.array(column, dtype)) for column, dtype in typed))


def sample_actions(actor: nn.Module, states: Array, rng: np.random.Generator) -> Array:
    """Draw one action for each state from the softmax of the actor's logits."""
    with torch.inference_mode():
        logits = actor(torch.from_numpy(states)).numpy()
    # The largest logit after adding Gumbel noise is a draw from the softmax.
    return (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)


def as_rollout(episodes: list[list[Transition]], n_states: int) -> Rollout:
    """Lay a tabular task's episodes end to end, with each state as a one-hot row."""
    s, a, r, s_next, terminated, truncated = map(torch.tensor, zip(*chain(*episodes), strict=True))
    one_hot = torch.eye(n_states)
    return Rollout(one_hot[s], a, r, one_hot[s_next], terminated, truncated)


def episode_of_step(rollout: Rollout) -> torch.Tensor:
    """Return 0 for each step of the rollout's first episode, 1 for its second, and so on."""
    ends = (rollout.terminated | rollout.truncated).long()
    return ends.cumsum(0) - ends
