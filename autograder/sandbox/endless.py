"""Stop a `while` loop that is sure never to end, without waiting for the time limit.

If all that a loop can read is the same on two of its turns, it will go round for ever. Whenever
some of that cannot be seen, such as a clock or a generator, the loop is left to the time limit.
"""

import ast
import builtins
import copy
import dis
import inspect
import io
import itertools
import math
import pickle
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from bellmark.types import Model, Transition

_TURNS = "__bellmark_turns__"
FIRST_LOOK = 60
"""Later looks are twice as far apart each time, so that most short cycles divide the gap."""
SHARE_OF_TIME = 0.03
"""Looking takes no more of the process's time, so that it cannot make a right answer too slow."""
MAX_STATE_BYTES = 2**20
_STATELESS = (np, math, copy, Model, Transition)
# Through these, code can reach state that none of its variables shows.
_UNSEEN_NAMES = re.compile(r"rand.*|datetime64|base|open|eval|exec|.etattr|vars|(glob|loc)als|__.*")
_UNSEEN_OPS = {dis.opmap["IMPORT_NAME"], dis.opmap["STORE_ATTR"]}
_PAUSES = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def with_loops_watched(node: ast.stmt) -> ast.stmt:
    """Return a copy in which `while test:` is `for () in turns(): if not test: break`."""
    node = copy.copy(node)
    for field in _BLOCKS:
        if block := getattr(node, field, None):
            setattr(node, field, [with_loops_watched(part) for part in block])
    if not isinstance(node, ast.While) or node.orelse:
        return node
    leave = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Break()], [])
    turns = ast.Call(ast.Name(_TURNS, ast.Load()), [], [])
    loop = ast.copy_location(ast.For(ast.Tuple([], ast.Store()), turns, [leave], []), node)
    ast.fix_missing_locations(loop).body += node.body
    return loop


def watch_loops(on_endless: Callable[[], None]) -> None:
    """Let the code that `with_loops_watched` made run in this process."""
    seconds_looking = 0.0

    def turns() -> Iterator[tuple[()]]:
        nonlocal seconds_looking
        gap, before = FIRST_LOOK, None
        while True:
            yield from itertools.repeat((), gap)
            gap, now = 2 * gap, time.process_time()
            if seconds_looking < SHARE_OF_TIME * (1 + now):
                state = _state_of(sys._getframe(1))
                if state is not None and state == before:
                    on_endless()
                before = state
                seconds_looking += time.process_time() - now

    vars(builtins)[_TURNS] = turns


def _state_of(frame: FrameType) -> bytes | None:
    could_overflow = sys.getrecursionlimit() > 5000  # the C stack, while pickling
    if frame.f_code.co_flags & _PAUSES or threading.active_count() > 1 or could_overflow:
        return None
    state = _SmallBuffer()
    try:
        _StatePickler(state).dump((_globals_of(frame.f_code, frame.f_globals), _locals_of(frame)))
    except (pickle.PicklingError, RecursionError, ValueError):  # the last, for an empty closure
        return None
    return state.getvalue()


def _locals_of(frame: FrameType) -> dict[str, Any]:
    if frame.f_locals is frame.f_globals:
        return {}
    own = dict(frame.f_locals)
    if sys.version_info < (3, 13) and frame.f_code.co_flags & inspect.CO_OPTIMIZED:
        frame.f_locals.clear()  # a copy, whose references would make `array.resize` fail
    return own


def _globals_of(code: CodeType, namespace: dict[str, Any]) -> list[Any]:
    names = [name for name in code.co_names if name != _TURNS]
    if any(map(_UNSEEN_NAMES.fullmatch, names)) or _UNSEEN_OPS.intersection(code.co_code[::2]):
        raise pickle.PicklingError
    inner = [_globals_of(c, namespace) for c in code.co_consts if isinstance(c, CodeType)]
    return [{name: namespace[name] for name in names if name in namespace}, *inner]


class _StatePickler(pickle.Pickler):
    """Besides the built-in numbers and containers, it takes only what it can see all of."""

    def reducer_override(self, value: Any) -> Any:
        parts: Any
        if value is tuple:
            return NotImplemented
        if any(value is stateless for stateless in _STATELESS):
            parts = id(value)
        elif type(value) in (range, slice):
            parts = (value.start, value.stop, value.step)
        elif type(value) in (Model, Transition):
            parts = tuple(value)
        elif type(value) is np.ndarray or isinstance(value, np.number | np.bool_):
            if value.dtype.hasobject or value.nbytes > MAX_STATE_BYTES:
                raise pickle.PicklingError
            parts = (value.dtype.str, value.shape, value.tobytes())
        elif type(value) is FunctionType:
            closure = [cell.cell_contents for cell in value.__closure__ or ()]
            kept = (closure, value.__defaults__, value.__kwdefaults__, vars(value))
            parts = (id(value.__code__), kept, _globals_of(value.__code__, value.__globals__))
        else:
            raise pickle.PicklingError
        return tuple, (), [parts]  # as its state, which may refer back to the value


class _SmallBuffer(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() > MAX_STATE_BYTES:
            raise pickle.PicklingError
        return super().write(data)
