"""The hidden tests under `otter run`: a plugin that hands the saved file to the engine."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat
from otter.plugins import AbstractOtterPlugin
from otter.test_files import ExceptionTestFile, TestCase
from otter.test_files.abstract_test import TestCaseResult

from autograder.common.errors import GraderFault
from autograder.common.results import QuestionResult
from autograder.routes.staff.settings import Settings, check_and_grade
from autograder.routes.staff.wording import hidden_text, public_text
from bellmark.judging.public import Verdict

_HELD = "Held for the staff"


class Bellmark(AbstractOtterPlugin):
    def before_grading(self, config: Any) -> None:
        path = Path(self.submission_path)
        root = path.parent.parent
        self.settings = Settings.read(root / "source")
        choice = self.settings.choose_in(path.parent)
        with self.settings.grader([root]) as grader:
            result, verdicts, problem = check_and_grade(grader, choice.hand_in())
        if problem:
            verdicts = [Verdict(q.id, "failed", detail=problem) for q in result.questions]
        self.holds = "\n".join(
            f"Held: {hold.cause}"
            for hold in (*result.holds, *choice.holds)
            if not (hold.questions and self.settings.policy.full_credit.issuperset(hold.questions))
        )
        self.verdicts = {verdict.name: verdict for verdict in verdicts}
        self.result = self.settings.policy.for_student(self.settings.policy.rescale(result))
        # otter would unpickle its copy of this file, and so run what the student put in it.
        path.with_name(".OTTER_LOG").unlink(missing_ok=True)

    def before_execution(self, submission: Any) -> Any:
        """otter's kernel has no confinement and no time limit, so it gets no student code."""
        return nbformat.v4.new_notebook()

    def after_grading(self, results: Any) -> None:
        if results.has_catastrophic_failure():  # otter would call it a score of 0
            raise GraderFault(f"otter's own kernel failed: {results.catastrophic_error!r}")
        results.results = {q.id: self._tests_of(q) for q in self.result.questions}
        if self.holds:
            results.set_output("This score is not final: the staff have to check it.")
            results.results[_HELD] = _test_file(_HELD, [(_HELD, True, 0, self.holds, False)])

    def generate_report(self) -> str | None:
        return self.holds or None

    def _tests_of(self, question: QuestionResult) -> Any:
        verdict = self.verdicts[question.id]
        public = public_text(verdict, self.settings.policy.hints)
        hidden = hidden_text(question)
        outcomes = [
            ("Public checks", False, 0, public, verdict.status == "passed"),
            ("Hidden tests", True, question.max_score, hidden, question.status == "correct"),
        ]
        test_file = _test_file(question.id, outcomes)
        test_file.update_score(question.score)
        return test_file


def _test_file(title: str, outcomes: Sequence[tuple[str, bool, float, str, bool]]) -> Any:
    test_file = ExceptionTestFile(title, title, [], all_or_nothing=False)
    for name, hidden, points, text, passed in outcomes:
        case = TestCase(name, None, hidden, points, None, None)
        test_file.test_cases.append(case)
        test_file.test_case_results.append(TestCaseResult(case, text, passed))
    return test_file
