import signal
import subprocess
import sys

import pytest

from autograder.marking.server import app_of
from autograder.marking.session import Session


class Served:
    """A real `bellmark mark`."""

    def __init__(self, out):
        command = [sys.executable, "-m", "autograder", "mark", str(out), "--port=0", "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        with self.process.stdout as printed:
            self.link = printed.readline().strip()
        assert self.link.startswith("http://127.0.0.1:")

    def stop(self):
        """Return when the totals are up to date."""
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(60) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def serving():
    started = []

    def start(out):
        started.append(Served(out))
        return started[-1]

    yield start
    for each in started:
        each.kill()


@pytest.fixture
def client_of(monkeypatch):
    """Gives a test client and its paths' prefix. Totals follow only when the test grades again."""
    monkeypatch.setattr("autograder.marking.totals.Totals._follow", lambda self: None)
    return lambda out: (app_of(Session(out), "secret").test_client(), "/secret/")
