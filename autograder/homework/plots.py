"""Find the plots that a written question asks about, among a student's saved outputs."""

import re
from functools import cache

from autograder.homework.lesson import pieces
from autograder.homework.questions import Homework
from bellmark.reading.notebooks import Work

MAX_PLOTS = 6
MAX_CHARACTERS = 2_000_000
"""Both limits are for one question of one student."""
_ADDRESS = re.compile(r"data:image/(?:png|jpeg);base64,[A-Za-z0-9+/]+=*")


def plots_of(work: Work, homework: Homework) -> dict[str, list[str]]:
    """Return `data:` addresses by question id.

    An experiment is known by its lines, so it is found when it was moved, edited or split.
    """
    drawing = {at: _lines(work.cells[at].source) for at in work.pictures}
    plots = {}
    for id, experiments in experiments_of(homework).items():
        cells = [at for at, own in drawing.items() if any(_alike(own, e) for e in experiments)]
        if found := _within_limits([picture for at in cells for picture in work.pictures[at]]):
            plots[id] = found
    return plots


@cache
def experiments_of(homework: Homework) -> dict[str, list[set[str]]]:
    """Return, for each cell that a written question asks about, the lines that tell it apart."""
    handout, experiments = pieces(homework), {}
    for question in homework.written:
        place = next(
            at for at, p in enumerate(handout) if (p.role, p.id) == ("written", question.id)
        )
        above = [p.cell.source for p in handout[:place] if p.role == "code" and not p.id]
        asked = [cell for cell in above if question.plots in cell] if question.plots else above[-1:]
        others = (p.cell.source for p in handout if p.role == "code" and p.cell.source not in asked)
        elsewhere = _lines("\n".join(others))
        experiments[question.id] = [_lines(source) - elsewhere for source in asked]
    return experiments


def _lines(source: str) -> set[str]:
    """Without spaces, which a formatter may have changed, and without lines that say little."""
    lines = ("".join(line.split()) for line in source.splitlines())
    return {line for line in lines if re.search(r"\w\W+\w|\w\(", line) and line != "plt.show()"}


def _alike(cell: set[str], experiment: set[str]) -> bool:
    shared = len(cell & experiment)
    return shared > 0 and 3 * shared >= min(len(cell), len(experiment))


def _within_limits(pictures: list[str]) -> list[str]:
    kept: list[str] = []
    room = MAX_CHARACTERS
    for picture in dict.fromkeys(pictures):
        if len(kept) < MAX_PLOTS and len(picture) <= room and _ADDRESS.fullmatch(picture):
            kept.append(picture)
            room -= len(picture)
    return kept
