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

from autograder.cases.sources import Definition
from bellmark.judging.probe import Function


@dataclass(frozen=True, eq=False)
class Version:
    """The reference with some of its text replaced."""

    id: str
    _: KW_ONLY
    edits: Mapping[str, str] = field(default_factory=dict)
    """Old text to new, in order. Text that the function lacks is sought in its helpers, and the
    version then gets private copies of those, so that no other question is touched."""
    body: str | None = None
    """A whole new body, for a version that shares too little with the reference."""
    above: str = ""
    """Code to stand above the function, such as an import."""

    def source(self, reference: Definition) -> str:
        """Return the cell that a student who wrote this version would hand in."""
        bodies = {d: d.body for d in reversed(reference.closure) if hasattr(d.node, "body")}
        if self.body is not None:
            code = textwrap.dedent(self.body).strip("\n")
            bodies[reference] = textwrap.indent(code, "    ") + "\n"
        edited = {reference}
        for old, new in self.edits.items():
            holder = next((d for d, body in bodies.items() if old in body), None)
            if holder is None or bodies[holder].count(old) != 1:
                raise ValueError(f"{self.id}: {old!r} must occur exactly once in {reference.name}")
            bodies[holder] = bodies[holder].replace(old, new)
            edited.add(holder)
        own = [d for d in reference.closure if edited.intersection(d.closure)]
        text = "\n\n".join(d.head + bodies[d] for d in own)
        for helper in own[:-1]:
            text = re.sub(rf"(?<![.\w]){helper.name}\b", f"_{helper.name}_{reference.name}", text)
        return "\n\n\n".join(filter(None, [textwrap.dedent(self.above).strip(), text]))


@dataclass(frozen=True, eq=False)
class Mistake(Version):
    """A misconception. An answer that behaves like it is shown its hint."""

    hint: str
    _: KW_ONLY
    symptom: Callable[[list[Any]], bool] | None = None
    """Recognises a mistake whose outputs differ from one student to the next. It is asked only
    when no other mistake fits."""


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
