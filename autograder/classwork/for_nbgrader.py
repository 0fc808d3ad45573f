"""What `bellmark grade --nbgrader` adds to a run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from autograder.classwork.records import Record
from autograder.classwork.request import Request
from autograder.classwork.standing import Standing
from autograder.course.policy import Policy
from autograder.intake.choosing import Choice
from autograder.intake.submissions import Student, Submission
from autograder.results import Result


def completed(request: Request) -> Request:
    """Return the request to run. It is called before the course file and the seed are read."""
    return request


def write(
    request: Request,
    standings: Mapping[Student, Standing],
    choices: Sequence[tuple[Submission, Choice]],
    records: Callable[[str], Record | None],
    policy: Policy,
    scratch: Path,
) -> None:
    """Record the class in the gradebook of the course that the request names."""
    from autograder.homeworks import load_homework
    from autograder.routes.nbgrader_gradebook import write_gradebook

    def graded() -> Iterator[tuple[str, Path, Result]]:
        for number, (submission, choice) in enumerate(choices):
            standing, file = standings[submission.students[0]], choice.upload.file
            if record := records(standing.key):
                path = scratch / f"{number}{file.suffix}"
                if file.path and not file.problem:
                    path = file.path
                else:
                    is_read = any(q.status != "unreadable" for q in record.result.questions)
                    path.write_bytes(file.read() if is_read else b"")
                yield from ((student.id, path, record.result) for student in submission.students)

    if request.nbgrader:
        write_gradebook(request.nbgrader, load_homework(request.homework), graded())
