"""The fork server: a fresh interpreter that warms the libraries and never sees a secret.

It does not see submissions either, which go straight from a judge to its fork. It serves one
*slot* for each judge: a socket on which it is asked, in turn, to start a fork and to end it.
"""

import contextlib
import gc
import os
import pickle
import signal
import socket
import tempfile
import traceback

from autograder.sandbox import warming, wire, worker
from autograder.sandbox.confinement import Confinement


def main(with_torch: bool, descriptors: list[int]) -> None:
    slots = [socket.socket(fileno=descriptor) for descriptor in descriptors]
    try:
        warming.warm_libraries(with_torch)
        readable, listable, harnesses = pickle.loads(wire.receive(slots[0]))
        warming.import_harnesses(harnesses)
        confinement = Confinement(readable, listable)
    except EOFError:
        return
    except Exception as error:
        wire.send(slots[0], f"{type(error).__name__}: {error}".encode())
        return
    wire.send(slots[0], b"")
    worker.silence()
    gc.freeze()  # or each fork's collector would touch, and so copy, every page

    siblings = []
    while len(slots) > 1:
        if pid := os.fork():
            siblings.append(pid)
            slots.pop().close()
        else:
            siblings, slots = [], slots[-1:]
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            _serve_until_littered(slots[0], confinement)
    for pid in siblings:
        os.waitpid(pid, 0)
    os._exit(0)


def _serve_until_littered(slot: socket.socket, confinement: Confinement) -> None:
    """Forks share a scratch folder only for as long as they leave nothing in it."""
    folder = tempfile.TemporaryDirectory(prefix="bellmark-", ignore_cleanup_errors=True)
    scratch = folder.name
    try:
        confinement.use_scratch(scratch)
        os.environ.update(
            dict.fromkeys(("HOME", "MPLCONFIGDIR", "TORCHINDUCTOR_CACHE_DIR"), scratch)
        )
        while not os.listdir(scratch):
            _serve_one_fork(slot, confinement, scratch)
    finally:
        with contextlib.suppress(RecursionError):
            folder.cleanup()


def _serve_one_fork(slot: socket.socket, confinement: Confinement, scratch: str) -> None:
    _, descriptors, _, _ = socket.recv_fds(slot, 1, 1)
    if not descriptors:
        raise EOFError
    pid = os.fork()
    if pid == 0:
        try:
            slot.close()
            _become_worker(socket.socket(fileno=descriptors[0]), confinement, scratch)
        finally:
            os._exit(1)
    os.close(descriptors[0])
    try:
        wire.send(slot, f"{pid} {scratch}".encode())
        wire.receive(slot)
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def _become_worker(connection: socket.socket, confinement: Confinement, scratch: str) -> None:
    try:
        os.chdir(scratch)
        tempfile.tempdir = scratch
        confinement.apply()
    except Exception:
        wire.send(connection, worker.dumps({"unconfined": traceback.format_exc()}).encode())
        return
    wire.send(connection, b'{"done":null}')
    worker.Worker(connection).serve()
