"""Render plain data briefly, for a student to read."""

import reprlib
from typing import Any

import numpy as np

from bellmark.types import Model

_brief = reprlib.Repr()
_brief.maxlist = _brief.maxtuple = 12
_brief.maxstring = _brief.maxother = 200


def show(value: Any) -> str:
    """Return a short rendering of plain data."""
    if isinstance(value, np.ndarray):
        if value.size > 60:
            return f"an array of shape {value.shape}"
        text = np.array2string(value, separator=", ", formatter={"float_kind": "{:.6g}".format})
        return text.replace("\n", "")
    if isinstance(value, float):
        return f"{value:.7g}"
    if isinstance(value, list) and len(value) <= 4 and any(hasattr(x, "shape") for x in value):
        return ", ".join(show(item) for item in value)
    if isinstance(value, Model):
        return _show_spec(value._asdict())
    if is_spec(value):
        return _show_spec(value)
    if isinstance(value, dict) and any(isinstance(item, np.ndarray) for item in value.values()):
        return _show_spec(value)
    if isinstance(value, list) and value and all(is_spec(item) for item in value):
        return " and ".join(map(_show_spec, value))
    return _brief.repr(value)


def is_spec(value: Any) -> bool:
    return isinstance(value, dict) and "build" in value


def _show_spec(spec: dict[str, Any]) -> str:
    """Return what the function was given for one of `bellmark.harnesses.specs`."""
    match spec:
        case {"build": "tensor", "values": values, "grad": grad}:
            return show(values) + (", which carries gradient" if grad else "")
        case {"build": "network", "weights": [first, *_] as weights}:
            sizes = [np.shape(first)[1], *map(len, weights)]
            return f"a network with layers of sizes {sizes}"
        case {"build": "sgd", "of": network, "lr": lr}:
            return f"plain gradient descent on {network}, with step size {show(lr)}"
    return "".join(
        f"\n    .{name} = {show(item)}" for name, item in spec.items() if name != "build"
    )
