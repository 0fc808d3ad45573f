"""Running an agent until its steps are spent, or until it is good enough."""

import math
from typing import Protocol

import numpy as np

from bellmark.experiments import progress

WINDOW = 20
"""How many of the latest episodes an agent's score is the mean of."""


class Agent(Protocol):
    """Something that learns a little at a time."""

    @property
    def steps(self) -> int:
        """How many steps it has taken in its environments."""

    @property
    def episodes(self) -> list[tuple[int, float]]:
        """For each finished episode, `steps` at its end and its undiscounted return."""

    def advance(self) -> None:
        """Take some steps, and learn from them."""


def score(episodes: list[tuple[int, float]]) -> float:
    """Return the mean return of the latest episodes of training, exploration included."""
    latest = [episode_return for _, episode_return in episodes[-WINDOW:]]
    return float(np.mean(latest)) if len(latest) == WINDOW else -math.inf


def train(agent: Agent, max_steps: int, goal: float = math.inf, label: str | None = None) -> None:
    """Train until the agent has taken `max_steps` or scores `goal`. A label shows progress."""
    percents = range(1, 101)
    for percent in progress(percents, label) if label else percents:
        while agent.steps < max_steps * percent / 100:
            n_episodes = len(agent.episodes)
            agent.advance()
            if len(agent.episodes) > n_episodes and score(agent.episodes) >= goal:
                return
