"""What the page is told about a question and an answer. It has no name unless one is asked for."""

from typing import Any

from autograder.course.sheets.marks import Mark
from autograder.course.sheets.tables import points_text
from autograder.gradebook.reports.rendering import rendered
from autograder.marking.pile import Answer, Pile
from autograder.marking.session import Session


def scale_of(session: Session, question: str) -> float:
    """Return what one of the homework's points is worth in this course."""
    return session.listed.written[question] / (session.listed.outline.written[question] or 1)


def view_of(pile: Pile, answer: Answer | None, tab: str, with_names: bool) -> dict[str, Any]:
    session, question = pile.session, pile.question
    rubric = [
        {
            "id": item.id,
            "text": item.text,
            "html": rendered(item.text),
            "points": round(item.points * scale_of(session, question), 4),
            "replaces": [edit.id for edit in session.journal.standing("item", question, item.id)],
        }
        for item in session.rubrics[question].values()
    ]
    return {
        "question": question,
        "worth": session.worth(question),
        "rubric": rubric,
        "comments": pile.comments(),
        "count": len(pile.answers),
        "done": sum(each.is_done for each in pile.answers.values()),
        "blanks": sum(1 for _ in pile.blanks(tab)),
        "answer": answer and _answer_view(session, question, answer, with_names),
    }


def _answer_view(session: Session, question: str, answer: Answer, named: bool) -> dict[str, Any]:
    record, members = session.record(answer.key), session.members[answer.owner]
    counted, entries, sheet = session.current(answer.owner, question)
    mark = counted or Mark(None, "", "", "")
    last = entries[-1] if entries and mark.items and not mark.dispute else None
    return {
        "handle": answer.handle,
        "names": ", ".join(f"{m.name} ({m.id})" if m.name else m.id for m in members if named),
        "html": rendered(record.result.written.get(question, "")) if record else "",
        "plots": record.plots.get(question, []) if record else [],
        "points": mark.points,
        "by": [
            *([f"{sheet.place} gives {points_text(sheet.points) or 'no points'}"] if sheet else []),
            *(f"Saved by {entry.who}, {entry.when[:16]}" for entry in entries),
        ],
        "notices": _notices(session, question, answer, mark),
        # The page sends this back, with the marker's change.
        "draft": {
            "items": last.items if last else (),
            "points": None if last and last.points is None else mark.points,
            "comment": mark.comment,
            "version": answer.version,
            "replaces": [entry.id for entry in entries],
            "over": sheet and sheet[:2],
        },
    }


def _notices(session: Session, question: str, answer: Answer, mark: Mark) -> list[str]:
    notices, members = [], session.members[answer.owner]
    if mark.dispute:
        notices.append(f"{mark.dispute} Mark it again to settle this.")
    elif mark.points is not None and not answer.is_done:
        notices.append("The answer has changed since it was marked. Press K to keep the mark.")
    if answer.is_in_doubt:
        notices.append(
            "The grader may have missed some or all of this answer. "
            "See “Needs a person” before you mark it."
        )
    own = (session.current(m.id, question).mark for m in members if m.id != answer.owner)
    if any(each and each.points is not None for each in own):
        notices.append("A member of this group has a mark of their own, which counts for them.")
    return notices
