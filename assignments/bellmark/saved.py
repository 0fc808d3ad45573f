"""Load the functions of a saved notebook, without its experiments, for the public tests."""

import ast
import contextlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from bellmark.checking import _time_limit

_NOT_NEEDED = re.compile(r"with experiment\(|check\w*\(|grader\b|import otter")
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%time +|(%%?[a-z]\w*\b.*|!(?!=).*))")


def load_notebook(path: Path) -> dict[str, Any]:
    """Run each statement and return the globals. One that fails is reported, and passed over."""
    module = sys.modules["saved_notebook"] = ModuleType("saved_notebook")
    namespace = vars(module)
    for where, statement in _statements(path):
        code = ast.unparse(statement)
        is_stub = re.search(r"\n +raise NotImplementedError(\(\))?$", code)
        if _NOT_NEEDED.match(code) or (is_stub and getattr(statement, "name", "") in namespace):
            continue
        try:
            with _time_limit():
                exec(compile(ast.Module([statement], []), where, "exec"), namespace)
        except (Exception, SystemExit) as error:
            print(f"{where}, line {statement.lineno}: {error!r}")
    return namespace


def _statements(path: Path) -> Iterator[tuple[str, ast.stmt]]:
    for number, cell in enumerate(json.loads(path.read_bytes())["cells"], start=1):
        if cell["cell_type"] == "code":
            where = f"<cell {number}>"
            try:
                yield from ((where, node) for node in _parse("".join(cell["source"])).body)
            except SyntaxError as error:
                print(f"{where}, line {error.lineno}: {error.msg}")


def _parse(source: str) -> ast.Module:
    with contextlib.suppress(SyntaxError):
        return ast.parse(source)
    return ast.parse(_MAGIC.sub(lambda line: line[1] + "pass" * bool(line[2]), source))
