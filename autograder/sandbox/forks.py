"""The judge's side of one worker: ask it something, and stop it if it takes too much."""

import contextlib
import os
import pickle
import socket
import sys
import time
from collections.abc import Callable
from typing import Any, Literal

import psutil

from autograder.common.errors import GraderFault
from autograder.sandbox import limits, wire
from bellmark.judging.plain import loads

POLL_SECONDS = 0.05
STARVED = 30
"""Give up on a worker after waiting this many times its limit. On Linux that means the machine is
too busy. Other systems do not show whether a worker sleeps, so there it counts as a timeout."""


class Stopped(Exception):
    """The worker is of no further use. The message completes "It ...", in words for a student."""

    def __init__(self, status: Literal["timeout", "crashed"], message: str) -> None:
        super().__init__(message)
        self.status = status


CRASHED = "ended the Python process, or crashed it"
OUT_OF_MEMORY = f"used more than {limits.MEMORY_BYTES >> 20} MB of memory"


class Fork:
    """A connection to one worker. Trust nothing that it sends.

    Attributes:
        used: The seconds charged so far. A reply that comes within one poll is free.
    """

    def __init__(
        self, connection: socket.socket, pid: int, scratch: str, end: Callable[[], None]
    ) -> None:
        self.connection, self.pid, self.scratch, self._end = connection, pid, scratch, end
        self.used = 0.0
        self._buffer = bytearray()
        connection.settimeout(POLL_SECONDS)

    def close(self) -> None:
        self.connection.close()
        self._end()

    def send(self, seconds: float, *request: Any) -> None:
        payload = pickle.dumps(request)
        rest = memoryview(wire.HEADER.pack(len(payload)) + payload)
        meter = _Meter(self, seconds)
        while rest:
            try:
                rest = rest[self.connection.send(rest) :]
            except TimeoutError:
                meter.check()
            except OSError:
                raise Stopped("crashed", CRASHED) from None

    def receive(self, seconds: float) -> dict[str, Any]:
        meter = _Meter(self, seconds)
        while (payload := self._next_message()) is None:
            try:
                if not (data := self.connection.recv(1 << 16)):
                    raise Stopped("crashed", CRASHED)
                self._buffer += data
            except TimeoutError:
                pass
            except OSError:
                raise Stopped("crashed", CRASHED) from None
            meter.check()
        try:
            message = loads(payload.decode())
        except Exception:
            raise Stopped("crashed", CRASHED) from None
        if not isinstance(message, dict):
            raise Stopped("crashed", CRASHED)
        if "out of memory" in message:
            raise Stopped("crashed", OUT_OF_MEMORY)
        return message

    def _next_message(self) -> bytes | None:
        if len(self._buffer) < wire.HEADER.size:
            return None
        end = wire.HEADER.size + wire.HEADER.unpack_from(self._buffer)[0]
        if end > limits.REPLY_BYTES:
            raise Stopped("crashed", "returned far more data than the question asks for")
        if len(self._buffer) < end:
            return None
        payload = bytes(self._buffer[wire.HEADER.size : end])
        del self._buffer[:end]
        return payload


class _Meter:
    """Charges a fork for computing and for sleeping, but not for waiting on a busy machine."""

    def __init__(self, fork: Fork, seconds: float) -> None:
        self.fork, self.seconds = fork, seconds
        self.last_look = time.monotonic()
        self.process: psutil.Process | None = None
        self.cpu = self.used = self.waited = 0.0

    def check(self) -> None:
        now = time.monotonic()
        if now - self.last_look < POLL_SECONDS:
            return
        self.last_look = now
        self.waited += POLL_SECONDS  # not the clock's time, which runs on after Ctrl-Z
        try:
            first_look = self.process is None
            self.process = self.process or psutil.Process(self.fork.pid)
            with self.process.oneshot():
                cpu = sum(self.process.cpu_times()[:2])
                asleep = self.process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE)
                memory = self.process.memory_info().rss
        except psutil.Error:
            raise Stopped("crashed", CRASHED) from None
        charge = max(0.0 if first_look else cpu - self.cpu, POLL_SECONDS * asleep)
        self.cpu = cpu
        self.used += charge
        self.fork.used += charge
        starved = self.waited > STARVED * max(self.seconds, 2)
        if starved and sys.platform == "linux":
            raise GraderFault("The machine is too busy to give a worker its time. Grade again.")
        if starved or self.used > self.seconds:
            raise Stopped("timeout", "did not finish in time")
        if memory > 3 * limits.MEMORY_BYTES:
            raise Stopped("crashed", OUT_OF_MEMORY)
        if _overfull(self.fork.scratch):
            raise Stopped("crashed", f"wrote over {limits.SCRATCH_BYTES >> 20} MB of files")


def _overfull(scratch: str) -> bool:
    size, pending = 0, [scratch]
    while pending and size <= limits.SCRATCH_BYTES:
        with contextlib.suppress(FileNotFoundError):
            try:
                for entry in os.scandir(pending.pop()):
                    size += max(entry.stat(follow_symlinks=False).st_size, 2**16)
                    pending += [entry.path] if entry.is_dir(follow_symlinks=False) else []
            except PermissionError:  # it is hiding something
                return True
    return size > limits.SCRATCH_BYTES
