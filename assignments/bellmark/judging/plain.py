"""Plain data: what may pass from student code to a judge, and its JSON form.

Decoding builds only numbers, text, containers and numeric arrays, whatever the bytes say.
"""

import base64
import json
import math
import numbers
from collections.abc import Mapping, Sequence, Set, ValuesView
from decimal import Decimal
from typing import Any

import numpy as np

from bellmark.types import Model, Transition

MAX_ELEMENTS = 200_000
_DTYPES = {name: np.dtype(name) for name in ("|b1", "|u1", "<i4", "<i8", "<f4", "<f8")}
_RECORDS: dict[str, Any] = {"Transition": Transition._make, "Model": Model._make, "tuple": tuple}


def plain(value: Any) -> Any:
    """Return a plain copy of whatever a function returned. Other objects become their type."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, np.ndarray):
        if value.size > MAX_ELEMENTS:
            return f"<array of shape {value.shape}>"
        if value.ndim == 0 or value.dtype.kind not in "biuf":
            return plain(value.tolist())
        return np.array(value, dtype=_DTYPES.get(value.dtype.str, float))
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Sequence | Set | Mapping | ValuesView) and len(value) <= MAX_ELEMENTS:
        if isinstance(value, Mapping):
            return {str(key): plain(item) for key, item in value.items()}
        items = [plain(item) for item in value]
        return sorted(items, key=repr) if isinstance(value, Set) else items
    if hasattr(value, "detach"):  # a torch tensor, known without importing torch
        return plain(value.detach().cpu().numpy())
    if hasattr(value, "__array__") and not isinstance(value, np.generic):
        return plain(np.asarray(value))
    return f"<{type(value).__name__}>"


def readable(value: Any, digits: int = 17) -> Any:
    """Prepare data for a JSON file that people may open: arrays as lists, tuples kept apart."""
    if isinstance(value, np.ndarray):
        items = readable(value.ravel().tolist(), digits)
        return {"$array": value.dtype.str, "shape": value.shape, "items": items}
    if isinstance(value, np.generic):
        return readable(value.item(), digits)
    if isinstance(value, float):
        return float(f"{value:.{digits}g}")
    if isinstance(value, tuple):
        name = type(value).__name__
        return {"$record": name, "items": readable(list(value), digits)}
    if isinstance(value, list):
        return [readable(item, digits) for item in value]
    if isinstance(value, dict):
        return {key: readable(item, digits) for key, item in value.items()}
    return value


def _pack(value: Any) -> Any:
    if not isinstance(value, np.ndarray) or value.dtype.str not in _DTYPES or value.ndim == 0:
        return plain(value)
    data = base64.b64encode(value.tobytes()).decode()
    return {"$array": value.dtype.str, "shape": value.shape, "bytes": data}


def _unpack(fields: dict[str, Any]) -> Any:
    if "$record" in fields:
        return _RECORDS[fields["$record"]](fields["items"])
    if "$array" not in fields:
        return fields
    dtype = _DTYPES[fields["$array"]]
    if "bytes" in fields:
        flat = np.frombuffer(base64.b64decode(fields["bytes"]), dtype)
    else:
        flat = np.fromiter(fields["items"], dtype)
    if (
        len(fields["shape"]) > 8
        or math.prod(max(1, int(n)) for n in fields["shape"]) > MAX_ELEMENTS
    ):
        raise ValueError("the array is too large")
    return flat.reshape(fields["shape"])


dumps = json.JSONEncoder(default=_pack, separators=(",", ":")).encode
loads = json.JSONDecoder(object_hook=_unpack).decode
