"""Landlock, the Linux facility with which a process gives up access to files."""

import ctypes
import os
import stat
import struct
from collections.abc import Iterable

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_REG = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_ON_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE

READ = _READ_FILE | _READ_DIR
LIST = _READ_DIR
WRITE = READ | _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_REG | _REFER | _TRUNCATE

libc = ctypes.CDLL(None, use_errno=True)


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def version() -> int:
    """Return the version of Landlock that this kernel offers, or 0."""
    return max(0, libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1))


def ruleset(grants: Iterable[tuple[str, int]]) -> int:
    """Return a descriptor for rules that allow these rights beneath these paths, and no others."""
    known = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
    rules = checked(libc.syscall(_CREATE_RULESET, struct.pack("Q", known), ctypes.c_size_t(8), 0))
    for path, rights in grants:
        try:
            target = os.open(path, os.O_PATH | os.O_CLOEXEC)
        except OSError:  # what does not exist needs no rule
            continue
        possible = known if stat.S_ISDIR(os.fstat(target).st_mode) else known & _ON_FILES
        if rights & possible:
            rule = struct.pack("=Qi", rights & possible, target)
            checked(libc.syscall(_ADD_RULE, rules, 1, rule, 0))
        os.close(target)
    return rules


def restrict_self(rules: int) -> None:
    checked(libc.syscall(_RESTRICT_SELF, rules, 0))
