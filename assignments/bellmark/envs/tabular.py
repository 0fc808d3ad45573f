"""What the small tasks share."""

from typing import Any

import gymnasium
from gymnasium.spaces import Discrete


class Tabular(gymnasium.Env[Any, Any]):
    """States and actions are numbered from 0, and every episode begins in `start`."""

    def __init__(self, n_states: int, n_actions: int, start: int = 0) -> None:
        self.n_states, self.n_actions = n_states, n_actions
        self.observation_space = Discrete(n_states)
        self.action_space = Discrete(n_actions)
        self.start = self.state = start

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = self.start
        return self.state, {}
