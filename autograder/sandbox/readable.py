"""What a confined fork may read: Python and its libraries, less every secret among them."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.homeworks import package_folder
from autograder.sources import STAFF_PACKAGES

_SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /dev/urandom /proc/cpuinfo /sys/devices/system/cpu
"""


def kit_secrets() -> list[Path]:
    """Return the folders of the kit that hold answers."""
    return [folder for name in STAFF_PACKAGES if (folder := package_folder(name))]


def readable_paths(secrets: Iterable[Path]) -> tuple[list[str], list[str]]:
    """Return the paths that may be read, and the import folders that may only be listed."""
    python = [
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        *site.getsitepackages(),
        *(entry for entry in sys.path if entry.endswith("-packages")),
        package_folder("bellmark") or "",
    ]
    roots = {Path(path).resolve() for path in [*_SYSTEM.split(), *python] if os.path.exists(path)}
    # Another Python's copy of the kit gives the same answers away.
    copies = [
        copy
        for root in roots
        for name in STAFF_PACKAGES
        for pattern in (name, f"python*/*-packages/{name}")
        for copy in root.glob(pattern)
    ]
    hidden = {path.resolve() for path in [*secrets, *copies]}
    holders = {parent for path in hidden for parent in path.parents}
    # A class's files may lie in a folder that also holds the virtual environment.
    readable = {path for root in roots for path in _around(root, hidden, holders)}
    listable = [entry for entry in sys.path if entry and Path(entry).resolve() in roots & holders]
    return sorted(map(str, readable)), listable


def _around(path: Path, hidden: set[Path], holders: set[Path]) -> Iterator[Path]:
    if path in holders:
        for child in path.iterdir():
            if not child.is_symlink():  # a link's target is readable, or not, in its own right
                yield from _around(child, hidden, holders)
    elif path not in hidden:
        yield path
