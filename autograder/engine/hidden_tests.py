"""Grade one submission on one seed's hidden cases."""

import contextlib
import copy
import dataclasses
from collections.abc import Callable, Sequence
from functools import cached_property

from autograder.common.results import Hold, QuestionResult, Result
from autograder.engine.outside_causes import OutsideCauses
from autograder.engine.runner import Runner
from autograder.engine.submission import SubmissionGrader, public_verdict, with_caution, zero
from autograder.homework.case_sets import CaseSet
from autograder.homework.lesson import pieces
from autograder.homework.questions import Homework, Question
from autograder.sandbox.slots import Slot
from bellmark.judging.public import Verdict
from bellmark.reading.program import KitCells, Program
from bellmark.reading.work import Source, Work, read_work
from bellmark.reading.written import MAX_CHARACTERS, stray_passage, without_heading, written_answers


class HiddenTests:
    """A homework together with one seed's hidden cases."""

    def __init__(self, homework: Homework, seed: str) -> None:
        self.homework = homework
        self.case_sets = {question: CaseSet(question, seed) for question in homework.questions}
        self.handed_out = [piece.cell for piece in pieces(homework)]

    @cached_property
    def kit(self) -> KitCells:
        return KitCells(cell.source for cell in self.handed_out if cell.kind == "code")

    def about(self, questions: Sequence[Question]) -> "HiddenTests":
        """Return this hidden_tests with only some of its questions."""
        part = copy.copy(self)
        part.kit = self.kit
        part.homework = dataclasses.replace(self.homework, questions=questions)
        return part

    def grade(
        self,
        work: Work,
        slot: Slot,
        on_graded: Callable[[QuestionResult], None] = lambda result: None,
    ) -> Result:
        """`on_graded` gets each question's result as soon as its score is final."""
        cells = work.cells
        program = Program(work.cells, list(self.homework.by_id), self.kit, work.modules)
        with contextlib.closing(Runner(program, slot)) as runner:
            submission = SubmissionGrader(
                {q: self.case_sets[q] for q in self.homework.questions}, work, runner
            )
            questions = submission.grade_all(on_graded)
            holds = submission.holds()
        for question in questions:
            question.message = _encodable(question.message)
        written = written_answers(cells, self.homework.written, self.handed_out, work.pictures)
        unanswered = [question for question in self.homework.written if not written[question.id]]
        flags = submission.flags() + [
            f"The heading of {question.id} is gone, so its answer may be elsewhere."
            for question in (without_heading(cells, unanswered) if unanswered else ())
        ]
        for id, text in written.items():
            if len(text) > MAX_CHARACTERS:
                written[id] = f"{text[:20_000]}\n\n[The rest is in the notebook.]"
                cause = (
                    f"The answer to {id} is over {MAX_CHARACTERS:,} characters. Read the notebook."
                )
                holds.append(Hold(cause, (id,)))
            elif work.foreign_format:
                cause = f"{id}: The file is {work.foreign_format}, so read the answer there."
                holds.append(Hold(cause, (id,)))
        for empty in unanswered:
            if cell := stray_passage(cells, empty, self.handed_out, written.values()):
                cause = f"{empty.id}: Nothing is under its heading. Is cell {cell} the answer?"
                holds.append(Hold(cause, (empty.id,)))
        return Result(
            homework=self.homework.name,
            score=sum(question.score for question in questions),
            max_score=self.homework.points,
            questions=questions,
            written=written,
            notes=[_encodable(note) for note in submission.notes()],
            flags=[_encodable(flag) for flag in flags],
            holds=holds,
        )

    def check_publicly(
        self, source: Source, slot: Slot, questions: Sequence[Question]
    ) -> list[Verdict]:
        """Run the public checks, as `check` would, in workers that see nothing secret."""
        work = read_work(source)
        program = Program(work.cells, list(self.homework.by_id), self.kit, work.modules)
        with contextlib.closing(Runner(program, slot)) as runner:
            causes = OutsideCauses(work, runner)
            return [with_caution(public_verdict(runner, each), causes) for each in questions]

    def unreadable(self, cause: str, empty: bool = False) -> Result:
        return Result(
            homework=self.homework.name,
            score=0.0,
            max_score=self.homework.points,
            questions=[zero(q, "unreadable", cause) for q in self.homework.questions],
            notes=[cause],
            flags=[f"Unreadable: {cause}"] if empty else [],
            holds=[] if empty else [Hold(f"Unreadable: {cause}")],
        )

    def fault(self, cause: str) -> Result:
        return Result(
            homework=self.homework.name,
            score=None,
            max_score=self.homework.points,
            questions=[],
            flags=["Not graded, through a fault of the grader."],
            fault=cause,
        )


def _encodable(text: str) -> str:
    """A student's exception may hold a lone surrogate, which no file can."""
    return text.encode(errors="replace").decode()
