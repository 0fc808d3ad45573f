"""Episodes to learn from: played by a fixed policy, or written down by hand."""

from collections.abc import Sequence

import numpy as np

from bellmark.types import Array, Env, Transition


def uniform_policy(n_states: int, n_actions: int) -> Array:
    """Return the policy π(a | s) that picks every action equally often."""
    return np.full((n_states, n_actions), 1 / n_actions)


def play_episodes(env: Env, policy: Array, n_episodes: int, seed: int) -> list[list[Transition]]:
    """Return episodes played by `policy`, a table π(a | s) of shape (n_states, n_actions)."""
    rng = np.random.default_rng(seed)
    env.reset(seed=int(rng.integers(2**31)))
    thresholds = np.cumsum(policy, axis=1)[:, :-1]
    episodes = []
    for _episode in range(n_episodes):
        s, _ = env.reset()
        episode = []
        terminated = truncated = False
        while not (terminated or truncated):
            a = int(thresholds[s].searchsorted(rng.random(), side="right"))
            s_next, r, terminated, truncated, _ = env.step(a)
            episode.append(Transition(s, a, float(r), s_next, terminated, truncated))
            s = s_next
        episodes.append(episode)
    return episodes


def episode_through(states: Sequence[int], rewards: Sequence[float]) -> list[Transition]:
    """Return the episode that passes through `states`, the last of them terminal, by action 0."""
    steps = zip(states[:-1], rewards, states[1:], strict=True)
    return [
        Transition(s, 0, float(r), s_next, t == len(rewards) - 1, False)
        for t, (s, r, s_next) in enumerate(steps)
    ]
