"""Run a program's statements as their author meant them, whatever order the cells are in."""

import builtins
import linecache
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any, TypeAlias

Error: TypeAlias = dict[str, str]


def remember_sources(sources: Mapping[str, str]) -> None:
    """Let tracebacks quote the cells, which are given by their file names."""
    for name, source in sources.items():
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)


def run_statements(
    namespace: dict[str, Any],
    binds: Sequence[frozenset[str]],
    execute: Callable[[int], Error | None],
    protected: Sequence[str],
    pinned: Mapping[str, Any],
) -> dict[int, Error]:
    """Return the error of each statement that failed, by its position.

    Args:
        binds: The names that each statement binds.
        execute: Runs the statement at a position in `namespace`, and returns its error.
        protected: Names that keep the last function or module that they held.
        pinned: Values that no statement may replace.
    """
    namespace.update(pinned)
    usable = {name: vars(builtins)[name] for name in protected if name in vars(builtins)}
    errors: dict[int, Error] = {}
    bound_at: dict[str, int] = {}
    pending = list(range(len(binds)))
    while pending:
        for index in pending:
            if error := execute(index):
                errors[index] = error
            else:
                errors.pop(index, None)
                bound_at |= dict.fromkeys(binds[index], index)
            namespace.update(pinned)
            for name in binds[index].intersection(protected):
                value = namespace.get(name)
                if callable(value) or isinstance(value, ModuleType):
                    usable[name] = value
        # Cells are often run out of order, so what lacked a name gets another turn.
        waiting = [
            index
            for index, error in sorted(errors.items())
            if error["type"] == "NameError"
            and all(bound_at.get(name, index) <= index for name in binds[index])
        ]
        pending = waiting if len(waiting) < len(pending) else []
    namespace.update(usable)
    return errors
