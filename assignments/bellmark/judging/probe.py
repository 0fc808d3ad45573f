"""Run one function on one case, and return what happened as plain data.

A *harness* turns a case's plain arguments into live ones, calls the function, and returns an
*observation*: a dict of named parts. The part "error" is reserved for an exception.
"""

import operator
import os
import pickle
import pkgutil
import random
import re
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from functools import cache
from types import FrameType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bellmark.judging.plain import dumps, loads, plain
from bellmark.judging.surroundings import outside_cause
from bellmark.reading.modules import OwnModules

Function: TypeAlias = Callable[..., Any]
Arguments: TypeAlias = dict[str, Any]
Observation: TypeAlias = dict[str, Any]

_entropy = random.Random()
harness_named = cache(pkgutil.resolve_name)


class Call(NamedTuple):
    """One case, ready to run."""

    harness: str
    """The harness, as `module:function`."""
    arguments: bytes
    """Pickled by whoever made the case, so that each run gets a copy of its own."""
    seed: int
    options: dict[str, Any]


def repeatable_entropy() -> None:
    """Make generators that are built without a seed follow `seed_everything` from now on."""
    vars(np.random.bit_generator)["randbits"] = _entropy.getrandbits


def seed_everything(seed: int) -> None:
    """Seed every global source of randomness, each with a stream of its own."""
    _entropy.seed(seed)
    random.seed(_entropy.getrandbits(64))
    np.random.seed(_entropy.getrandbits(32))
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(_entropy.getrandbits(63))


def probe(fn: Function, call: Call, **live: Any) -> Observation:
    """Run `fn` on the case. A parameter named `rng` gets a seeded generator.

    `live` replaces arguments by name.
    """
    harness = harness_named(call.harness)
    arguments = pickle.loads(call.arguments)
    if "rng" in arguments and "rng" not in live:
        arguments["rng"] = np.random.default_rng(call.seed)
    try:
        return harness(fn, arguments | live, **call.options)
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # exit() is an accident like any other
        return {"error": describe_error(error, fn)}


def run_calls(fn: Function, calls: list[Call]) -> list[Observation]:
    """Probe each case from a random state that depends on that case alone."""
    observations = []
    for call in calls:
        seed_everything(call.seed)
        observations.append(probe(fn, call))
    return observations


def describe_error(error: BaseException, fn: Function | None = None) -> dict[str, str]:
    """Return the error's type, its message, and the last line of the student's that it passed."""
    # A class has no globals, but its methods do.
    functions: Any = vars(fn).values() if isinstance(fn, type) else [fn]
    own_globals = [each.__globals__ for each in functions if hasattr(each, "__globals__")]
    where = function = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if any(frame.f_globals is each for each in own_globals) or is_students(frame):
            where, function = describe_line(frame, line), function_of(frame)
    fields = {"message": str(error), "where": where, "function": function}
    fields |= {"outside cause": cause} if (cause := outside_cause(error)) else {}
    return {"type": type(error).__name__} | {key: text[:300] for key, text in fields.items()}


def is_students(frame: FrameType) -> bool:
    is_own_module = isinstance(frame.f_globals.get("__loader__"), OwnModules)
    return is_own_module or frame.f_globals.get("__name__") == "__main__"


def describe_line(frame: FrameType, line: int) -> str:
    summary = traceback.FrameSummary(frame.f_code.co_filename, line, "")
    where = f"line {line} of {_place(summary.filename)}, in {function_of(frame)}"
    return f"{where}: {summary.line}" if summary.line else where


def function_of(frame: FrameType) -> str:
    """Return the name of the running function, with its class if it is a method."""
    name = frame.f_code.co_name
    return f"{type(frame.f_locals['self']).__name__}.{name}" if "self" in frame.f_locals else name


def _place(filename: str) -> str:
    # A kernel names each cell's code after a temporary file, which tells its author nothing.
    in_kernel = re.search(r"ipykernel_\d+|ipython-input", filename)
    return "its cell" if in_kernel else os.path.basename(filename)


def _fingerprint(value: Any) -> bytes:
    return value.tobytes() if type(value) is np.ndarray else pickle.dumps(value)


def call(fn: Function, arguments: Arguments) -> Observation:
    """The default harness. Parts: "value", and "changed", the arguments that were modified."""
    before = {
        name: _fingerprint(value)
        for name, value in arguments.items()
        if isinstance(value, np.ndarray | list | tuple | dict)
    }
    value = fn(*arguments.values())
    changed = [name for name, was in before.items() if _fingerprint(arguments[name]) != was]
    return {"value": plain(value), "changed": changed}


def _as_choice(value: Any) -> str:
    try:
        return str(operator.index(value))
    except TypeError:
        return f"{value:.3g} (a float)" if isinstance(value, float | np.floating) else "no integer"


def sample(fn: Function, arguments: Arguments, n: int) -> Observation:
    """Call a function that draws an integer n times. Part: "tally", pairs of outcome and count."""
    values = list(arguments.values())
    arrays = [
        (position, name, value, value.tobytes())
        for position, (name, value) in enumerate(arguments.items())
        if isinstance(value, np.ndarray)
    ]
    drawn = []
    for _ in range(n):
        outcome = [_as_choice(fn(*values))]
        for position, name, array, was in arrays:
            if values[position].tobytes() != was:
                outcome.append(name)
                values[position] = np.frombuffer(was, array.dtype).reshape(array.shape).copy()
        drawn.append(tuple(outcome))
    counts = Counter(drawn).most_common(64)
    return {"tally": [[{"value": value, "changed": changed}, k] for (value, *changed), k in counts]}


def repeat(fn: Function, arguments: Arguments, harness: str, n: int) -> Observation:
    """Run another harness n times with one generator. Part: "tally", as for `sample`."""
    shared = {"rng": arguments["rng"]} if "rng" in arguments else {}
    frozen = pickle.dumps(arguments | dict.fromkeys(shared))
    once = harness_named(harness)
    counts = Counter(dumps(once(fn, pickle.loads(frozen) | shared)) for _ in range(n))
    return {"tally": [[loads(outcome), k] for outcome, k in counts.items()]}


def answer(fn: Function, arguments: Arguments) -> Observation:
    """The harness for a pencil-and-paper answer. A dict's keys are its parts; else "value"."""

    def tidy(value: Any) -> Any:
        if isinstance(value, str):
            return value.strip().strip("().").lower()
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return sorted({tidy(item) for item in value})
        return value

    value = plain(fn())
    parts = value if isinstance(value, dict) else {"value": value}
    return {key: tidy(item) for key, item in parts.items() if key not in ("error", "tally")}
