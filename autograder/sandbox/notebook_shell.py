"""Stand-ins for what a notebook's kernel gives its code. There is nobody to show anything to."""

import builtins
import importlib.abc
import importlib.machinery
import importlib.util
import sys
from types import ModuleType
from typing import Any

_print = print


def _nothing(*args: Any, **kwargs: Any) -> None:
    return None


def _quiet_print(*values: Any, file: Any = None, **options: Any) -> None:
    """Formatting a table at each step would take far longer than the step."""
    if file not in (None, sys.stdout, sys.stderr):
        _print(*values, file=file, **options)


class Shell(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """`get_ipython()`. Magics do nothing, except that `%%writefile x.py` makes `x` importable."""

    def __init__(self) -> None:
        self.modules: dict[str, str] = {}

    def __getattr__(self, name: str) -> Any:
        return _nothing

    def add_module(self, name: str, source: str) -> None:
        self.modules[name] = source

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:  # type: ignore[override]
        return importlib.util.spec_from_loader(name, self) if name in self.modules else None

    def exec_module(self, module: ModuleType) -> None:
        exec(self.modules[module.__name__], vars(module))


def install() -> None:
    import tqdm

    shell = Shell()
    sys.meta_path.append(shell)
    vars(builtins).update(
        print=_quiet_print, display=_nothing, breakpoint=_nothing, get_ipython=lambda: shell
    )
    tqdm.tqdm.monitor_interval = 0
    # Their widgets need a front end.
    for name in ("notebook", "autonotebook", "auto"):
        sys.modules[f"tqdm.{name}"] = vars(tqdm)[name] = tqdm
