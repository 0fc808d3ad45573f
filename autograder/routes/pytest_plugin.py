"""The hidden tests under pytest. Student code runs confined, and never in pytest's process."""

from collections.abc import Callable
from pathlib import Path

import pytest

from autograder.errors import InputError
from autograder.results import QuestionResult
from autograder.routes.settings import Settings
from autograder.routes.wording import hidden_text


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--submission", type=Path, help="the notebook or .py file to grade")


@pytest.fixture(scope="module")
def graded(request: pytest.FixtureRequest) -> dict[str, QuestionResult]:
    """Grade every question, whatever -k says, since an answer may need its helpers judged."""
    path, staff = request.config.getoption("--submission"), request.path.parent
    if not path or not path.is_file():
        pytest.exit("Name a file that exists: --submission=FILE", pytest.ExitCode.USAGE_ERROR)
    settings = Settings.read(staff)
    try:
        with settings.grader([staff, path]) as grader:
            result = grader.grade(path)
    except InputError as error:
        pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
    if result.fault:
        pytest.exit(f"The grader is at fault. {result.fault}", pytest.ExitCode.INTERNAL_ERROR)
    return {question.id: question for question in settings.policy.rescale(result).questions}


def assert_full_marks(question: QuestionResult, record: Callable[[str, object], None]) -> None:
    record("score", question.score)
    record("max_score", question.max_score)
    if question.status != "correct":
        pytest.fail(hidden_text(question), pytrace=False)
