"""The hidden tests under `otter run`: a plugin that hands the saved file to the engine."""

from pathlib import Path
from typing import Any

import nbformat
from otter.plugins import AbstractOtterPlugin
from otter.test_files import ExceptionTestFile, TestCase
from otter.test_files.abstract_test import TestCaseResult

from autograder.errors import GraderFault
from autograder.results import QuestionResult
from autograder.routes.settings import Settings
from autograder.routes.wording import hidden_text, public_text
from bellmark.judging.public import Verdict
from bellmark.reading.notebooks import Unreadable, read_cells


class Bellmark(AbstractOtterPlugin):
    def before_grading(self, config: Any) -> None:
        path = Path(self.submission_path)
        root = path.parent.parent
        self.settings = Settings.read(root / "source")
        with self.settings.grader([root]) as grader:
            result, questions = grader.grade(path), grader.homework.questions
            if result.fault:
                raise GraderFault(result.fault)
            try:
                verdicts = grader.exam.check_publicly(read_cells(path), grader.slots[0], questions)
            except Unreadable as cause:
                verdicts = [Verdict(q.id, "failed", detail=str(cause)) for q in questions]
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
        results.results = {q.id: self._test_file(q) for q in self.result.questions}

    def _test_file(self, question: QuestionResult) -> Any:
        verdict = self.verdicts[question.id]
        public = public_text(verdict, self.settings.policy.hints)
        outcomes = [
            ("Public checks", False, 0, public, verdict.status == "passed"),
            (
                "Hidden tests",
                True,
                question.max_score,
                hidden_text(question),
                question.status == "correct",
            ),
        ]
        test_file = ExceptionTestFile(question.id, question.id, [], all_or_nothing=False)
        for name, hidden, points, text, passed in outcomes:
            case = TestCase(name, None, hidden, points, None, None)
            test_file.test_cases.append(case)
            test_file.test_case_results.append(TestCaseResult(case, text, passed))
        test_file.update_score(question.score)
        return test_file
