"""The harnesses of a Replay question, and two faults of a loop that one short run cannot show."""

import contextlib
import dis
import inspect
import pickle
from collections.abc import Iterator
from types import CodeType
from typing import Any

from bellmark.harnesses import recording
from bellmark.harnesses.seeding import IN_A_ROW, Seeds, fresh_seeds, repeats_a_seed
from bellmark.judging import probe
from bellmark.judging.probe import Arguments, Function, Observation

FAULTS = {
    "seeds": "It seeds a generator with the same number each time, so those draws would repeat.",
    "limits": "It leaves a long episode before the environment has ended it.",
}
"""The parts that `audit` reports, and what each means if it is true."""

LOWEST_LIMIT, HIGHEST_LIMIT = 20, 2000


def play(fn: Function, arguments: Arguments) -> Observation:
    """Like `recording.play`, with the loop's own seeds replaced by fresh ones."""
    with fresh_seeds(fn):
        return recording.play(fn, arguments)


def repeat(fn: Function, arguments: Arguments, harness: str, n: int) -> Observation:
    """Like `probe.repeat`, with fresh seeds. Each outcome also has the parts of `audit`."""
    with fresh_seeds(fn):
        tally = probe.repeat(fn, arguments, harness, n)["tally"]
    faults = audit(fn, arguments)
    return {"tally": [[seen | faults, count] for seen, count in tally]}


def audit(fn: Function, arguments: Arguments) -> Observation:
    """Parts: those of `FAULTS`, each true or false."""
    return {"seeds": _has_constant_seed(fn, arguments), "limits": _has_step_limit(fn, arguments)}


def _copy(arguments: Arguments) -> Arguments:
    shared = {"rng": arguments["rng"]} if "rng" in arguments else {}
    return pickle.loads(pickle.dumps(arguments | dict.fromkeys(shared))) | shared


def _has_constant_seed(fn: Function, arguments: Arguments) -> bool:
    runs: list[Seeds] = []
    for _ in range(2 * IN_A_ROW):
        # An error is judged on the ordinary run.
        with fresh_seeds(fn) as seeds, contextlib.suppress(Exception):
            recording.play(fn, _copy(arguments))
        runs.append(seeds)
        if not runs[0] or repeats_a_seed(runs):
            return bool(runs[0])
    return False


def _has_step_limit(fn: Function, arguments: Arguments) -> bool:
    """Play an episode that outlasts each number in the code. Most answers hold no such number."""
    limits = [x for x in _numbers_in(fn, {}, set()) if LOWEST_LIMIT <= x <= HIGHEST_LIMIT]
    if not limits:
        return False
    script = arguments["env"]
    s, length = script["steps"][0][0], int(max(limits)) + 3
    env = recording.ScriptedEnv(**script | {"steps": [(s, 0.0, s, False, False)] * length})
    with fresh_seeds(fn), contextlib.suppress(Exception):  # such as a RecursionError
        recording.play(fn, _copy(arguments) | {"env": env})
        return LOWEST_LIMIT - 1 <= len(env.actions) < length
    return False


def _numbers_in(value: Any, names: dict[str, Any], seen: set[int]) -> Iterator[float]:
    """Yield the numbers in a function's code and defaults, and in the globals that it uses."""
    if id(value) in seen:
        return
    seen.add(id(value))
    inner: list[Any] = []
    if isinstance(value, int | float):
        yield value
    elif isinstance(value, CodeType):
        inner = [*value.co_consts, *(names.get(name) for name in value.co_names)]
        inner += _small_integers(value)
    elif isinstance(value, tuple):
        inner = list(value[:100])
    elif inspect.isfunction(value) and (not names or value.__globals__ is names):
        names = value.__globals__
        inner = [value.__code__, value.__defaults__, *(value.__kwdefaults__ or {}).values()]
    for each in inner:
        yield from _numbers_in(each, names, seen)


def _small_integers(code: CodeType) -> list[int]:
    """From Python 3.14, these are part of an instruction, and not among the constants."""
    loads = dis.opmap.get("LOAD_SMALL_INT")
    return [n for op, n in zip(code.co_code[::2], code.co_code[1::2], strict=True) if op == loads]
