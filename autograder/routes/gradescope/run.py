"""Grade the one submission in Gradescope's folder, which is the working directory.

Gradescope takes any valid results.json for a score, so one is written only when grading is done.
Whatever is printed is for staff alone.
"""

import json
import signal
import sys
from pathlib import Path

from autograder.common.files import replace_file
from autograder.routes.gradescope.lateness import lateness
from autograder.routes.gradescope.scoresheet import Scoresheet
from autograder.routes.staff.settings import Settings, check_and_grade

DEADLINE_SECONDS = 570
"""At ten minutes, Gradescope ends the run itself and records a 0."""
NO_SCORE = "This submission has no score. Run the autograder again, or use `bellmark grade`."


class _OutOfTime(BaseException):
    """Not an Exception, so that no handler inside the grader catches it."""


def main(root: Path, only_start: bool) -> int:
    source, results = root / "source", root / "results" / "results.json"
    metadata = root / "submission_metadata.json"
    secrets = [source, results.parent, root / "submission", metadata]
    if only_start:
        with Settings.read(source).grader(secrets):
            return 0
    signal.signal(signal.SIGALRM, _stop)
    signal.alarm(DEADLINE_SECONDS)
    try:
        settings = Settings.read(source)
        details = json.loads(metadata.read_bytes()) if metadata.exists() else {}
        with settings.grader(secrets) as grader:
            late = lateness(details, settings.policy)
            choice = settings.choose_in(root / "submission")
            sheet = Scoresheet(settings, late, choice, *check_and_grade(grader, choice.hand_in()))
    except _OutOfTime:
        print(f"Grading was stopped after {DEADLINE_SECONDS} seconds. {NO_SCORE}", file=sys.stderr)
        return 1
    except Exception:
        print(f"The grader failed. {NO_SCORE}", file=sys.stderr)
        raise
    finally:
        signal.alarm(0)
    print(sheet.for_staff())
    replace_file(results, json.dumps(sheet.results(), indent=1).encode())
    return 0


def _stop(*_: object) -> None:
    raise _OutOfTime


if __name__ == "__main__":
    sys.exit(main(Path.cwd(), "--prove" in sys.argv))
