"""The harness for a control loop that is handed its features and its policy."""

import math

import numpy as np

from bellmark.harnesses.recording import play
from bellmark.judging.probe import Arguments, Function, Observation
from bellmark.types import Array


def digit_policy(q: Array) -> int:
    """Choose by the digits of q's sum: floor(10 Σ q), modulo the number of actions.

    A small change in q changes the action, so a loop that acts on old values is caught. Nothing
    is drawn at random, so it does not matter how often the loop calls this.
    """
    return math.floor(10 * float(np.sum(q))) % len(q)


def play_with_features(fn: Function, arguments: Arguments) -> Observation:
    """Run `fn(env, features, policy, W, ...)`, where `features` has a row for each state.

    The further argument `_steps` is the script of a `ScriptedEnv`. Parts: "how it stopped", "the
    actions" and "value".
    """
    X, steps = arguments["features"], arguments.pop("_steps")

    def features(s: int) -> Array:
        if isinstance(s, tuple):
            raise TypeError("`features` needs a state. `env.reset()` returns (state, info).")
        return X[s].copy()

    live = {
        "env": {"n_states": len(X), "n_actions": len(arguments["W"]), "steps": steps},
        "features": features,
        "policy": digit_policy,
    }
    seen = play(fn, arguments | live)
    early = "" if len(seen["actions"]) == len(steps) else " before the last episode had ended"
    return {
        "how it stopped": seen["stopped"] or f"by returning{early}",
        "the actions": seen["actions"],
        "value": seen["value"],
    }
