"""Harnesses for functions of tensors: plain data in, values and gradients out.

A case describes each live argument by one of `specs`. A harness builds them, calls the function
and returns named parts. For an output named `loss`:

    loss.shape         its shape, as a list
    loss.value         its value
    loss.grad.actor    its gradient for the argument `actor`, flattened; zeros if it sends none
    changed            the tensors and networks that the call altered, by name

A harness for another shape of function is a few lines on top of `Live`.
"""

from collections.abc import Sequence

from bellmark.harnesses.live import Live
from bellmark.judging.probe import Arguments, Function, Observation


def losses(fn: Function, args: Arguments, names: Sequence[str]) -> Observation:
    """Call a function that returns one loss for each of `names`, and measure each of them."""
    live = Live(args)
    returned = live.call(fn)
    outputs = [returned] if len(names) == 1 else returned
    if not isinstance(outputs, tuple | list) or len(outputs) != len(names):
        raise TypeError(f"The function should return {len(names)} losses: {', '.join(names)}.")
    parts: Observation = {}
    for name, output in zip(names, outputs, strict=True):
        parts |= live.measure_loss(name, output)
    return parts | {"changed": live.changed()}


def loss_harness(fn: Function, args: Arguments) -> Observation:
    """For a function that returns one loss. Its parts begin with `loss.`."""
    return losses(fn, args, ["loss"])


def actor_critic_harness(fn: Function, args: Arguments) -> Observation:
    """For a function that returns two losses. Parts begin with `actor_loss.` or `critic_loss.`."""
    return losses(fn, args, ["actor_loss", "critic_loss"])


def tensor_harness(fn: Function, args: Arguments) -> Observation:
    """For a function that returns one tensor, such as targets. Its parts begin with `result.`."""
    live = Live(args)
    return live.measure("result", live.call(fn)) | {"changed": live.changed()}


def step_harness(fn: Function, args: Arguments) -> Observation:
    """For a function that changes networks. `step.actor` is how far `actor` moved.

    If the case sets `_twice`, the numbers are put back and the call is repeated. `leftover.actor`
    is how much the second step differs from the first: nothing, if gradients are cleared either
    before each step or after it.
    """
    twice = args.pop("_twice", False)
    live = Live(args)
    live.call(fn)
    parts = {f"step.{name}": live.step(name) for name in live.leaves}
    if twice:
        live.restore()
        live.call(fn)
        parts |= {f"leftover.{of}": live.step(of) - parts[f"step.{of}"] for of in live.leaves}
    return parts
