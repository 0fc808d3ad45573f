"""A student's own modules: files handed in beside the notebook, or written by `%%writefile`."""

import importlib.abc
import re
import sys
from collections.abc import Collection, Mapping
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_IMPORT = re.compile(
    r"(?m)(?:^|[;:])[ \t]*(?:from +([\w.]+) +)?import +(\([^()]*\)|[\w., *]+)"
    r"""|(?:import_module|__import__)\(["']([\w.]+)"""
)


def path_of(name: str, paths: Collection[str]) -> str | None:
    """Return the file of a module. It may lie in any folder, which `sys.path` could name."""
    stem = name.replace(".", "/")
    endings = (f"/{stem}.py", f"/{stem}/__init__.py")
    fits = [path for path in paths if f"/{path}".endswith(endings)]
    return min(fits, key=lambda path: (path.count("/"), path), default=None)


def imported_by(source: str, paths: Collection[str]) -> set[str]:
    """Return the files that some code imports. The code need not be valid Python."""
    names = set()
    for package, members, by_call in _IMPORT.findall(source):
        for member in re.findall(r"(?<!as )\b[\w.]+|\*", members) or [by_call]:
            parts = f"{package}.{member}".strip(".").split(".")[:20]
            names |= {".".join(parts[: end + 1]) for end in range(len(parts))}
    return {path for name in names if (path := path_of(name, paths))}


class OwnModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports them from their text, since confined code cannot open the files."""

    def __init__(self) -> None:
        self._sources: Mapping[str, str] = {}
        self._pinned: Mapping[str, Any] = {}
        self._loaded: list[str] = []
        sys.meta_path.insert(0, self)

    def provide(self, sources: Mapping[str, str], pinned: Mapping[str, Any]) -> None:
        """Start afresh with these files. `pinned` replaces what they define under its names."""
        while self._loaded:
            sys.modules.pop(self._loaded.pop(), None)
        self._sources, self._pinned = sources, pinned

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        file = path_of(name, self._sources)
        is_package = any(f"/{name.replace('.', '/')}/" in f"/{each}" for each in self._sources)
        if not (file or is_package):
            return None
        # As in Python, a library comes before a mere folder or a file in another folder.
        is_at_top = bool(file) and str(file).startswith(name.replace(".", "/"))
        if not is_at_top and PathFinder.find_spec(name, path):
            return None
        return ModuleSpec(name, self, origin=file, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        self._loaded.append(module.__name__)
        if module.__spec__ and (file := module.__spec__.origin):
            namespace = vars(module)
            namespace["__file__"] = file
            exec(compile(self._sources[file], file, "exec", dont_inherit=True), namespace)
            namespace.update({k: value for k, value in self._pinned.items() if k in namespace})
