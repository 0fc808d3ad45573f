"""Windows drives under WSL 2, such as /mnt/c, where a Landlock rule lasts only while its path is
held open: their file system, 9p, otherwise gives the path a new identity at each look-up."""

import contextlib
import os
from collections.abc import Iterable, Iterator

import psutil


def among(paths: Iterable[str]) -> list[str]:
    """Return those of the paths that lie on a Windows drive."""
    mounts = psutil.disk_partitions(all=True)
    drives = tuple(os.path.join(m.mountpoint, "") for m in mounts if m.fstype == "9p")
    return [path for path in paths if drives and os.path.realpath(path).startswith(drives)]


@contextlib.contextmanager
def held_open(paths: Iterable[str]) -> Iterator[None]:
    """Keep open those of the paths that lie on a Windows drive."""
    import resource  # Windows itself has none

    with contextlib.ExitStack() as stack:
        if held := among(paths):  # there is one for each installed package
            ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
            resource.setrlimit(resource.RLIMIT_NOFILE, (ceiling, ceiling))
        for path in held:
            stack.callback(os.close, os.open(path, os.O_PATH | os.O_CLOEXEC))
        yield
