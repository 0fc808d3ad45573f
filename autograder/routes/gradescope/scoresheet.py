"""Gradescope's results.json, written again whenever more is known."""

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.course.lateness import Lateness
from autograder.course.policy import Policy
from autograder.files import replace_file
from autograder.results import QuestionResult, Result
from autograder.routes.settings import Settings
from autograder.routes.wording import hidden_text, public_text
from bellmark.judging.public import Verdict

UNFINISHED = "Grading did not finish, so this is not your final score. Please tell the staff."
FAULT = "The grader failed. This is not your fault, and not a score. Please tell the staff."


class Scoresheet:
    """Only `message` and the public checks are visible at once.

    There is no total at the top, since nothing says that Gradescope would hide it.
    """

    def __init__(self, path: Path, settings: Settings, metadata: dict[str, Any]) -> None:
        self.path, self.homework, self.policy = path, settings.homework, settings.policy
        self.late = lateness(metadata, self.policy)
        self.message = ""
        self.verdicts: Sequence[Verdict] = ()
        self.marked: dict[str, QuestionResult] = {}

    def add(self, question: QuestionResult) -> None:
        self.marked[question.id] = question
        self.write_unfinished()

    def write_unfinished(self) -> None:
        so_far = list(self.marked.values())
        result = Result(homework=self.homework.name, score=0.0, max_score=0.0, questions=so_far)
        self.write(result, UNFINISHED)

    def write(self, result: Result, warning: str = "") -> None:
        shown = self.policy.for_student(self.policy.rescale(result))
        tests = [
            _test(
                f"Public check: {verdict.name}", "visible", public_text(verdict, self.policy.hints)
            )
            | {"status": "passed" if verdict.status == "passed" else "failed"}
            for verdict in self.verdicts
        ]
        tests += [
            _test(question.id, "after_published", hidden_text(question))
            | {"score": question.score, "max_score": question.max_score}
            for question in shown.questions
        ]
        if penalty := self.late.penalty(shown.score or 0.0, self.policy.max_score):
            late = _test("Late penalty", "after_published", f"Submitted {self.late}.")
            tests.append(late | {"score": -penalty, "max_score": 0, "status": "failed"})
        if shown.notes:
            tests.append(_test("Notes on your notebook", "after_published", "\n".join(shown.notes)))
        for question in self.homework.written if not warning else ():
            title = f"{question.heading} (mark by hand, of {self.policy.written[question.id]:g})"
            tests.append(_test(title, "hidden", result.written.get(question.id) or "No answer."))
        if result.flags:
            tests.append(_test("Needs a person's look", "hidden", "\n".join(result.flags)))
        late_note = f"Submitted {self.late}." if self.late.days else ""
        _write(self.path, "\n".join(filter(None, [warning, self.message, late_note])), tests)


def write_fault(path: Path, cause: str) -> None:
    """With no score in the file, Gradescope reports a failure of the autograder."""
    _write(path, FAULT, [_test("Fault of the grader", "hidden", cause)])


def lateness(metadata: dict[str, Any], policy: Policy) -> Lateness:
    """Count from the upload, since a regrade runs later.

    A student's own date on Gradescope is an extension. The assignment's date there counts only
    if the course file has none.
    """
    users = metadata.get("users") or []
    common = _moment((metadata.get("assignment") or {}).get("due_date"))
    own = [_moment((user.get("assignment") or {}).get("due_date")) for user in users]
    dates = [date for date in own if date != common] + [common] * (policy.due is None)
    granted = max(filter(None, dates), default=None)
    return policy.lateness(_moment(metadata.get("created_at")), map(_names, users), granted)


def _names(user: dict[str, Any]) -> list[str]:
    names = [str(user[key]) for key in ("email", "sid", "name") if user.get(key)]
    return names + [name.partition("@")[0] for name in names if "@" in name]


def _moment(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text.replace("Z", "+00:00")) if text else None


def _test(name: str, visibility: str, output: str) -> dict[str, Any]:
    return {"name": name, "visibility": visibility, "output": output}


def _write(path: Path, output: str, tests: list[dict[str, Any]]) -> None:
    # The default format would render a student's file name as HTML.
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    results = {"output": output, **formats, "stdout_visibility": "hidden", "tests": tests}
    replace_file(path, json.dumps(results, indent=1).encode())
