"""Cut a cell into the smallest statements that can be run or skipped by themselves."""

import ast
import copy
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bellmark.reading.statements import Statement
from bellmark.reading.syntax import WRAPPING_MAGICS, Broken, parse_cell

_WRAPPERS = ("experiment()", "bellmark.experiment()", "__name__ == '__main__'")


class ReadCell(NamedTuple):
    statements: list[Statement]
    broken: list[Broken]
    unreached: set[Statement]
    """Those whose names Jupyter would never bind, as in a cell with a syntax error."""


def read_cell(source: str, number: int, from_kit: bool) -> ReadCell:
    nodes, broken = parse_cell(source)
    statements = []
    for node in _smallest(nodes, open_blocks=not from_kit):
        try:
            statements.append(Statement(node, number, source, from_kit))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line, problem = getattr(error, "lineno", None), getattr(error, "msg", "too complex")
            # A kernel allows `await` outside a function.
            is_ours = not isinstance(error, SyntaxError) or "'await' outside function" in problem
            name = getattr(node, "name", None)
            broken.append(Broken(line or node.lineno, problem, name, past_a_limit=is_ours))
    if broken or re.match(r"\s*%%timeit\b", source):
        return ReadCell(statements, broken, set(statements))
    stop = next((at for at, s in enumerate(statements) if _always_raises(s.node)), len(statements))
    return ReadCell(statements, broken, set(statements[stop:]))


def _smallest(nodes: Iterable[ast.stmt], open_blocks: bool) -> Iterator[ast.stmt]:
    """A missing module, or a long training run, then takes no other name with it."""
    for node in nodes:
        match node:
            case ast.Import() | ast.ImportFrom():
                for alias in node.names:
                    part = copy.copy(node)
                    part.names = [alias]
                    yield part
            case (
                ast.With(items=[ast.withitem(context_expr=head, optional_vars=None)])
                | ast.If(test=head)
            ) if open_blocks and _is_wrapper(head):
                yield from _smallest(node.body, open_blocks)
            case ast.Expr(
                ast.Call(
                    func=ast.Attribute(attr="run_cell_magic" | "run_line_magic" as method),
                    args=[ast.Constant(str(magic)), *arguments],
                )
            ) if magic in (WRAPPING_MAGICS if method == "run_cell_magic" else ["time"]):
                # This is how nbconvert writes a magic into a script.
                text = "\n".join(str(getattr(each, "value", "")) for each in arguments)
                inner, _ = parse_cell(f"%%{magic} {text}" if method == "run_cell_magic" else text)
                moved = (ast.increment_lineno(each, node.lineno - 1) for each in inner)
                yield from _smallest(moved, open_blocks)
            case _:
                yield node


def _is_wrapper(head: ast.expr) -> bool:
    try:
        return ast.unparse(head) in _WRAPPERS
    except RecursionError:
        return False


def _always_raises(node: ast.stmt) -> bool:
    is_false = isinstance(node, ast.Assert) and not getattr(node.test, "value", True)
    return is_false or isinstance(node, ast.Raise)
