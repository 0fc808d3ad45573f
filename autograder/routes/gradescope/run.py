"""Grade the one submission in Gradescope's folder, which is the working directory."""

import json
import signal
import sys
import traceback
from pathlib import Path

from autograder.batch import Grader
from autograder.routes.gradescope.scoresheet import Scoresheet, write_fault
from autograder.routes.gradescope.uploads import choose_upload
from autograder.routes.settings import Settings
from bellmark.reading.work import read_work

DEADLINE_SECONDS = 570
"""After its ten minutes, Gradescope throws away even the results that were written."""


class _OutOfTime(BaseException):
    pass


def main(root: Path, only_prove: bool) -> int:
    source, results = root / "source", root / "results" / "results.json"
    metadata = root / "submission_metadata.json"
    settings = Settings.read(source)
    secrets = [source, results.parent, root / "submission", metadata]
    if only_prove:
        with settings.grader(secrets):
            return 0
    signal.signal(signal.SIGALRM, _stop)
    signal.alarm(DEADLINE_SECONDS)
    try:
        with settings.grader(secrets) as grader:
            known = json.loads(metadata.read_bytes()) if metadata.exists() else {}
            _grade(grader, root / "submission", Scoresheet(results, settings, known))
    except _OutOfTime:
        print("Out of time. The results so far are kept.", file=sys.stderr)
        return 1
    except Exception:
        write_fault(results, traceback.format_exc())
        raise
    return 0


def _grade(grader: Grader, submission: Path, sheet: Scoresheet) -> None:
    exam, slot = grader.exam, grader.slots[0]
    cells, sheet.message = choose_upload(submission, exam)
    if cells is None:
        sheet.write(exam.unreadable(sheet.message))
        return
    sheet.verdicts = exam.check_publicly(cells, slot, exam.homework.questions)
    sheet.write_unfinished()
    sheet.write(exam.grade(read_work(cells), slot, sheet.add))


def _stop(*_: object) -> None:
    raise _OutOfTime


if __name__ == "__main__":
    sys.exit(main(Path.cwd(), "--prove" in sys.argv))
