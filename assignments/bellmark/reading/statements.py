"""One top-level statement of a submission, and what it reads, binds and may change."""

import __future__

import ast
import dis
import warnings
from collections.abc import Iterator
from functools import cached_property
from types import CodeType

FILES = "<files>"
"""Stands for the scratch folder, which one statement may fill for another."""
_FILE_NAMES = {"open", "load", "save", "savez", "loadtxt", "savetxt", "read_text", "write_text"}
_FILE_NAMES |= {"mkdir", "makedirs", "savefig"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_COMPUTING = (ast.operator, ast.Compare, ast.If, ast.IfExp, ast.For, ast.While, ast.comprehension)
_IMPORTS = (ast.Import, ast.ImportFrom)


class Statement:
    """Raises what `compile` raises if the statement cannot stand alone."""

    def __init__(self, node: ast.stmt, cell: int, source: str, from_kit: bool = False) -> None:
        self.node, self.cell, self.source, self.from_kit = node, cell, source, from_kit
        # Annotations are left unevaluated, so that a name missing from one costs nothing.
        flags = __future__.annotations.compiler_flag
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.code = compile(ast.Module([node], []), f"cell {cell}", "exec", flags, True)
        self.is_import = isinstance(node, _IMPORTS)
        self.is_function = isinstance(node, _DEFINITIONS)
        self.is_inert = self.is_import or _is_plain_function(node)
        """Whether running it does nothing but bind names."""

    @cached_property
    def _codes(self) -> list[CodeType]:
        codes = [self.code]
        for code in codes:
            codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        return codes

    @cached_property
    def names(self) -> frozenset[str]:
        """Every global and attribute that it mentions: a cheap superset of `reads`."""
        names = frozenset(name for code in self._codes for name in code.co_names)
        names |= self._in_live_annotations
        return names | {FILES} if names & _FILE_NAMES else names

    @cached_property
    def reads(self) -> frozenset[str]:
        loaded = self._operands("LOAD_GLOBAL", "LOAD_NAME")
        return loaded | self._in_live_annotations | self.names & {FILES}

    @cached_property
    def _in_live_annotations(self) -> frozenset[str]:
        """A decorator, such as `dataclass`, may look up the names in annotations."""
        if not getattr(self.node, "decorator_list", None):
            return frozenset()
        return frozenset(n.id for n in _within_annotations(self.node) if isinstance(n, ast.Name))

    @cached_property
    def declared_global(self) -> frozenset[str]:
        return self._operands("STORE_GLOBAL") if "global" in self.source else frozenset()

    def _operands(self, *operations: str) -> frozenset[str]:
        instructions = (i for code in self._codes for i in dis.get_instructions(code))
        return frozenset(i.argval for i in instructions if i.opname in operations)

    @cached_property
    def binds(self) -> frozenset[str]:
        names = set()
        for node in self._top_level():
            if isinstance(node, (*_DEFINITIONS, ast.ClassDef)):
                names.add(node.name)
            elif isinstance(node, ast.alias):
                names.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
            elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
                names.add(node.name)
        return frozenset(names)

    @property
    def only_binds(self) -> bool:
        """Whether it is a definition, or an assignment to plain names."""
        kinds = (*_DEFINITIONS, ast.ClassDef, ast.Assign, ast.AnnAssign)
        return isinstance(self.node, kinds) and not self.alters

    @property
    def place(self) -> str:
        return f"cell {self.cell}, line {self.node.lineno}"

    @property
    def text(self) -> str:
        return "\n".join(self.source.split("\n")[self.node.lineno - 1 : self.node.end_lineno])

    @property
    def deletes(self) -> list[str]:
        targets = self.node.targets if isinstance(self.node, ast.Delete) else []
        return [target.id for target in targets if isinstance(target, ast.Name)]

    @property
    def module(self) -> str:
        """For `from module import name`."""
        return getattr(self.node, "module", None) or ""

    @cached_property
    def alters(self) -> frozenset[str]:
        """The names through which it assigns to an item or an attribute, or sets a setting."""
        roots = set()
        for node in self._top_level():
            if isinstance(node, ast.Attribute | ast.Subscript):
                if not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "")[:3] == "set":
                    roots.add(_root(node))
            elif isinstance(node, ast.Call) and _root(node.func) == "setattr" and node.args:
                roots.add(_root(node.args[0]))
        return frozenset(roots)

    def _top_level(self) -> Iterator[ast.AST]:
        pending: list[ast.AST] = [self.node]
        while pending:
            yield (node := pending.pop())
            if isinstance(node, ast.comprehension):
                pending += [node.iter, *node.ifs]
            elif not isinstance(node, (*_DEFINITIONS, ast.ClassDef, ast.Lambda)):
                pending += ast.iter_child_nodes(node)

    def only_calls(self, name: str) -> bool:
        """Whether every use of the name in this statement is a call of it, or names a type."""
        nodes = list(ast.walk(self.node))
        allowed = set(_within_annotations(self.node))
        allowed |= {n.func for n in nodes if isinstance(n, ast.Call)}
        allowed |= {n.value for n in nodes if isinstance(n, ast.keyword) and n.arg == "dtype"}
        return all(n in allowed for n in nodes if isinstance(n, ast.Name) and n.id == name)

    @property
    def is_check(self) -> bool:
        """Whether it is a call of the student library's checks, and nothing more."""
        called = getattr(self.node.value, "func", None) if isinstance(self.node, ast.Expr) else None
        return getattr(called, "id", "") in ("check", "check_saved")

    @property
    def magic(self) -> list[str]:
        """For a magic, its name and arguments, and the body if it is a cell magic."""
        match self.node:
            case ast.Expr(ast.Call(ast.Attribute(attr="run_line_magic" | "run_cell_magic"), args)):
                return [str(getattr(argument, "value", "")) for argument in args]
        return []

    @property
    def is_constant(self) -> bool:
        """Whether it assigns a number or a string, which nothing can change in place."""
        value = getattr(self.node, "value", None)
        return isinstance(self.node, ast.Assign | ast.AnnAssign) and isinstance(value, ast.Constant)

    @cached_property
    def is_stub(self) -> bool:
        """Whether it defines a function, or a class of them, that has nothing in it yet."""
        return isinstance(self.node, (*_DEFINITIONS, ast.ClassDef)) and _is_empty(self.node)

    @property
    def computes(self) -> bool:
        """Whether it has any arithmetic, comparison, branch or loop, outside its annotations."""
        nodes = set(ast.walk(self.node)).difference(_within_annotations(self.node))
        return any(isinstance(node, _COMPUTING) for node in nodes)


def _within_annotations(node: ast.AST) -> Iterator[ast.AST]:
    for part in ast.walk(node):
        if annotation := getattr(part, "annotation", None) or getattr(part, "returns", None):
            yield from ast.walk(annotation)


def _is_plain_function(node: ast.stmt) -> bool:
    """Decorators and computed defaults run code, and may give the function a state of its own."""
    if not isinstance(node, _DEFINITIONS) or node.decorator_list:
        return False
    defaults = [*node.args.defaults, *node.args.kw_defaults]
    return all(isinstance(default, ast.Constant | ast.Name | None) for default in defaults)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return getattr(node, "id", "")


def _is_empty(node: ast.stmt) -> bool:
    if isinstance(node, (*_DEFINITIONS, ast.ClassDef)):
        return all(map(_is_empty, node.body))
    if isinstance(node, ast.Raise):
        return _root(getattr(node.exc, "func", node.exc) or node) == "NotImplementedError"
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )
