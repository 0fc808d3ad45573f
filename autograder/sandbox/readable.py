"""What a confined fork may read: Python and its libraries, less every secret among them.

Where a secret and a library folder lie one inside the other, the inner one decides. So the kit's
answers in site-packages are hidden, and a virtual environment in a class's folder is readable.
"""

import contextlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.common.kit import KIT, is_checkout, kit_secrets, package_folder

_SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /dev/urandom /proc/cpuinfo /sys/devices/system/cpu
"""


class Access:
    """The libraries and the secrets of one run.

    Attributes:
        readable: The paths beneath which everything may be read.
        listable: The import folders that hold a secret, and so may only be listed.
    """

    def __init__(self, secrets: Iterable[Path]) -> None:
        self.libraries = _library_folders()
        kits = {KIT, *_copies_of_the_kit(self.libraries)}
        given = {*secrets, *(secret for kit in kits for secret in kit_secrets(kit))}
        self.secrets = {path.resolve() for path in given}
        if sys.pycache_prefix:  # bytecode is then kept apart from its source
            cache = Path(sys.pycache_prefix).resolve()
            self.secrets |= {cache.joinpath(*p.absolute().parts[1:]) for p in given | self.secrets}
        # Student code has no use for the rest of a copy of the kit either.
        rest = [kit if is_checkout(kit) else kit / "autograder" for kit in kits]
        rest += [info for top in kits | self.libraries for info in top.glob("bellmark-*-info")]
        # An editable install leaves the tables of mistakes here, apart from the rest of the kit.
        rest += [tables for top in self.libraries for tables in top.glob("solutions/tables")]
        self._hidden = self.secrets | {path.resolve() for path in rest}
        self._holders = {parent for path in self._hidden for parent in path.parents}
        self.listable: list[str] = []
        self._import_path = {Path(entry).resolve() for entry in sys.path}
        self.readable = sorted({str(p) for root in self.libraries for p in self._around(root)})

    def _around(self, path: Path) -> Iterator[Path]:
        if path in self._hidden:
            return
        if path not in self._holders:
            yield path
            return
        if path in self._import_path or os.path.exists(path / "__init__.py"):
            self.listable.append(str(path))
        for child in _entries(str(path)):
            yield from self._around(Path(child.path))

    def forbidden(self) -> Iterator[str]:
        """Yield every file under every secret, and each secret folder that must not be listed.

        It does not consult `readable`, since it is there to find a fault in that.
        """
        apart = {str(path) for path in self.libraries | self.secrets}
        open_folders = {parent for path in self.libraries for parent in path.parents}
        for secret in sorted(self.secrets):
            listed = secret in open_folders or any(map(secret.is_relative_to, self.listable))
            if not (listed and os.path.isdir(secret)):
                yield str(secret)
            waiting = [str(secret)]
            while waiting:
                for entry in _entries(waiting.pop()):
                    if entry.path in apart:
                        continue
                    if entry.is_dir():
                        waiting.append(entry.path)
                    else:
                        yield entry.path


def _entries(folder: str) -> list[os.DirEntry[str]]:
    """Links are left out: a link's target is readable, or not, in its own right."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return [entry for entry in entries if not entry.is_symlink()]
    return []


def _library_folders() -> set[Path]:
    python = [
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        *site.getsitepackages(),
        *(entry for entry in sys.path if entry.endswith("-packages")),
        package_folder("bellmark") or "",
    ]
    return {Path(path).resolve() for path in [*_SYSTEM.split(), *python] if os.path.exists(path)}


def _copies_of_the_kit(libraries: set[Path]) -> Iterator[Path]:
    """Another Python's copy gives the same answers away, however deep it lies."""
    roots = {str(path) for path in libraries}
    waiting = [root for root in roots if not root.startswith("/sys/")]
    while waiting:
        folder = waiting.pop()
        for entry in _entries(folder):
            if not entry.is_dir() or entry.name in ("node_modules", "__pycache__"):
                continue
            if entry.name == "reference_impl" or (
                entry.name == "solutions" and any(Path(entry.path).glob("*/homework.py"))
            ):
                yield Path(folder)
            elif entry.path not in roots and not os.path.exists(f"{entry.path}/__init__.py"):
                waiting.append(entry.path)  # nothing is installed inside a Python package
