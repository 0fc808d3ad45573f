"""Bring the totals, the pages and the upload up to date, in a process of its own."""

import contextlib
import io
import subprocess
import sys
import threading
from pathlib import Path

from autograder.common.errors import GraderFault, InputError
from autograder.gradebook.pipeline import grade_class
from autograder.gradebook.saved_options import last_request
from autograder.gradebook.store.folder import STORE

QUIET_SECONDS = 2.0
"""Totals are worked out when nobody has marked for this long."""
RETRY_SECONDS = 30.0
"""After a failure, such as a bad row in a sheet, or another run in the same folder."""


class Totals:
    """Follows the marks in the background.

    Attributes:
        problem: Why the last attempt failed, if it did. The marks are saved all the same.
    """

    def __init__(self, out: Path) -> None:
        self.out, self.problem = out, ""
        self._changes = self._done = 0
        self._running, self._changed = threading.Lock(), threading.Event()
        threading.Thread(target=self._follow, daemon=True).start()

    @property
    def are_current(self) -> bool:
        return self._done == self._changes

    def note_change(self) -> None:
        self._changes += 1
        self._changed.set()

    def update(self) -> None:
        """Return when every change so far is in the totals, or `problem` says why not."""
        with self._running:
            if not self.are_current:
                changes, command = self._changes, [sys.executable, "-m", __name__, str(self.out)]
                ended = subprocess.run(
                    command,
                    capture_output=True,
                    encoding="utf-8",
                    cwd=self.out / STORE,  # `-m` imports from here, so no student's file may be
                    start_new_session=True,  # Ctrl-C lets it finish
                )
                self.problem = (
                    ended.stderr.strip()[-1000:] or "It failed." if ended.returncode else ""
                )
                self._done = self._done if self.problem else changes

    def _follow(self) -> None:
        while True:
            self._changed.wait(RETRY_SECONDS)
            self._changed.clear()
            if not self._changed.wait(QUIET_SECONDS):
                self.update()


if __name__ == "__main__":
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            grade_class(last_request(Path(sys.argv[1])))
    except (InputError, GraderFault, OSError) as error:
        sys.exit(str(error))
