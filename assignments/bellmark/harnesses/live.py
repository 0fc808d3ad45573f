"""Build a case's specs into torch's objects, and read values and gradients off them."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from bellmark.deep import Batch, Rollout, Squeeze
from bellmark.harnesses.specs import Spec
from bellmark.judging.probe import Arguments, Function, Observation
from bellmark.types import Array


class GivenLinear(nn.Linear):
    """A linear layer that skips random initialisation, because its weights will be overwritten."""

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
    """One call's arguments as torch objects, with ways to measure what the call did to them.

    Attributes:
        args: The arguments by name. A harness may wrap or replace one before `call`.
        leaves: The tensors to differentiate by, under names such as `actor` or `critics.0`.
    """

    def __init__(self, args: Arguments) -> None:
        self.args: dict[str, Any] = {}
        self.leaves: dict[str, list[Tensor]] = {}
        self._before: dict[str, list[tuple[Tensor, Array]]] = {}
        for name, value in args.items():
            self.args[name] = self._build(name, value)

    def call(self, fn: Function) -> Any:
        """Call `fn` by position, with autograd on, even if earlier code turned it off."""
        with torch.enable_grad():
            return fn(*self.args.values())

    def measure(self, name: str, output: Any) -> Observation:
        """Return the shape, the value and the gradients of one output, of any shape."""
        value = numbers(output, name)
        parts: Observation = {f"{name}.shape": list(value.shape), f"{name}.value": value}
        return parts | {f"{name}.grad.{of}": g for of, g in self.gradients(output).items()}

    def measure_loss(self, name: str, loss: Any) -> Observation:
        """Like `measure`, but a tensor of one element counts as a scalar, as in `backward`."""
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
        """Return the names of the tensors and networks that the call altered, or left frozen."""
        return [
            name
            for name, pairs in self._before.items()
            if not all(np.array_equal(now.numpy(force=True), before) for now, before in pairs)
            or self.is_frozen(name)
        ]

    def is_frozen(self, name: str) -> bool:
        """Whether a network that should be trainable is not. Target networks may be frozen."""
        trainable = (leaf.requires_grad for leaf in self.leaves.get(name, ()))
        return not name.startswith("target") and not all(trainable)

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
            # Pass a copy: like a network's output, and unlike a leaf, it can be changed in place.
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
