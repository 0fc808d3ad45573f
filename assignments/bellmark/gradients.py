"""Harnesses for functions of tensors: plain data in, values and gradients out.

A case describes each live argument by a spec: `tensor`, `network`, `batch`, `rollout` or `sgd`.
A harness builds them, calls the function and returns named parts. For an output named `loss`:

    loss.shape         its shape, as a list
    loss.value         its value
    loss.grad.actor    its gradient for the argument `actor`, flattened; zeros if it sends none
    changed            the tensors and networks that the call altered, by name

A harness for another shape of function is a few lines on top of `Live`.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from bellmark.deep import Batch, Rollout, Squeeze
from bellmark.types import Array

Spec: TypeAlias = dict[str, Any]
Parts: TypeAlias = dict[str, Any]
Function: TypeAlias = Callable[..., Any]


def tensor(values: ArrayLike, grad: bool = False) -> Spec:
    """Describe a float32, int64 or bool tensor. With `grad`, its gradient is reported."""
    array = np.asarray(values)
    dtype = {"b": np.bool_, "i": np.int64, "u": np.int64, "f": np.float32}[array.dtype.kind]
    return {"build": "tensor", "values": array.astype(dtype), "grad": grad}


def network(rng: Any, sizes: Sequence[int], scalar: bool = False) -> Spec:
    """Describe a tanh network like `mlp(sizes)`, or `scalar_mlp(sizes)`, with random weights.

    Its outputs are of order 1 and no gradient vanishes. `rng` is any NumPy generator.
    """
    shapes = list(pairwise([*sizes, 1] if scalar else sizes))
    weights = [rng.normal(0, n_in**-0.5, (n_out, n_in)) for n_in, n_out in shapes]
    biases = [rng.normal(0, 0.5, n_out) for _n_in, n_out in shapes]
    return network_from(weights, biases, scalar)


def network_from(
    weights: Sequence[ArrayLike], biases: Sequence[ArrayLike], scalar: bool = False
) -> Spec:
    """Describe a tanh network by its layers' weights (n_out, n_in) and biases (n_out,)."""
    return {
        "build": "network",
        "weights": [np.asarray(weight, np.float32) for weight in weights],
        "biases": [np.asarray(bias, np.float32) for bias in biases],
        "scalar": scalar,
    }


def batch(**fields: ArrayLike) -> Spec:
    """Describe a `Batch` by its fields."""
    return {"build": "batch", **{name: tensor(fields[name])["values"] for name in Batch._fields}}


def rollout(**fields: ArrayLike) -> Spec:
    """Describe a `Rollout` by its fields."""
    arrays = {name: tensor(fields[name])["values"] for name in Rollout._fields}
    return {"build": "rollout", **arrays}


def sgd(of: str, lr: float) -> Spec:
    """Describe plain gradient descent on the earlier argument named `of`.

    Its step is proportional to the gradient, where Adam's first step shows only the sign.
    """
    return {"build": "sgd", "of": of, "lr": lr}


class GivenLinear(nn.Linear):
    """A linear layer that spends no time, and no random numbers, on weights to be overwritten."""

    def __init__(self, weight: Array, bias: Array) -> None:
        nn.Module.__init__(self)
        self.out_features, self.in_features = weight.shape
        self.weight = nn.Parameter(torch.from_numpy(weight.copy()))
        self.bias = nn.Parameter(torch.from_numpy(bias.copy()))


class PlainDescent(torch.optim.Optimizer):
    """`torch.optim.SGD`, without the seconds that its first use spends importing a compiler."""

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        self.param_groups.append(self.defaults | param_group)

    def _parameters(self) -> list[tuple[Tensor, float]]:
        return [(each, group["lr"]) for group in self.param_groups for each in group["params"]]

    def zero_grad(self, set_to_none: bool = True) -> None:
        for parameter, _ in self._parameters():
            keep = parameter.grad is not None and not set_to_none
            parameter.grad = torch.zeros_like(parameter) if keep else None

    def step(self, closure: Any = None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        with torch.no_grad():
            for parameter, lr in self._parameters():
                if parameter.grad is not None:
                    parameter.add_(parameter.grad, alpha=-lr)
        return loss


class Live:
    """The live arguments of one call, and what can be read off them afterwards.

    Attributes:
        args: The arguments by name. A harness may wrap or replace one before `call`.
        leaves: The tensors to differentiate by, under names such as `actor` or `critics.0`.
    """

    def __init__(self, args: dict[str, Any]) -> None:
        self.args: dict[str, Any] = {}
        self.leaves: dict[str, list[Tensor]] = {}
        self._before: dict[str, list[tuple[Tensor, Array]]] = {}
        for name, value in args.items():
            self.args[name] = self._build(name, value)

    def call(self, fn: Function) -> Any:
        """Call `fn` by position, with autograd on whatever earlier code has left it at."""
        with torch.enable_grad():
            return fn(*self.args.values())

    def measure(self, name: str, output: Any) -> Parts:
        """Return the shape, the value and the gradients of one output, of any shape."""
        value = numbers(output, name)
        parts: Parts = {f"{name}.shape": list(value.shape), f"{name}.value": value}
        return parts | {f"{name}.grad.{of}": g for of, g in self.gradients(output).items()}

    def measure_loss(self, name: str, loss: Any) -> Parts:
        """Like `measure`, but one number is a scalar in any shape, as it is for `backward`."""
        parts = self.measure(name, loss)
        if parts[f"{name}.value"].size == 1:
            parts |= {f"{name}.shape": [], f"{name}.value": parts[f"{name}.value"].item()}
        return parts

    def gradients(self, output: Any) -> dict[str, Array]:
        """Return the flattened gradient of `output` for each entry of `leaves`."""
        # The call may have frozen a network, which is one way of sending it no gradient.
        leaves = [leaf for group in self.leaves.values() for leaf in group if leaf.requires_grad]
        found: dict[int, Tensor] = {}
        if leaves and isinstance(output, Tensor) and output.requires_grad:
            # Unequal weights, so that errors in different entries cannot cancel. The first is 1.
            weights = 1 + np.sin(np.arange(output.numel())).reshape(output.shape) / 2
            with torch.enable_grad():
                total = (output * torch.as_tensor(weights, dtype=output.dtype)).sum()
            grads = torch.autograd.grad(total, leaves, retain_graph=True, allow_unused=True)
            found = {id(x): g for x, g in zip(leaves, grads, strict=True) if g is not None}
        return {
            name: np.concatenate(
                [_flat(found[id(x)]) if id(x) in found else np.zeros(x.numel()) for x in group]
            )
            for name, group in self.leaves.items()
        }

    def step(self, name: str) -> Array:
        """Return how far the call moved each number of this argument, flattened."""
        return np.concatenate([_flat(now) - before.ravel() for now, before in self._before[name]])

    def restore(self) -> None:
        """Put every tensor's and network's numbers back, but leave their `.grad` alone."""
        for pairs in self._before.values():
            for now, before in pairs:
                now.data.copy_(torch.tensor(before))

    def changed(self) -> list[str]:
        """Return the names of the tensors and networks whose numbers the call altered."""
        return [
            name
            for name, pairs in self._before.items()
            if not all(np.array_equal(_flat(now), before.ravel()) for now, before in pairs)
        ]

    def _build(self, name: str, value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(self._build(f"{name}.{i}", item) for i, item in enumerate(value))
        match value.get("build") if isinstance(value, dict) else None:
            case "tensor":
                return self._tensor(name, value["values"], value["grad"])
            case "network":
                return self._network(name, value)
            case "batch" | "rollout" as kind:
                record = Batch if kind == "batch" else Rollout
                return record(*(self._tensor(f"{name}.{f}", value[f]) for f in record._fields))
            case "sgd":
                return PlainDescent(self.leaves[value["of"]], {"lr": value["lr"]})
        return value

    def _tensor(self, name: str, values: Array, grad: bool = False) -> Tensor:
        built = torch.from_numpy(np.array(values))
        if grad:
            self.leaves[name] = [built.requires_grad_()]
            # In training it would be a network's output. A leaf refuses operations in place.
            with torch.enable_grad():
                built = built.clone()
        self._before[name] = [(built, values)]
        return built

    def _network(self, name: str, spec: Spec) -> nn.Sequential:
        layers: list[nn.Module] = []
        before: list[tuple[Tensor, Array]] = []
        for weight, bias in zip(spec["weights"], spec["biases"], strict=True):
            layer = GivenLinear(weight, bias)
            layers += [nn.Tanh(), layer] if layers else [layer]
            before += [(layer.weight, weight), (layer.bias, bias)]
        self._before[name] = before
        self.leaves[name] = [parameter for parameter, _ in before]
        return nn.Sequential(*layers, Squeeze()) if spec["scalar"] else nn.Sequential(*layers)


def _flat(values: Tensor) -> Array:
    return values.numpy(force=True).astype(np.float64).ravel()


def numbers(output: Any, name: str = "result") -> Array:
    """Return a tensor, an array or a number as a float64 array."""
    if isinstance(output, Tensor):
        return _flat(output).reshape(output.shape)
    if isinstance(output, int | float | np.number | np.ndarray):
        return np.asarray(output, np.float64)
    found = "None" if output is None else f"a {type(output).__name__}"
    raise TypeError(f"The {name.replace('_', ' ')} should be a tensor, but it is {found}.")


def losses(fn: Function, args: dict[str, Any], names: Sequence[str]) -> Parts:
    """Call a function that returns one loss for each of `names`, and measure each of them."""
    live = Live(args)
    returned = live.call(fn)
    outputs = [returned] if len(names) == 1 else returned
    if not isinstance(outputs, tuple | list) or len(outputs) != len(names):
        raise TypeError(f"The function should return {len(names)} losses: {', '.join(names)}.")
    parts: Parts = {}
    for name, output in zip(names, outputs, strict=True):
        parts |= live.measure_loss(name, output)
    return parts | {"changed": live.changed()}


def loss_harness(fn: Function, args: dict[str, Any]) -> Parts:
    """For a function that returns one loss. Its parts begin with `loss.`."""
    return losses(fn, args, ["loss"])


def actor_critic_harness(fn: Function, args: dict[str, Any]) -> Parts:
    """For a function that returns two losses. Parts begin with `actor_loss.` or `critic_loss.`."""
    return losses(fn, args, ["actor_loss", "critic_loss"])


def tensor_harness(fn: Function, args: dict[str, Any]) -> Parts:
    """For a function that returns one tensor, such as targets. Its parts begin with `result.`."""
    live = Live(args)
    return live.measure("result", live.call(fn)) | {"changed": live.changed()}


def step_harness(fn: Function, args: dict[str, Any]) -> Parts:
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
