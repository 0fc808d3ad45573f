"""An environment that plays a script and records the actions taken in it."""

import operator
from typing import Any

import gymnasium
from gymnasium.spaces import Discrete

from bellmark.judging.compare import as_numbers
from bellmark.judging.plain import plain
from bellmark.judging.probe import Arguments, Function, Observation


class _LoopStopped(BaseException):
    """Stops a loop. It is not an `Exception`, so the loop's `except Exception` cannot catch it."""


class ScriptedEnv(gymnasium.Env[Any, Any]):
    """Plays the given steps, whatever the actions are, and stops a loop that leaves them.

    Args:
        n_states, n_actions: The sizes of the two spaces.
        steps: Each step's (s, r, s_next, terminated, truncated), episode after episode.
    """

    def __init__(self, n_states: int, n_actions: int, steps: list[Any]) -> None:
        self.n_states, self.n_actions, self.steps = n_states, n_actions, steps
        self.observation_space = Discrete(n_states)
        self.action_space = Discrete(n_actions)
        self.terminal_states = [step[2] for step in steps if step[3]]
        self.actions: list[int] = []
        self.ready = self.under_way = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        if self.under_way:
            raise _LoopStopped("called env.reset() before the episode had ended")
        self.ready = True
        self.state = self.steps[len(self.actions) % len(self.steps)][0]
        return self.state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not self.ready:
            raise _LoopStopped("called env.step() when no episode was under way")
        if len(self.actions) == len(self.steps):
            raise _LoopStopped("began more episodes than n_episodes")
        a = operator.index(action)
        if not 0 <= a < self.n_actions:
            raise ValueError(f"there is no action {a}: they are 0 to {self.n_actions - 1}")
        _, reward, self.state, terminated, truncated = self.steps[len(self.actions)]
        self.actions.append(a)
        self.ready = self.under_way = not (terminated or truncated)
        return self.state, reward, terminated, truncated, {}


def play(fn: Function, arguments: Arguments) -> Observation:
    """The harness for a learning loop, whose argument `env` is a script.

    Parts: "actions"; "value", what it returned; "stopped", how it left the script, if it did.
    """
    env = arguments["env"]
    if isinstance(env, dict):
        env = arguments["env"] = ScriptedEnv(**env)
    try:
        value, stopped = _without(env.terminal_states, env.n_states, fn(*arguments.values())), None
    except _LoopStopped as stop:
        value, stopped = None, str(stop)
    return {"actions": env.actions, "value": value, "stopped": stopped}


def _without(terminal: list[int], n_states: int, returned: Any) -> Any:
    """A terminal state's values mean nothing, so an answer may keep them or clear them."""
    value = plain(returned)
    tables = as_numbers(value)
    if tables is None or tables.ndim == 0:
        return value
    by_state = tables.swapaxes(0, max(tables.ndim - 2, 0))
    if len(by_state) == n_states:
        by_state[terminal] = 0.0
    return tables
