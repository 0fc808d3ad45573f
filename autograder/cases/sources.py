"""The source text of reference functions, and of what they need in order to run elsewhere."""

import ast
import importlib
import importlib.util
import inspect
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from types import ModuleType
from typing import Any, cast

from autograder.common.kit import STAFF_PACKAGES


@dataclass(frozen=True, eq=False)
class Definition:
    """One function, method, class or constant."""

    name: str
    node: ast.stmt
    module: ModuleType

    @cached_property
    def _first_line(self) -> int:
        return min(node.lineno for node in [self.node, *getattr(self.node, "decorator_list", [])])

    @cached_property
    def source(self) -> str:
        return "".join(_lines(self.module)[self._first_line - 1 : self.node.end_lineno])

    @cached_property
    def head(self) -> str:
        """The signature and the docstring."""
        lines = self.source.splitlines(keepends=True)
        return "".join(lines[: _head_end(self.node) - self._first_line + 1])

    @property
    def body(self) -> str:
        return self.source.removeprefix(self.head)

    @cached_property
    def functions(self) -> list["Definition"]:
        """The function itself, or each method of the class."""
        nodes = self.node.body if isinstance(self.node, ast.ClassDef) else [self.node]
        return [Definition(n.name, n, self.module) for n in nodes if isinstance(n, ast.FunctionDef)]

    def with_bodies(self, template: str) -> str:
        """Return the source with each function's body replaced by the template.

        The template may use `{indent}` and `{body}`.
        """
        source = self.source
        for function in self.functions:
            indent = " " * cast(ast.FunctionDef, function.node).body[0].col_offset
            body = template.format(indent=indent, body=function.body)
            source = source.replace(function.source, function.head + body, 1)
        return source

    @cached_property
    def stub(self) -> str:
        """The source with each function's body left for the student to write."""
        return self.with_bodies("{indent}# YOUR CODE HERE\n{indent}raise NotImplementedError\n")

    @cached_property
    def needs(self) -> list["Definition | str"]:
        """The staff definitions that it names, and an import statement for each other global."""
        names = dict.fromkeys(n.id for n in ast.walk(self.node) if isinstance(n, ast.Name))
        found = (_resolve(self.module, name) for name in names if name != self.name)
        return [need for need in found if need is not None]

    @cached_property
    def closure(self) -> list["Definition"]:
        """Every definition that it needs, each after its own needs, and itself last."""
        ordered: list[Definition] = []
        seen = set()

        def visit(definition: Definition) -> None:
            seen.add(definition)
            for need in definition.needs:
                if isinstance(need, Definition) and need not in seen:
                    visit(need)
            ordered.append(definition)

        visit(self)
        return ordered

    @cached_property
    def imports(self) -> list[str]:
        return sorted({need for d in self.closure for need in d.needs if isinstance(need, str)})

    @cached_property
    def standalone(self) -> str:
        """A program that defines it with no help from a staff package."""
        return "\n".join([*self.imports, *(definition.source for definition in self.closure)])


def definition_of(thing: Any) -> Definition:
    """Return the definition of a function or class that stands at the top level of its file."""
    found = _resolve(sys.modules[thing.__module__], thing.__name__)
    if not isinstance(found, Definition):
        raise ValueError(f"{thing.__name__} must be defined at the top level of its file")
    return found


@cache
def _lines(module: ModuleType) -> list[str]:
    return inspect.getsource(module).splitlines(keepends=True)


@cache
def _statements(module: ModuleType) -> list[ast.stmt]:
    return ast.parse("".join(_lines(module))).body


def _head_end(node: Any) -> int:
    if ast.get_docstring(node) is None:
        raise ValueError(f"{node.name} needs a docstring: it is all that the stub will say")
    return node.body[0].end_lineno


@cache
def _resolve(module: ModuleType, name: str) -> Definition | str | None:
    for node in reversed(_statements(module)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                if (alias.asname or alias.name.partition(".")[0]) == name:
                    return _imported(module, node, alias)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            if node.name == name:
                return Definition(name, node, module)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if any(getattr(n, "id", "") == name for t in targets for n in ast.walk(t)):
                return Definition(name, node, module)
    return None


def _imported(
    module: ModuleType, node: ast.Import | ast.ImportFrom, alias: ast.alias
) -> Definition | str | None:
    if isinstance(node, ast.Import):
        return ast.unparse(ast.Import([alias]))
    origin = importlib.util.resolve_name("." * node.level + (node.module or ""), module.__package__)
    if node.level or origin.partition(".")[0] in STAFF_PACKAGES:
        return _resolve(importlib.import_module(origin), alias.name)
    return ast.unparse(ast.ImportFrom(origin, [alias], 0))
