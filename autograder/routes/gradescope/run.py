"""Grade the one submission in Gradescope's folder, which is the working directory.

Gradescope takes any valid results.json for a score, so one is written only when grading is done.
Whatever is printed is for staff alone.
"""

import json
import signal
import sys
from pathlib import Path

from autograder.common.files import replace_file
from autograder.course.downloads.choosing import choose_in
from autograder.course.rules.lateness import Lateness
from autograder.engine.grader import Grader
from autograder.routes.gradescope.lateness import lateness
from autograder.routes.gradescope.scoresheet import Scoresheet
from autograder.routes.staff.settings import Settings
from bellmark.reading.notebooks import Empty, Unreadable
from bellmark.reading.work import read_work

DEADLINE_SECONDS = 570
"""At ten minutes, Gradescope ends the run itself and records a 0."""
NO_SCORE = "This submission has no score. Run the autograder again, or use `bellmark grade`."


class _OutOfTime(BaseException):
    pass


def main(root: Path, only_prove: bool) -> int:
    source, results = root / "source", root / "results" / "results.json"
    metadata = root / "submission_metadata.json"
    secrets = [source, results.parent, root / "submission", metadata]
    if only_prove:
        with Settings.read(source).grader(secrets):
            return 0
    signal.signal(signal.SIGALRM, _stop)
    signal.alarm(DEADLINE_SECONDS)
    try:
        settings = Settings.read(source)
        known = json.loads(metadata.read_bytes()) if metadata.exists() else {}
        with settings.grader(secrets) as grader:
            sheet = _grade(grader, root / "submission", settings, lateness(known, settings.policy))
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


def _grade(grader: Grader, submission: Path, settings: Settings, late: Lateness) -> Scoresheet:
    hidden_tests, slot, homework = grader.hidden_tests, grader.slots[0], grader.homework
    headings = {question.id: question.heading for question in homework.written}
    choice = choose_in(submission, list(homework.by_id), headings)
    try:
        work = read_work(choice.hand_in())
    except Unreadable as cause:
        result = hidden_tests.unreadable(str(cause), isinstance(cause, Empty))
        return Scoresheet(settings, late, choice, result, problem=str(cause))
    verdicts = hidden_tests.check_publicly(work, slot, homework.questions)
    return Scoresheet(settings, late, choice, hidden_tests.grade(work, slot), verdicts)


def _stop(*_: object) -> None:
    raise _OutOfTime


if __name__ == "__main__":
    sys.exit(main(Path.cwd(), "--prove" in sys.argv))
