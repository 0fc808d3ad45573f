"""Mistakes and valid variants: runnable versions of an answer, derived from the reference."""

import builtins
import dis
import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from autograder.cases.edits import EditError, apply_edits, follow_renames
from autograder.cases.sources import Definition
from bellmark.judging.probe import Function


@dataclass(frozen=True, eq=False)
class Version:
    """The reference with some of its text replaced."""

    id: str
    _: KW_ONLY
    edits: Mapping[str, str] = field(default_factory=dict)
    """Old text to new, applied in order. Formatting does not matter. If the function lacks the old
    text, its helpers are searched, and the version gets its own copy of the helper that has it."""
    body: str | None = None
    """A whole new body, for a version that shares too little with the reference."""
    above: str = ""
    """Code to put above the function, such as an import."""

    def source(self, reference: Definition) -> str:
        """Return the cell that a student who wrote this version would hand in."""
        return cell_of(reference, self.changed_bodies(reference), self.above)

    def changed_bodies(self, reference: Definition) -> dict[Definition, str]:
        """Return the new body of each function that this version changes."""
        written = {}
        if self.body is not None:
            code = textwrap.dedent(self.body).strip("\n")
            written[reference] = textwrap.indent(code, "    ") + "\n"
        bodies = bodies_of(reference) | written
        try:
            return written | apply_edits(follow_renames(self.edits, bodies), bodies)
        except EditError as error:
            raise ValueError(f"{self.id}: {error} in {reference.name}") from error


def bodies_of(reference: Definition) -> dict[Definition, str]:
    """Return the body of the reference, and then those of its helpers."""
    return {d: d.body for d in reversed(reference.closure) if hasattr(d.node, "body")}


def cell_of(reference: Definition, edited: Mapping[Definition, str], above: str = "") -> str:
    """Return the reference with these new bodies. Edited helpers become private copies."""
    own = [d for d in reference.closure if d is reference or edited.keys() & set(d.closure)]
    text = "\n\n".join(d.head + edited.get(d, d.body) for d in own)
    for helper in own[:-1]:
        text = re.sub(rf"(?<![.\w]){helper.name}\b", f"_{helper.name}_{reference.name}", text)
    return "\n\n\n".join(filter(None, [textwrap.dedent(above).strip(), text]))


@dataclass(frozen=True, eq=False)
class Mistake(Version):
    """A misconception. An answer that behaves like it is shown its hint."""

    hint: str
    _: KW_ONLY
    statement: str = ""
    """What the class report says after "12 of 39", such as "think that ...". It starts with a verb.
    By default it is made from the id."""
    keeps: float | None = None
    """The share of the points that an answer keeps with this mistake alone: SLIP, HALF or LITTLE.
    By default the criteria decide."""
    symptom: Callable[[list[Any]], bool] | None = None
    """A test that recognises the mistake when its outputs differ from one student to the next.
    It is tried only when no other mistake fits."""


@dataclass(frozen=True, eq=False)
class Variant(Version):
    """Another right answer, which must get full marks."""

    _: KW_ONLY
    accepted: bool = False
    """Whether it behaves differently from the reference, so that the judge must allow for it."""


REFERENCE = Version("reference")


def compile_version(version: Version, reference: Definition) -> Function:
    """Compile a version, with the reference's helpers around it."""
    namespace: dict[str, Any] = {"np": np}  # as in every notebook
    exec(_compiled(reference), namespace)
    if version is not REFERENCE:
        exec(compile(version.source(reference), f"<{version.id}>", "exec"), namespace)
    return namespace[reference.name]


function_of = cache(compile_version)


def undefined_names(compiled: Function) -> list[str]:
    """Return the globals that a compiled version or its helpers use, and that nothing defines."""
    own = vars(compiled).values() if inspect.isclass(compiled) else [compiled]
    functions = [f for f in own if inspect.isfunction(f) and f.__code__.co_filename[0] == "<"]
    waiting = [(f.__code__, f.__globals__) for f in functions]
    seen, missing, stored = set(), [], set()
    while waiting:
        code, namespace = waiting.pop()
        if code in seen:
            continue
        seen.add(code)
        waiting += [(inner, namespace) for inner in code.co_consts if isinstance(inner, CodeType)]
        for step in dis.get_instructions(code):
            if step.opname == "STORE_GLOBAL":
                stored.add(step.argval)
            elif step.opname == "LOAD_GLOBAL":
                found = namespace.get(step.argval)
                if inspect.isfunction(found) and found.__globals__ is namespace:
                    waiting.append((found.__code__, namespace))
                elif step.argval not in namespace and not hasattr(builtins, step.argval):
                    missing.append(step.argval)
    return [name for name in missing if name not in stored]


@cache
def _compiled(reference: Definition) -> CodeType:
    return compile(reference.standalone, f"<{reference.name}>", "exec")
