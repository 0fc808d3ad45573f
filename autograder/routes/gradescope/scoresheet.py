"""What students and staff are shown on Gradescope."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from autograder.common.results import Hold, Result
from autograder.course.downloads.choosing import ChosenFile
from autograder.course.rules.lateness import Lateness
from autograder.routes.gradescope.lateness import left_to_staff
from autograder.routes.staff.settings import Settings
from autograder.routes.staff.wording import hidden_text, public_text, written_text
from bellmark.judging.public import Verdict

Test: TypeAlias = dict[str, Any]

HELD = "Staff: check this score before you publish it"
STILL_LATE = "Staff: take the rest of the late penalty"
MAX_NAMED = 20


@dataclass
class Scoresheet:
    """Students see at once only which file was graded, how late it is, and the public checks.

    They see the rest when grades are published. No test stays hidden, because Gradescope would
    then hide the total too. There is no top-level score, because Gradescope might show it early.
    """

    settings: Settings
    late: Lateness
    choice: ChosenFile
    result: Result
    verdicts: Sequence[Verdict] = ()
    problem: str = ""
    """Why the upload could not be read."""

    def results(self) -> dict[str, Any]:
        """Return the content of results.json."""
        policy = self.settings.policy
        shown = policy.for_student(policy.rescale(self.result))
        public = [
            _test(f"Public check: {verdict.name}", public_text(verdict, policy.hints))
            | {
                "visibility": "visible",
                "status": "passed" if verdict.status == "passed" else "failed",
            }
            for verdict in self.verdicts
        ]
        tests = [*self._held(), *self._late(shown.score or 0.0), *public]
        tests += [
            _test(question.id, hidden_text(question))
            | {"score": question.score, "max_score": question.max_score}
            for question in shown.questions
        ]
        if shown.notes:
            tests.append(_test("Notes on your notebook", "\n".join(shown.notes)))
        for question in () if self.problem else self.settings.homework.written:
            title = f"{question.heading} (marked by hand, of {policy.written[question.id]:g})"
            tests.append(_test(title, written_text(self.result.written.get(question.id, ""))))
        return {
            "output": "\n\n".join(filter(None, self._for_student_now())),
            # The default format would render a student's file name as HTML.
            **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
            "stdout_visibility": "hidden",
            # `bellmark grade` reads this from Gradescope's export, which has no due dates.
            "extra_data": {"bellmark_due": self.late.due and self.late.due.isoformat()},
            "tests": tests,
        }

    def for_staff(self) -> str:
        """Return what students never see."""
        lines = [
            f"HELD ({', '.join(hold.questions) or 'the whole score'}): {hold.cause}"
            for hold in self._holds()
        ]
        lines += [f"Needs a person: {flag}" for flag in (*self.choice.flags, *self.result.flags)]
        return _encodable("\n".join(lines)) or "Nothing needs a person."

    def _for_student_now(self) -> list[str]:
        cautions = [f"- {each.name}: {each.caution}" for each in self.verdicts if each.caution]
        if cautions:
            heading = (
                "Some answers may work in your notebook, but fail here. "
                "Change them and upload again, or tell the staff."
            )
            cautions.insert(0, heading)
        late = f"Submitted {self.late}." if self.late.days else ""
        return [_encodable("\n".join(part)) for part in (cautions, self._files(), [late])]

    def _files(self) -> list[str]:
        name, homework = self.choice.upload.file.name, self.settings.homework.name
        others = self.choice.passed_over
        if self.problem:
            lines = [f"Nothing was graded. {name + ': ' if name else ''}{self.problem}"]
        else:
            lines = [f"Graded {name}."]
        if others:
            more = f" and {len(others) - MAX_NAMED} more" * (len(others) > MAX_NAMED)
            lines.append(f"Not graded: {', '.join(others[:MAX_NAMED])}{more}.")
        lines += [hold.cause for hold in self.choice.holds]
        if self.problem:
            lines.append(
                f"Save your {homework}.ipynb and upload it, with any .py files it imports."
            )
        elif not any(verdict.status == "passed" for verdict in self.verdicts):
            lines.append(f"It passes no public check. Is it your finished {homework}.ipynb?")
        elif others or self.choice.holds:
            lines.append("To have another file graded, upload only it and what it imports.")
        return lines

    def _holds(self) -> list[Hold]:
        """Return the holds, leaving out the questions that have full points."""
        full = {each.id for each in self.result.questions if each.score == each.max_score}
        full |= self.settings.policy.full_credit
        return [
            Hold(hold.cause, lost)
            for hold in (*self.choice.holds, *self.result.holds)
            if (lost := tuple(id for id in hold.questions if id not in full)) or not hold.questions
        ]

    def _held(self) -> list[Test]:
        holds = self._holds()
        if not holds:
            return []
        named = dict.fromkeys(question for hold in holds for question in hold.questions)
        part = f" for {', '.join(named)}" * all(hold.questions for hold in holds)
        text = (
            f"The score{part} may be wrong through no fault of the student's. "
            "Staff see the cause in the autograder's output, on this page."
        )
        return [_test(HELD, text) | {"status": "failed"}]

    def _late(self, score: float) -> list[Test]:
        policy, tests = self.settings.policy, []
        if penalty := self.late.penalty(score, policy.max_total):
            test = _test("Late penalty", f"Submitted {self.late}.")
            tests.append(test | {"score": -penalty, "max_score": 0, "status": "failed"})
        if task := left_to_staff(self.late, score, policy):
            text = f"Submitted {self.late}. The autograder took that from the code only.\n{task}"
            tests.append(_test(STILL_LATE, text) | {"status": "failed"})
        return tests


def _test(name: str, output: str) -> Test:
    return {"name": name, "visibility": "after_published", "output": _encodable(output)}


def _encodable(text: str) -> str:
    """A file's name may hold a lone surrogate, which is not valid in JSON."""
    return text.encode(errors="replace").decode()
