"""Help for the notebooks' experiments, which run the student's own functions."""

import contextlib
import sys
import traceback
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import gymnasium

from bellmark.judging.probe import function_of
from bellmark.types import Env, Transition

T = TypeVar("T")


@contextlib.contextmanager
def experiment() -> Iterator[None]:
    """Run a block, or say which function it is waiting for, so that Run All gets to the end."""
    import matplotlib.pyplot as plt

    earlier = set(plt.get_fignums())
    try:
        yield
    except NotImplementedError as error:
        for unfinished in set(plt.get_fignums()) - earlier:
            plt.close(unfinished)
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        print(f"This experiment will run once you have written {function_of(frame)}.")


def progress(items: Iterable[T], label: str) -> Iterable[T]:
    """Show a progress bar while iterating. It goes to stdout, which notebooks do not paint red."""

    from tqdm import tqdm

    return tqdm(items, desc=label, file=sys.stdout, leave=False, mininterval=0.5)


class Logged(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Keeps every episode that is played in an environment, as a list of transitions."""

    def __init__(self, env: Env, seed: int | None = None) -> None:
        super().__init__(env)
        self.episodes: list[list[Transition]] = []
        self._episode: list[Transition] = []
        self._state, _ = env.reset(seed=seed)
        self.n_states = getattr(env.observation_space, "n", None)
        self.n_actions = getattr(env.action_space, "n", None)

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        self._episode = []
        self._state, info = self.env.reset(**options)
        return self._state, info

    def step(self, action: Any) -> Any:
        s_next, r, terminated, truncated, info = self.env.step(action)
        if not self._episode:
            self.episodes.append(self._episode)
        self._episode.append(
            Transition(self._state, action, float(r), s_next, terminated, truncated)
        )
        self._state = s_next
        return s_next, r, terminated, truncated, info

    @property
    def returns(self) -> list[float]:
        """Each episode's undiscounted sum of rewards."""
        return [sum(step.r for step in episode) for episode in self.episodes]
