"""Make the folder in which staff run the hidden tests on one submission with pytest."""

from autograder.routes.handout.bundles import Bundle
from autograder.routes.staff.settings import Settings

_FILES = {
    "pytest.ini": b"[pytest]\njunit_family = xunit1\n",  # this format can hold the scores
    "conftest.py": b"from autograder.routes.pytest_plugin import graded, pytest_addoption\n",
}
_TESTS = """\
import pytest

from autograder.routes.pytest_plugin import assert_full_marks


@pytest.mark.parametrize("question", {questions!r})
def test_hidden(question, graded, record_property):
    assert_full_marks(graded[question], record_property)
"""


def bundle(settings: Settings) -> Bundle:
    tests = _TESTS.format(questions=list(settings.homework.by_id)).encode()
    return Bundle({**_FILES, "test_hidden.py": tests, **settings.files()}, handed_out={})
