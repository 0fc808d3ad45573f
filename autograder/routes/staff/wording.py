"""Results as plain text, for platforms that show nothing else."""

from autograder.common.results import QuestionResult
from autograder.course.rules.policy import Hints
from bellmark.checking import Report
from bellmark.judging.public import Verdict
from bellmark.reading.written import PICTURE

MAX_WRITTEN_CHARACTERS = 20_000
_OUTCOMES = {True: "met", False: "not met", None: "not judged"}


def hidden_text(question: QuestionResult) -> str:
    lines = [f"{question.id}: {question.score:g} of {question.max_score:g} ({question.status})"]
    lines += [f"- {each.title}: {_OUTCOMES[each.passed]}" for each in question.criteria]
    return "\n".join([*lines, question.message]).rstrip()


def public_text(verdict: Verdict, hints: Hints) -> str:
    """Return what `check` shows."""
    return repr(Report(verdict if hints == "full" else verdict._replace(hint="")))[:4000]


def written_text(answer: str) -> str:
    """Return a written answer without its pictures, and say where it is cut."""
    text = PICTURE.sub("[A picture: see the notebook.]", answer) or "No answer."
    cut = "\n[The answer goes on: see the notebook.]" * (len(text) > MAX_WRITTEN_CHARACTERS)
    return text[:MAX_WRITTEN_CHARACTERS] + cut
