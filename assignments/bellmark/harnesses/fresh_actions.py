"""Harnesses for functions that draw a fresh action for each row of a batch.

A case has a few states, and tables of logits and action values for them, which become linear
networks on one-hot states. Row i of its batch is repeated `_copies[i]` times, and the parts are
means over those copies, so it does not matter how the actions were drawn.

A case with `_calls` tests the draws themselves. Its rows are all alike, and it is run that often.
"""

from collections.abc import Callable

import numpy as np
import torch

from bellmark.harnesses.live import Live, numbers
from bellmark.harnesses.specs import batch, network_from
from bellmark.judging.probe import Arguments, Function, Observation
from bellmark.types import Array


def _live(args: Arguments) -> Live:
    args, one_hot = dict(args), np.eye(len(args["actor"]))
    copies = args.pop("_copies")
    args.pop("_calls", None)
    fields = {name: np.repeat(column, copies) for name, column in args["batch"].items()}
    fields |= {name: one_hot[fields[name]] for name in ("states", "next_states")}
    networks = {
        name: network_from([args[name].T], [np.zeros(args[name].shape[1])])
        for name in ("actor", "critic")
    }
    return Live(args | networks | {"batch": batch(**fields)})


def target_harness(fn: Function, args: Arguments) -> Observation:
    """Parts: "target.shape"; "each row's mean target"; "networks that its gradient reaches"."""
    live, copies = _live(args), args["_copies"]
    targets = live.call(fn)
    values = numbers(targets, "target")
    parts: Observation = {"target.shape": list(values.shape)}
    if values.size != sum(copies):
        return parts
    if "_calls" in args:
        return parts | _draws(lambda: numbers(live.call(fn)).ravel(), args["_calls"])
    groups = np.split(values.ravel(), np.cumsum(copies)[:-1])
    reached = [name for name, gradient in live.gradients(targets).items() if gradient.any()]
    return parts | {
        "each row's mean target": np.array([group.mean() for group in groups]),
        "networks that its gradient reaches": reached,
    }


def actor_harness(fn: Function, args: Arguments) -> Observation:
    """Parts: "loss.shape"; the gradient by each state's logits; the other networks it reaches."""
    live, logits = _live(args), args["actor"]

    def call() -> tuple[Observation, Array, bool]:
        loss = live.call(fn)
        values = numbers(loss, "loss")
        with torch.enable_grad():
            gradients = live.gradients(loss.mean() if values.size > 1 else loss)
        by_state = gradients["actor"][: logits.size].reshape(logits.T.shape).T
        shape = list(values.shape) if values.size != 1 else []
        return {"loss.shape": shape}, by_state, bool(gradients["critic"].any())

    parts, by_state, reaches_critic = call()
    if "_calls" in args:
        return parts | _draws(lambda: call()[1], args["_calls"])
    if max(args["_copies"]) == 1:  # compared whole, since one row's sign can flip by chance
        parts["the gradient by each state's logits"] = by_state
    else:
        parts |= {f"the gradient by state {s}'s logits": row for s, row in enumerate(by_state)}
    return parts | {"other networks that its gradient reaches": ["critic"] * reaches_critic}


def _draws(call: Callable[[], Array], n_calls: int) -> Observation:
    """Fresh draws differ between rows and between calls. An exact expectation does neither."""
    results = np.array([call() for _ in range(n_calls)])
    rounding = 1e-4 * np.abs(results).max()
    calls_differ, rows_differ = (np.ptp(results, axis).max() > rounding for axis in (0, 1))
    return {
        "whether all rows share one draw": bool(calls_differ and not rows_differ),
        "whether every call draws the same": bool(rows_differ and not calls_differ),
    }
