"""Harnesses for functions that draw a fresh action for each row of a batch.

A case has a few states, and tables of logits and action values for them, which become linear
networks on one-hot states. Row i of its batch is repeated `_copies[i]` times, and the parts are
means over those copies, so it does not matter how the actions were drawn.
"""

import numpy as np

from bellmark.harnesses.live import Live, numbers
from bellmark.harnesses.specs import batch, network_from
from bellmark.judging.probe import Arguments, Function, Observation


def _live(args: Arguments) -> Live:
    args, one_hot = dict(args), np.eye(len(args["actor"]))
    copies = args.pop("_copies")
    fields = {name: np.repeat(column, copies) for name, column in args["batch"].items()}
    fields |= {name: one_hot[fields[name]] for name in ("states", "next_states")}
    networks = {
        name: network_from([args[name].T], [np.zeros(args[name].shape[1])])
        for name in ("actor", "critic")
    }
    return Live(args | networks | {"batch": batch(**fields)})


def target_harness(fn: Function, args: Arguments) -> Observation:
    """Parts: "shape"; "each row's mean target"; "networks that its gradient reaches"."""
    live, copies = _live(args), args["_copies"]
    targets = live.call(fn)
    values = numbers(targets, "target")
    if values.shape != (sum(copies),):
        return {"shape": _in_terms_of_b(values.shape, sum(copies))}
    groups = np.split(values, np.cumsum(copies)[:-1])
    reached = [name for name, gradient in live.gradients(targets).items() if gradient.any()]
    return {
        "shape": "(B,)",
        "each row's mean target": np.array([group.mean() for group in groups]),
        "networks that its gradient reaches": reached,
    }


def actor_harness(fn: Function, args: Arguments) -> Observation:
    """Parts: "shape"; the gradient by each state's logits; the other networks that it reaches."""
    live = _live(args)
    loss = live.call(fn)
    values = numbers(loss, "loss")
    if values.size != 1:
        return {"shape": _in_terms_of_b(values.shape, sum(args["_copies"]))}
    gradients, logits = live.gradients(loss), args["actor"]
    by_state = gradients["actor"][: logits.size].reshape(logits.T.shape).T
    return {
        "shape": "()",
        **{f"the gradient by state {s}'s logits": row for s, row in enumerate(by_state)},
        "other networks that its gradient reaches": ["critic"] * bool(gradients["critic"].any()),
    }


def _in_terms_of_b(shape: tuple[int, ...], n_rows: int) -> str:
    return str(tuple("B" if size == n_rows else size for size in shape)).replace("'", "")
