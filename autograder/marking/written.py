"""Mark one written question at a time."""

import time
from typing import Annotated, Any, TypeVar

import msgspec
from flask import Blueprint, current_app, g, render_template, request
from msgspec import Meta, Struct

from autograder.common.errors import InputError
from autograder.gradebook.by_hand.journal import ItemEdited, Marked
from autograder.gradebook.reports.rendering import rendered
from autograder.marking.answer_view import scale_of, view_of
from autograder.marking.pile import Answer, Pile
from autograder.marking.session import Overtaken
from autograder.marking.undo import Steps

pages = Blueprint("written", __name__)
BLANK_COMMENT = "No answer was found."


class Asked(Struct, kw_only=True):
    question: str
    tab: str
    handle: str = ""
    """Of the answer that is open."""
    names: bool = False


class Opening(Asked):
    next: bool = False
    marked_too: bool = False


class Change(Asked):
    who: Annotated[str, Meta(min_length=1, max_length=60)]
    replaces: tuple[str, ...] = ()


class MarkChange(Change, kw_only=True):
    version: str
    items: tuple[str, ...] = ()
    points: float | None = None
    comment: str = ""
    over: tuple[float | None, str] | None = None


class ItemChange(Change, kw_only=True):
    text: str
    points: float
    """In the course's points."""
    item: str = ""
    """Empty for a new one."""


A = TypeVar("A", bound=Asked)


@pages.get("/")
def page() -> str:
    outline = g.session.listed.outline
    questions = [
        (id, outline.headings[id], rendered(outline.prompts.get(id, "")))
        for id, worth in g.session.listed.written.items()
        if worth
    ]
    return render_template("written.html", questions=questions)


@pages.get("/written/open")
def open_answer() -> dict[str, Any]:
    """Open the next answer, or open one again, which renews its lease."""
    asked, pile = _read(Opening)
    if asked.next:
        return _view(asked, pile, pile.take_next(asked.tab, asked.handle, asked.marked_too))
    return _view(asked, pile, _held_by(asked, pile))


@pages.get("/written/leave")
def leave() -> dict[str, Any]:
    asked, pile = _read(Asked)
    pile.release(asked.tab)
    return {}


@pages.post("/written/mark")
def mark() -> dict[str, Any]:
    asked, pile = _read(MarkChange)
    answer = pile.take(asked.tab, asked.handle)
    if asked.version != answer.version:
        raise Overtaken("The student has handed in another answer. Look at it again.")
    if set(asked.items) - g.session.rubrics[asked.question].keys():
        raise Overtaken("The rubric has changed. Look at it again.")
    counted = g.session.current(answer.owner, asked.question).mark
    if counted and counted.dispute and asked.points is None and not asked.items:
        raise InputError("The marks for this answer disagree. Give it items or points first.")
    entry = Marked(
        answer.owner,
        asked.question,
        asked.points,
        items=asked.items,
        comment=asked.comment.strip(),
        version=answer.version,
        file=answer.key,
        over=asked.over,
        replaces=asked.replaces,
    )
    _steps(asked).save(asked.who, [entry])
    return _view(asked, pile, pile.refresh(answer))


@pages.post("/written/blanks")
def mark_blanks() -> dict[str, Any]:
    asked, pile = _read(Change)
    shown = _held_by(asked, pile)
    blanks = [answer for answer in pile.blanks(asked.tab) if pile.refresh(answer).is_plain_blank]
    if not blanks:
        raise InputError("No blank answer is left to mark.")
    entries = [
        Marked(
            answer.owner,
            asked.question,
            0,
            comment=BLANK_COMMENT,
            version=answer.version,
            file=answer.key,
            replaces=tuple(e.id for e in g.session.current(answer.owner, asked.question).entries),
        )
        for answer in blanks
    ]
    _steps(asked).save(asked.who, entries)
    for answer in blanks:
        pile.refresh(answer)
    return _view(asked, pile, shown)


@pages.post("/written/item")
def edit_item() -> dict[str, Any]:
    asked, pile = _read(ItemChange)
    shown, worth = _held_by(asked, pile), g.session.worth(asked.question)
    if not asked.text.strip() or abs(asked.points) > worth:
        raise InputError(f"An item needs a text, and from -{worth:g} to {worth:g} points.")
    entry = ItemEdited(
        asked.question,
        asked.item or f"added-{time.time_ns()}",  # sorts last, so the others keep their keys
        asked.text.strip(),
        asked.points / scale_of(g.session, asked.question),
        replaces=asked.replaces,
    )
    _steps(asked).save(asked.who, [entry])
    return _view(asked, pile, shown)


@pages.post("/written/undo")
def undo() -> dict[str, Any]:
    """Take back this tab's last change to the question, and open the answer that it was to."""
    asked, pile = _read(Change)
    owners = {entry.owner for entry in _steps(asked).undo(asked.who) if isinstance(entry, Marked)}
    changed = [pile.refresh(answer) for answer in pile.answers.values() if answer.owner in owners]
    try:
        shown = pile.take(asked.tab, changed[0].handle) if changed else _held_by(asked, pile)
    except Overtaken:  # it is undone all the same
        shown = None
    return _view(asked, pile, shown)


def _read(kind: type[A]) -> tuple[A, Pile]:
    asked = msgspec.json.decode(request.data or request.args.get("asked", ""), type=kind)
    if not g.session.listed.written.get(asked.question):
        raise InputError(f"There is no written question {asked.question} to mark. Reload the page.")
    piles = current_app.extensions.setdefault("piles", {})
    if asked.question not in piles:
        piles[asked.question] = Pile(g.session, asked.question)
    piles[asked.question].catch_up()
    return asked, piles[asked.question]


def _steps(asked: Asked) -> Steps:
    by_tab: dict[tuple[str, str], Steps] = current_app.extensions.setdefault("steps", {})
    return by_tab.setdefault((asked.tab, asked.question), Steps(g.session))


def _held_by(asked: Asked, pile: Pile) -> Answer | None:
    return pile.take(asked.tab, asked.handle) if asked.handle else None


def _view(asked: Asked, pile: Pile, answer: Answer | None) -> dict[str, Any]:
    return view_of(pile, answer, asked.tab, asked.names)
