"""Grade a class into an output folder."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from autograder.batch import Grader, default_jobs
from autograder.intake import find_submissions
from autograder.reports.pages import write_class, write_student
from autograder.seeds import kept_seed


def grade_class(
    folder: Path,
    paths: Sequence[Path],
    out: Path,
    jobs: int | None = None,
    confined: bool | None = True,
    notice: str = "",
) -> int:
    """Return the command's exit status: 1 if the grader was at fault on any submission."""
    with tempfile.TemporaryDirectory(prefix="bellmark-") as unpacked:
        submissions = find_submissions(paths, Path(unpacked))
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        seed, rows = kept_seed(out / "seed"), {}
        jobs = min(jobs or default_jobs(), len(submissions))
        with Grader(folder, seed, [out, Path(unpacked), *paths], jobs, confined) as grader:
            graded = grader.grade_all(submission.path for submission in submissions)
            for position, result in tqdm(graded, "Grading", len(submissions), unit=" files"):
                name = submissions[position].id
                rows[position] = write_student(out, grader.homework, name, result)
                if result.fault:
                    tqdm.write(f"The grader failed on {name}: {result.fault}", sys.stderr)
    write_class(out, grader.homework, [rows[position] for position in sorted(rows)], notice)
    print(out.resolve() / "index.html")
    return int(any(row.score is None for row in rows.values()))
