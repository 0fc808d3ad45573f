"""Collect a submission's written answers for the people who will mark them."""

from collections.abc import Sequence

from autograder.common.results import Hold, Result
from bellmark.reading.notebooks import Cell, Work
from bellmark.reading.written import (
    MAX_CHARACTERS,
    Written,
    stray_passage,
    without_heading,
    written_answers,
)


def add_written(
    result: Result, work: Work, questions: Sequence[Written], handed_out: Sequence[Cell]
) -> None:
    """Add the answers to the result, and say where one may not have arrived whole."""
    answers = result.written = written_answers(work.cells, questions, handed_out, work.pictures)
    for question in questions:
        id, cause = question.id, ""
        if len(answers[id]) > MAX_CHARACTERS:
            answers[id] = f"{answers[id][:20_000]}\n\n[The rest is in the notebook.]"
            cause = f"The answer is over {MAX_CHARACTERS:,} characters, so read it in the notebook."
        elif work.foreign_format:
            cause = f"The file is {work.foreign_format}, so read the answer there."
        elif not answers[id]:
            if cell := stray_passage(work.cells, question, handed_out, answers.values()):
                cause = f"Nothing is under its heading. Is cell {cell} the answer?"
            elif without_heading(work.cells, [question]):
                result.flags.append(f"The heading of {id} is gone, so its answer may be elsewhere.")
        if cause:
            result.holds.append(Hold(f"{id}: {cause}", (id,)))
