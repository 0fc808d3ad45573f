"""Tell a student what went wrong.

No text or number comes from a worker that saw a hidden case or holds a reference.
"""

import contextlib
from collections.abc import Mapping

from autograder.common.results import QuestionResult
from autograder.engine.runner import RetryOptions, Runner, TooSlow, Undefined
from autograder.engine.submission import not_found
from autograder.homework.questions import Question
from autograder.kinds.value import Answer
from autograder.sandbox.forks import Stopped
from autograder.scoring.public_cases import publish, publish_without_hints
from bellmark.judging.explain import explain_error
from bellmark.judging.leads import lead_from_public_data
from bellmark.judging.public import Verdict, judge_publicly

MAX_NOTES = 10
ONLY_SLOW = "It does end on the public cases, so it may be right and only slow."


def public_verdict(runner: Runner, question: Question, with_hint: bool = True) -> Verdict:
    """Do what `check` does."""
    runner.raised = []
    if message := runner.program.syntax_error_in(question.id):
        return Verdict(question.id, "failed", detail=message)
    try:
        published = publish(question) if with_hint else publish_without_hints(question)
        return judge_publicly(question.id, published, runner.public(question))
    except Undefined:
        return Verdict(question.id, "failed", detail=not_found(question.id))
    except Stopped as stop:
        return Verdict(question.id, "failed", detail=f"It {stop}.")


def message_for(
    runner: Runner,
    question: Question,
    result: QuestionResult,
    by_id: Mapping[str, Question],
) -> str:
    """`by_id` holds the homework's questions, for an answer that was given right helpers."""
    if result.status == "timeout" and not result.helpers:
        return f"{result.message} {_where_the_time_goes(runner, question)}".strip()
    if result.message or result.status == "correct":
        return result.message
    if result.status == "blank":
        return "It is not written yet, or it calls a function that is not."
    if result.helpers:
        helpers = frozenset(by_id[name] for name in result.helpers)
        lead = _lead_with_right_helpers(runner, question, helpers)
        return f"It is still wrong when given a right {' and '.join(result.helpers)}. " + (
            lead or "Once those pass, check() will show where this one goes wrong."
        )
    if (verdict := public_verdict(runner, question, with_hint=False)).status == "failed":
        return verdict.detail[:4000]
    if isinstance(question.kind, Answer):
        return "The answer has the right form, but is not right."
    return (
        "It passes the public checks, but not the same checks on other numbers. "
        "Does it assume something about its inputs that the docstring does not promise?"
    )


def _lead_with_right_helpers(
    runner: Runner, question: Question, helpers: frozenset[Question]
) -> str:
    """The worker holds references, so all that is taken from it is which public case fails."""
    published = publish_without_hints(question)
    with contextlib.suppress(Stopped, Undefined):
        run = runner.hidden(question, RetryOptions(helpers))
        at = judge_publicly(question.id, published | {"working": []}, run).case
        if at is not None:
            lead = lead_from_public_data(question.id, published, at)
            return f"It then fails this public case.\n{lead}"[:4000]
    return ""


def _where_the_time_goes(runner: Runner, question: Question) -> str:
    try:
        run = runner.watched(question)
        verdict = judge_publicly(question.id, publish_without_hints(question), run)
    except TooSlow as slow:
        if not slow.is_stuck:
            return f"{ONLY_SLOW} Most of its time goes on {slow.line}"
        return f"On a public case it is stuck at {slow.line}" if slow.line else ""
    except (Stopped, Undefined):
        return ""
    return ONLY_SLOW if verdict.status == "passed" else verdict.detail[:4000]


def loading_notes(runner: Runner, lost: list[str]) -> list[str]:
    """Say what could not be read or run. `lost` names the questions that lost points."""
    notes = [
        f"{name} is defined {len(cells)} times. The last, in cell {cells[-1]}, was graded."
        for name in lost
        if len(cells := runner.program.cells_defining(name)) > 1
    ]
    for cell, broken in runner.program.broken:
        notes.append(
            f"Cell {cell}, line {broken.line} could not be read as Python: {broken.problem}."
        )
    for statement, what_it_did in runner.dropped.items():
        notes.append(f"{statement.place.capitalize()} {what_it_did}.")
    for statement, error in runner.errors.items():
        if not statement.from_kit:
            notes.append(f"{statement.place.capitalize()}: {explain_error(error).splitlines()[0]}")
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"And {len(notes) - MAX_NOTES} more."]
    return notes
