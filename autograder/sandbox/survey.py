"""The proof of confinement, run by a real fork before any student code is."""

import os
import socket


def survey(secrets: list[str], libraries: list[str]) -> dict[str, list[str]]:
    """Try what student code must not be able to do, and what it must."""
    leak = next((path for path in secrets if _opens(path)), None)
    allowed = [f"read {leak}"] if leak else []
    try:
        socket.socket().close()
        allowed.append("make a socket")
    except OSError:
        pass
    return {"allowed": allowed, "unreadable": [p for p in libraries if not _opens(p)]}


def _opens(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))  # a named pipe would wait
    except OSError:
        return False
    return True
