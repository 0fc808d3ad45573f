"""Make cases that differ from a public one in a single argument, to see if an answer ignores it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bellmark.judging.compare import Tolerance, close
from bellmark.judging.diagnosis import call_of
from bellmark.judging.general import ENDINGS
from bellmark.judging.plain import dumps, loads
from bellmark.judging.probe import Arguments, Function, run_calls
from bellmark.types import Model, Transition

PROBES_FOR_EACH = 5
"""They are spread over the cases, since an argument may matter to an answer in only some."""
MAX_CHARACTERS = 6000


def probes_of(cases: list[dict[str, Any]], reference: Function) -> list[list[Any]]:
    """Return each probe's argument name, its case's position, and the arguments that it changes."""
    if isinstance(reference, type):  # the arguments and the result are then the harness's own
        return []
    probes: dict[str, list[list[Any]]] = {}
    for at, case in enumerate(cases):
        tolerance = Tolerance(max(100 * case["tolerance"][0], 0.01), 0.01)
        (before,) = run_calls(reference, [call_of(case, at)])
        for name, changes in _changes(case["arguments"]):
            found = probes.setdefault(name, [])
            if len(dumps(changes)) < MAX_CHARACTERS:
                (after,) = run_calls(reference, [call_of(case, at, changes)])
                is_changed = not close(loads(dumps(after)), loads(dumps(before)), tolerance)
                if is_changed and "error" not in after:
                    found.append([name, at, changes])
    return [probe for found in probes.values() for probe in _spread(found)]


def _spread(probes: list[list[Any]]) -> list[list[Any]]:
    places = np.linspace(0, len(probes) - 1, min(len(probes), PROBES_FOR_EACH))
    return [probes[round(place)] for place in places]


def _changes(arguments: Arguments) -> Iterator[tuple[str, Arguments]]:
    swapped = _with_endings_swapped(arguments)
    yield ENDINGS, {k: v for k, v in swapped.items() if dumps(v) != dumps(arguments[k])}
    for name, value in arguments.items():
        if isinstance(value, Model):
            yield f"{name}.terminal", {name: value._replace(terminal=_other(value.terminal))}
        elif isinstance(value, dict) and value.get("build") in ("batch", "rollout"):
            for field in (key for key in value if key != "build"):
                yield f"{name}.{field}", {name: value | {field: _other(value[field])}}
        elif not name.startswith(("_", "n_")):
            yield name, {name: _other(value)}


def _other(value: Any) -> Any:
    """Return another value of the same sort, or the same one if that is not easy."""
    match value:
        case bool():
            return not value
        case int():
            return value - 1 if value > 1 else value + 1
        case float():
            return round(0.6 * value, 4) or 0.3
        case np.ndarray() if value.dtype == bool:
            return np.zeros_like(value)
        case np.ndarray() if value.ndim:
            return np.roll(value, 1, axis=tuple(range(value.ndim)))
        case {"build": "tensor", "values": values}:
            return value | {"values": _other(values)}
        case {"build": "network", "weights": weights}:
            return value | {"weights": [-layer / 2 for layer in weights]}
        case [{"build": _}, *_]:
            return type(value)(map(_other, value))
    return value


def _with_endings_swapped(value: Any) -> Any:
    match value:
        case Transition():
            return value._replace(terminated=value.truncated, truncated=value.terminated)
        case {"terminated": terminated, "truncated": truncated}:
            return value | {"terminated": truncated, "truncated": terminated}
        case {"steps": [[_, _, _, bool(), bool()], *_] as steps}:
            return value | {"steps": [(*step[:3], step[4], step[3]) for step in steps]}
        case dict():
            return {key: _with_endings_swapped(item) for key, item in value.items()}
        case list():
            return [_with_endings_swapped(item) for item in value]
    return value
