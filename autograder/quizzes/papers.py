"""A drawn quiz as plain data. It is kept with the staff's files, and scoring reads only this."""

from pathlib import Path

import msgspec

from autograder.common.errors import InputError

LETTERS = "abcd"
MAX_POOL = 50
"""Thousands of questions would make an import slow, and copying no harder."""
KEY_FILE = Path("staff", "key.json")


class Choice(msgspec.Struct):
    text: str
    mistake: str | None = None
    """None for the right one."""
    hint: str = ""


class Item(msgspec.Struct):
    """One problem on one paper."""

    problem: str
    title: str
    given: str
    table: list[list[str]]
    ask: str
    working: list[str]
    choices: list[Choice]

    @property
    def key(self) -> str:
        return LETTERS[[choice.mistake for choice in self.choices].index(None)]

    @property
    def wording(self) -> str:
        """Equal for two items that set the same task."""
        return repr((self.given, self.table, self.ask))


class Paper(msgspec.Struct):
    id: str
    """A student's id, or a version's number."""
    name: str
    items: list[Item]
    keys: list[tuple[str, str]] = []
    """The kind and the value of every id that a roster has given this student."""
    former_names: list[str] = []


class Quiz(msgspec.Struct):
    title: str
    problems: list[str]
    personal: bool
    """Whether each paper belongs to one student."""
    papers: list[Paper]
    format: int = 1

    def pools(self) -> list[list[Item]]:
        """Return some different items of each problem, for an LMS to choose from."""
        columns = zip(*(paper.items for paper in self.papers), strict=True)
        return [list({i.wording: i for i in column}.values())[:MAX_POOL] for column in columns]


def read_quiz(path: Path) -> Quiz:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Quiz)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is damaged ({error}). Restore it from a copy.") from error
