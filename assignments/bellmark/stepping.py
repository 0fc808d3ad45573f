"""Follow an episode one backup at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from bellmark.envs.grids import GridWorld
from bellmark.types import Transition

ARROWS = "↑→↓←"


def walk(env: GridWorld, actions: Sequence[int]) -> list[Transition]:
    """Return the episode that takes these actions from the start."""
    s, _ = env.reset()
    episode = []
    for a in actions:
        s_next, r, terminated, truncated, _ = env.step(a)
        episode.append(Transition(s, a, r, s_next, terminated, truncated))
        s = s_next
    return episode


def step_through(
    env: GridWorld,
    steps: Sequence[Transition],
    update: Callable[..., float],
    alpha: float,
    gamma: float,
) -> None:
    """Print each backup with its numbers, starting from zeros.

    `update` is called as `update(Q, s, a, r, s_next, terminated, alpha, gamma)`.
    """
    Q = np.zeros((env.n_states, env.n_actions))
    for s, a, r, s_next, terminated, _ in steps:
        old, new = Q[s, a], update(Q.copy(), s, a, r, s_next, terminated, alpha, gamma)
        # Read off the student's result, so that what is shown is what their function did.
        future = ((new - old) / alpha + old - r) / gamma + 0.0
        print(
            f"Q({env.labels[s]:>3}, {ARROWS[a]}) ← {old:.2f} + {alpha:g} × "
            f"({r:g} + {gamma:g} × {future:.2f} − {old:.2f}) = {new:.3f}"
            + ("    terminal\n" if terminated else "")
        )
        Q[s, a] = new
