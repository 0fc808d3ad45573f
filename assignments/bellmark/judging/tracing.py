"""Record the numbers that a function computes in one call, and where it computes them.

The function and its helpers are recompiled from their source, with a note taken of each expression
and each assignment. Their own code is put back afterwards.
"""

import ast
import contextlib
import inspect
import linecache
from collections.abc import Iterator
from functools import lru_cache, partial
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from bellmark.judging.compare import as_numbers
from bellmark.judging.plain import plain
from bellmark.judging.probe import Call, Function, probe, seed_everything
from bellmark.types import Array

MAX_NOTES = 3000
MAX_ENTRIES = 64
"""Larger arrays are not recorded."""

_COMPUTED = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Subscript, ast.IfExp, ast.ListComp)


class Site(NamedTuple):
    """A place in the code that gives a value."""

    role: str
    """One of "expression", "assigned" and "returned"."""
    node: ast.expr
    """The expression, or what is assigned to."""
    source: ast.AST
    """What the value is computed from."""
    function: str


class Note(NamedTuple):
    """One value that a site gave. `entry` is the index, if it assigned to part of an array."""

    site: Site
    value: Array | None
    entry: Any


class Trace(NamedTuple):
    """The notes of one call, in order. It is not `whole` if some of the call went unrecorded."""

    notes: list[Note]
    whole: bool


class _Enough(BaseException):
    """Stops a long call, or a harness that would call the function thousands of times."""


def first_call(fn: Function, call: Call) -> tuple[Any, ...] | None:
    """Call `fn` once, as the case's harness does. Return its arguments, or None if it raised."""
    given: list[tuple[Any, ...]] = []

    def once(*arguments: Any) -> None:
        fn(*arguments)
        given.append(arguments)
        raise _Enough

    seed_everything(call.seed)
    probe(once, call)
    return given[0] if given else None


def functions_used(fn: Function) -> list[FunctionType]:
    """Return the function and those of its file that it names, each after its own helpers."""
    seen: set[FunctionType] = set()

    def visit(each: Any, home: dict[str, Any] | None) -> Iterator[FunctionType]:
        each = inspect.unwrap(each) if inspect.isfunction(each) else None
        if not inspect.isfunction(each) or each in seen:
            return
        if home is None or each.__globals__ is home:
            seen.add(each)
            for name in _names_in(each.__code__):
                yield from visit(each.__globals__.get(name), each.__globals__)
            yield each

    return list(visit(fn, None))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


def trace(fn: Function, call: Call, source: str | None = None) -> Trace:
    """Run `fn` once on the case. `source` is the text of its file, if Python does not have it."""
    notes: list[Note] = []

    def note(sites: list[Site], site: int, value: Any, entry: Any = None) -> Any:
        if len(notes) < MAX_NOTES:
            notes.append(Note(sites[site], _small_floats(value), entry))
            if len(notes) == MAX_NOTES:  # only once, since a loop may catch it and go on
                raise _Enough
        return value

    functions = functions_used(fn)
    whole = bool(functions)
    with contextlib.ExitStack() as restore:
        for function in functions:
            code = function.__code__
            lines = source.splitlines(True) if source else linecache.getlines(code.co_filename)
            try:
                text = "".join(lines[code.co_firstlineno - 1 :])
                function.__code__, sites = _with_notes(code, text)
            except Exception:  # it has no source, or it is a lambda or a closure
                whole = False
                continue
            function.__globals__[_note_name(code)] = partial(note, sites)
            restore.callback(function.__globals__.pop, _note_name(code), None)
            restore.callback(setattr, function, "__code__", code)
        returned = first_call(fn, call) is not None
    return Trace(notes, whole and returned and len(notes) < MAX_NOTES)


def _small_floats(value: Any) -> Array | None:
    """Return a copy of a float or a small array of them. Anything else gives None."""
    with contextlib.suppress(Exception):
        if isinstance(value, list) and len(value) <= MAX_ENTRIES:
            is_small = all(isinstance(item, int | float | np.number) for item in value)
        else:
            is_small = isinstance(value, float) or np.prod(value.shape) <= MAX_ENTRIES
        if is_small and (array := np.asarray(plain(value))).dtype.kind == "f" and array.size:
            return as_numbers(array)
    return None


def _note_name(code: CodeType) -> str:
    return f"_bellmark_note_{code.co_name}_{code.co_firstlineno}"


@lru_cache(maxsize=64)
def _with_notes(code: CodeType, text: str) -> tuple[CodeType, list[Site]]:
    """`text` is the file from the function's first line on."""
    text = "".join(inspect.getblock(text.splitlines(True)))
    header = "if True:\n" * text[0].isspace()
    tree = ast.parse("\n" * (code.co_firstlineno - 1 - bool(header)) + header + text)
    node = next(node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    if node.name != code.co_name:
        raise ValueError("the source is another function's")
    taker = _NoteTaker(_note_name(code))
    noted = ast.Module([taker.copy(node, node.name)], [])
    compiled = compile(ast.fix_missing_locations(noted), code.co_filename, "exec")
    inner = (each for each in compiled.co_consts if isinstance(each, CodeType))
    return next(each for each in inner if each.co_name == code.co_name), taker.sites


class _NoteTaker:
    """Copies a syntax tree with notes added. The sites keep the nodes as they were written."""

    def __init__(self, note_name: str) -> None:
        self.note_name = note_name
        self.sites: list[Site] = []

    def copy(self, node: Any, function: str) -> Any:
        if isinstance(node, list):
            return [
                new
                for item in node
                for new in (self.copy(item, function), *self._after(item, function))
            ]
        if not isinstance(node, ast.AST) or isinstance(node, ast.pattern):
            return node
        function = node.name if isinstance(node, ast.FunctionDef) else function
        fields = {name: self.copy(child, function) for name, child in ast.iter_fields(node)}
        new: Any = ast.copy_location(type(node)(**fields), node)
        if isinstance(node, ast.Return) and node.value:
            new.value = self._noted(Site("returned", node.value, node.value, function), new.value)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, _COMPUTED) and is_read:
            return self._noted(Site("expression", node, node, function), new)
        return new

    def _after(self, statement: Any, function: str) -> Iterator[ast.stmt]:
        """Yield a note of each name or entry that the statement assigns to."""
        if not isinstance(statement, ast.Assign | ast.AugAssign | ast.AnnAssign):
            return
        if statement.value is None:
            return
        source = statement if isinstance(statement, ast.AugAssign) else statement.value
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        for target in (each for group in targets for each in getattr(group, "elts", [group])):
            # Reading the target again must have no effect of its own.
            has_call = any(isinstance(part, ast.Call) for part in ast.walk(target))
            if isinstance(target, ast.Name | ast.Subscript) and not has_call:
                value = ast.parse(ast.unparse(target), mode="eval").body
                entry = [value.slice] if isinstance(value, ast.Subscript) else []
                site = Site("assigned", target, source, function)
                yield ast.Expr(self._noted(site, value, *entry))

    def _noted(self, site: Site, *arguments: ast.expr) -> ast.expr:
        self.sites.append(site)
        number = ast.Constant(len(self.sites) - 1)
        noted = ast.Call(ast.Name(self.note_name, ast.Load()), [number, *arguments], [])
        return ast.copy_location(noted, site.node)
