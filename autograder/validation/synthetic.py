"""Make a synthetic class from a homework's variants and mistakes, and from common accidents."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from autograder.cases.versions import REFERENCE, Version
from autograder.homework.lesson import Piece, pieces
from autograder.homework.notebooks import notebook_of, notebook_text
from autograder.homework.questions import Homework
from bellmark.reading.notebooks import Cell

NOTICE = "This class is synthetic: a program made it from catalogued answers and accidents."
SAMPLE_PROSE = "This is synthetic text, standing where a student's explanation would be."


class SyntheticStudent(NamedTuple):
    versions: dict[str, Version]
    pieces: list[Piece]


def synthetic_students(
    homework: Homework, size: int, share_wrong: float = 0.2, seed: int = 0
) -> Iterator[SyntheticStudent]:
    """Each answer is a mistake with probability `share_wrong`, and otherwise some right version."""
    rng = random.Random(seed)
    for number in range(size):
        versions: dict[str, Version] = {}
        for question in homework.questions:
            wrong = question.mistakes and rng.random() < share_wrong
            choices = question.mistakes if wrong else [REFERENCE, *question.variants]
            versions[question.id] = rng.choice(choices)
        answers = {
            name: f"# Synthetic answer {number}\n{version.source(homework.by_id[name].definition)}"
            for name, version in versions.items()
        }
        answers |= {question.id: SAMPLE_PROSE for question in homework.written}
        yield SyntheticStudent(versions, pieces(homework, answers))


def _scratch(source: str) -> Callable[[list[Piece], int], None]:
    return lambda cells, at: cells.insert(at, Piece(Cell("code", source), "code"))


def _in_answer(edit: Callable[[str], str]) -> Callable[[list[Piece], int], None]:
    def accident(cells: list[Piece], at: int) -> None:
        cells[at] = cells[at]._replace(cell=Cell("code", edit(cells[at].cell.source)))

    return accident


def _first_statement(statement: str) -> Callable[[list[Piece], int], None]:
    return _in_answer(lambda source: f'"""\n    {statement}\n'.join(source.rsplit('"""\n', 1)))


ACCIDENTS = [
    _scratch("!pip install gymnasium\nfrom google.colab import drive\nimport math"),
    _scratch("while True:\n    pass"),
    _scratch("name = input()\nexit()"),
    _in_answer(lambda source: f"%%time\n{source}"),
    _in_answer(lambda source: source.replace(":\n", "\n", 1)),
    _first_statement("exit()"),
    _first_statement("print(undefined_name)"),
    _first_statement("raise NotImplementedError"),
    lambda cells, at: cells.append(cells.pop(at)),
]


def write_sample_class(homework: Homework, folder: Path, size: int) -> None:
    """Every third student has an accident, and the last one's upload was cut short."""
    rng = random.Random(0)
    folder.mkdir(parents=True, exist_ok=True)
    for number, student in enumerate(synthetic_students(homework, size), start=1):
        cells = student.pieces
        if number % 3 == 0:
            answers = [at for at, piece in enumerate(cells) if piece.role == "answer"]
            ACCIDENTS[number // 3 % len(ACCIDENTS)](cells, rng.choice(answers))
        text = notebook_text(notebook_of(cells))
        text = text[: len(text) // 2] if number == size else text
        (folder / f"synthetic_{number:02}.ipynb").write_text(text, encoding="utf-8")
