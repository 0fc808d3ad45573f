"""The hidden tests under pytest. Student code runs confined, and never in pytest's process."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

from autograder.common.errors import InputError
from autograder.common.results import QuestionResult
from autograder.course.downloads.choosing import ChosenFile
from autograder.course.downloads.files import file_at
from autograder.course.downloads.submissions import Upload
from autograder.routes.staff.settings import Settings
from autograder.routes.staff.wording import hidden_text


class Outcome(NamedTuple):
    question: QuestionResult
    held: str
    """Why a person has to check the score, if they do."""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--submission", type=Path, help="one student's notebook, .py file or folder")


@pytest.fixture(scope="module")
def graded(request: pytest.FixtureRequest) -> dict[str, Outcome]:
    """Grade every question, whatever -k says, since an answer may need its helpers judged."""
    path, staff = request.config.getoption("--submission"), request.path.parent
    if not path or not path.exists():
        pytest.exit("Name a file that exists: --submission=FILE", pytest.ExitCode.USAGE_ERROR)
    settings = Settings.read(staff)
    try:
        choice = settings.choose_in(path) if path.is_dir() else _named(path.resolve())
        with settings.grader([staff, path]) as grader:
            result = grader.grade(choice.hand_in())
    except InputError as error:
        pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
    if result.fault:
        pytest.exit(f"The grader is at fault. {result.fault}", pytest.ExitCode.INTERNAL_ERROR)

    def held(question: QuestionResult) -> str:
        return " ".join(
            hold.cause
            for hold in (*result.holds, *choice.holds)
            if not hold.questions
            or (question.id in hold.questions and question.status != "correct")
        )

    return {
        each.id: Outcome(each, held(each)) for each in settings.policy.rescale(result).questions
    }


def assert_full_marks(outcome: Outcome, record: Callable[[str, object], None]) -> None:
    question, held = outcome
    record("score", question.score)
    record("max_score", question.max_score)
    if held:
        record("held", held)
        pytest.fail(f"Held for you to check: {held}\n{hidden_text(question)}", pytrace=False)
    if question.status != "correct":
        pytest.fail(hidden_text(question), pytrace=False)


def _named(path: Path) -> ChosenFile:
    """Use the .py files beside a notebook only if it is the folder's only notebook.

    Otherwise they may be other students' work.
    """
    is_alone = list(path.parent.glob("*.ipynb")) == [path]
    beside = {file.name: file_at(file) for file in path.parent.glob("*.py") if is_alone}
    return ChosenFile(Upload(file_at(path)), beside=beside)
