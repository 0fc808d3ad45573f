"""Grade one submission on one seed's hidden cases."""

import contextlib
import copy
import dataclasses
from collections.abc import Sequence
from functools import cached_property

from autograder.common.results import Hold, Result
from autograder.engine.feedback import loading_notes, message_for, public_verdict
from autograder.engine.holds import holds_of, with_caution
from autograder.engine.outside_causes import OutsideCauses
from autograder.engine.runner import Runner
from autograder.engine.submission import SubmissionGrader, zero
from autograder.engine.written import add_written
from autograder.homework.case_sets import CaseSet
from autograder.homework.lesson import pieces
from autograder.homework.questions import Homework, Question
from autograder.sandbox.slots import Slot
from bellmark.judging.public import Verdict
from bellmark.reading.program import KitCells, Program
from bellmark.reading.work import Source, Work, read_work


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
        """Return these tests for only some of the questions."""
        part = copy.copy(self)
        part.kit = self.kit
        part.homework = dataclasses.replace(self.homework, questions=questions)
        return part

    def grade(self, work: Work, slot: Slot) -> Result:
        with self._runner(work, slot) as runner:
            graded = SubmissionGrader(
                {q: self.case_sets[q] for q in self.homework.questions}, runner
            )
            graded.grade_all()
            for question, each in graded.results.items():
                hints = [] if each.message else each.hints
                lead = message_for(runner, question, each, self.homework.by_id)
                each.message = _encodable("\n".join([*hints, lead]))
            holds = holds_of(graded, OutsideCauses(work, runner))
        questions = [graded.results[question] for question in self.homework.questions]
        lost = [each.id for each in questions if each.status != "correct"]
        flags = [f"{q.id}: {q.message}" for q in questions if q.status in ("timeout", "crashed")]
        flags += [
            f"{id} is right only until a later cell changes it." for id in graded.changed_later
        ]
        result = Result(
            homework=self.homework.name,
            score=sum(question.score for question in questions),
            max_score=self.homework.points,
            questions=questions,
            notes=[_encodable(note) for note in loading_notes(runner, lost)],
            flags=flags,
            holds=holds,
        )
        add_written(result, work, self.homework.written, self.handed_out)
        return result

    def check_publicly(
        self, source: Source, slot: Slot, questions: Sequence[Question]
    ) -> list[Verdict]:
        """Run the public checks, as `check` would, in workers that see nothing secret."""
        work = read_work(source)
        with self._runner(work, slot) as runner:
            causes = OutsideCauses(work, runner)
            return [with_caution(public_verdict(runner, each), causes) for each in questions]

    def _runner(self, work: Work, slot: Slot) -> "contextlib.closing[Runner]":
        program = Program(work.cells, list(self.homework.by_id), self.kit, work.modules)
        return contextlib.closing(Runner(program, slot))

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
