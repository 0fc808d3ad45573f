"""What a fork gives up, for good, before it runs a line of student code."""

import ctypes
import os
import resource
import signal
import struct
from pathlib import Path

from autograder.sandbox import landlock, syscalls
from autograder.sandbox.landlock import checked, libc
from autograder.sandbox.limits import FILE_BYTES, MEMORY_BYTES, OPEN_FILES

_SET_PDEATHSIG, _SET_SECCOMP, _SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2


def die_with_parent() -> None:
    _prctl(_SET_PDEATHSIG, signal.SIGKILL)


def _prctl(option: int, first: int, second: int = 0) -> None:
    checked(libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))


class Confinement:
    """Prepared once in the server, so that applying it costs each fork little.

    With Landlock, a fork keeps its user and loses the file system. Without it, root's forks
    become a user who owns nothing, and file modes keep the secrets.
    """

    def __init__(self, readable: list[str], listable: list[str]) -> None:
        self.has_landlock = landlock.version() > 0
        if not self.has_landlock and os.geteuid() != 0:
            raise OSError("this kernel has no Landlock, and only root can do without it")
        self.grants = [
            *((path, landlock.READ) for path in readable),
            *((path, landlock.LIST) for path in listable),
            (os.devnull, landlock.WRITE),
        ]
        program = syscalls.filter_program(may_write=self.has_landlock)
        self._program = ctypes.create_string_buffer(program)
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(self._program))
        self._filter = ctypes.create_string_buffer(header)
        self.rules = -1

    def use_scratch(self, scratch: str) -> None:
        """Let the next forks write in this folder, and no longer in the last."""
        self.user = 60_000 + os.getpid() % 5_000
        data_pages = int(Path("/proc/self/statm").read_text().split()[5])
        self.memory = data_pages * resource.getpagesize() + MEMORY_BYTES
        if self.rules >= 0:
            os.close(self.rules)
        if self.has_landlock:
            self.rules = landlock.ruleset([*self.grants, (scratch, landlock.WRITE)])
        else:
            os.chown(scratch, self.user, self.user)

    def apply(self) -> None:
        # If the machine's memory runs out before the limit does, this is the process to lose.
        adjustment = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        os.write(adjustment, b"1000")
        os.close(adjustment)
        for limit, value in (
            (resource.RLIMIT_DATA, self.memory),
            (resource.RLIMIT_FSIZE, FILE_BYTES),
            (resource.RLIMIT_NOFILE, OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            ceiling = resource.getrlimit(limit)[1]
            value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
            resource.setrlimit(limit, (value, value))
        _prctl(_SET_NO_NEW_PRIVS, 1)
        if self.has_landlock:
            landlock.restrict_self(self.rules)
            os.close(self.rules)
            _drop_capabilities()
        else:
            os.setgroups([])
            os.setgid(self.user)
            os.setuid(self.user)
        die_with_parent()
        _prctl(_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(self._filter))


def _drop_capabilities() -> None:
    """Keep only root's right to read what Landlock allows: Python may lie in a user's home."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0))
    held = ctypes.create_string_buffer(24)
    checked(libc.capget(header, held))
    kept = struct.unpack("6I", held.raw)[1] & _CAP_DAC_READ_SEARCH
    checked(libc.capset(header, struct.pack("6I", kept, kept, 0, 0, 0, 0)))
