"""Follow an episode one backup at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from bellmark.envs.grids import GridWorld
from bellmark.judging.compare import Tolerance, close
from bellmark.judging.explain import show
from bellmark.judging.plain import plain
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
    """Print each Q-learning backup with its numbers, starting from zeros.

    `update` is called as `update(Q, s, a, r, s_next, terminated, alpha, gamma)`. Where it gives
    another result, that is printed too, and the table goes on from the right one.
    """
    Q = np.zeros((env.n_states, env.n_actions))
    for s, a, r, s_next, terminated, _ in steps:
        yours = plain(update(Q.copy(), s, a, r, s_next, terminated, alpha, gamma))
        old, future = Q[s, a], 0.0 if terminated else Q[s_next].max()
        Q[s, a] = new = old + alpha * (r + gamma * future - old)
        is_right = close(yours, float(new), Tolerance(1e-6, 1.0))
        print(
            f"Q({env.labels[s]:>3}, {ARROWS[a]}) ← {old:.2f} + {alpha:g} × "
            f"({r:g} + {gamma:g} × {future:.2f} − {old:.2f}) = {new:.3f}"
            + ("" if is_right else f"    but yours returned {show(yours)}")
            + ("    terminal\n" if terminated else "")
        )
