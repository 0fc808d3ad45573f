"""Settle what needs a person: holds, flags, answers that behave alike, and regrade requests."""

from typing import Annotated, Any

import msgspec
from flask import Blueprint, g, render_template, request
from msgspec import Meta, Struct

from autograder.common.errors import InputError
from autograder.course.sheets.marks import DAYS_LATE, REVIEWED, TOTAL, version_of
from autograder.course.sheets.tables import points_text
from autograder.gradebook.by_hand.journal import FileChosen, Marked
from autograder.gradebook.evidence import Evidence, load_evidence
from autograder.gradebook.grades.holds import causes_in
from autograder.gradebook.reports.rendering import rendered
from autograder.gradebook.store.cache_key import digest
from autograder.marking.concerns import alike, concerns_of, ids_of, settled, unmarked
from autograder.marking.search import matching
from autograder.marking.session import Overtaken, Session
from autograder.marking.taking_back import take_back

MAX_LISTED = 100
MAX_SAMPLES = 5
pages = Blueprint("queue", __name__)


class Action(Struct):
    """What a form sends. Each kind of action uses some of the fields."""

    who: Annotated[str, Meta(min_length=1, max_length=60)]
    seen: str = ""
    """A digest of what the marker was shown. If that has changed, nothing is saved."""
    owner: str = ""
    member: str = ""
    question: str = ""
    behaviour: str = ""
    points: float | None = None
    reason: str = ""
    file: str = ""
    causes: list[str] = []
    entries: list[str] = []


@pages.get("/queue")
def page() -> str:
    return render_template("queue.html")


@pages.get("/queue/stamp")
def stamp() -> dict[str, str]:
    """It changes when the class has been added up again."""
    return {"stamp": str((g.session.out.store / "class.json").stat().st_mtime_ns)}


@pages.get("/queue/list")
def listing() -> dict[str, str]:
    session: Session = g.session
    waiting = [(o, found) for o in session.members if (found := concerns_of(session, o))]
    waiting.sort(key=lambda entry: all(each.kind == "Flag" for each in entry[1]))
    groups = [(*key, unmarked(session, owners, key[0])) for key, owners in alike(session).items()]
    groups = [group for group in groups if group[2]]
    return _part("list", waiting=waiting, groups=groups, settled=settled(session))


@pages.get("/queue/find")
def find() -> dict[str, str]:
    return _part("found", found=matching(g.session.listed.students, request.args["typed"]))


@pages.get("/queue/student")
def student() -> dict[str, str]:
    session: Session = g.session
    owner = _known(request.args["owner"])
    members = session.members[owner]
    return _part(
        "student",
        owner=owner,
        members=members,
        ids=ids_of(session, owner),
        questions=_questions(),
        concerns=concerns_of(session, owner),
        record=session.record(members[0].key),
        evidence=_evidence(owner),
        choices=session.journal.standing("file", owner),
        seen=_state_of(owner),
    )


@pages.get("/queue/group")
def group() -> dict[str, str]:
    session: Session = g.session
    question, behaviour = request.args["question"], request.args["behaviour"]
    owners = alike(session).get((question, behaviour), [])
    left, samples = unmarked(session, owners, question), []
    for owner in left[:MAX_SAMPLES]:
        if record := session.record(session.members[owner][0].key):
            result = next(each for each in record.result.questions if each.id == question)
            code = [source for number, source in record.code if result.cell in (number, None)]
            samples.append((owner, result.message, [*code, *record.modules.values()]))
    return _part(
        "group",
        question=question,
        behaviour=behaviour,
        left=left,
        marked=sorted(set(owners) - set(left)),
        samples=samples,
        seen=_files_of(left),
    )


@pages.post("/queue/accept")
def accept() -> dict[str, str]:
    """The mark names the causes that were shown, so it clears no other."""
    session: Session = g.session
    action = _about_one()
    key = session.members[action.owner][0].key
    causes = {each.key for each in concerns_of(session, action.owner)} & set(action.causes) - {""}
    if not causes:
        raise Overtaken("There is nothing left to accept here.")
    for entry in session.current(action.owner, REVIEWED).entries:
        causes |= causes_in(entry.version) if entry.file == key else set()
    version = " ".join(sorted(causes))
    session.save(action.who, _mark(action.owner, REVIEWED, None, action.reason, key, version))
    return {}


@pages.post("/queue/override")
def override() -> dict[str, str]:
    session: Session = g.session
    action = _about_one()
    id, question, version = action.member or action.owner, action.question, ""
    key = session.members[action.owner][0].key
    if id not in ids_of(session, action.owner) or question not in _questions():
        raise InputError(f"{id} has no mark called {question}.")
    if action.points is None:
        raise InputError("Give a number.")
    if not key and question != TOTAL:
        raise InputError("Nothing was handed in, so only a total would count.")
    if question in session.listed.written and (record := session.record(key)):
        version = version_of(record.result.written.get(question, ""))
    session.save(action.who, _mark(id, question, action.points, action.reason, key, version))
    return {}


@pages.post("/queue/choose")
def choose() -> dict[str, str]:
    session: Session = g.session
    action = _about_one()
    evidence = _evidence(action.owner)
    if not evidence or action.file not in (each.name for each in evidence.files):
        raise InputError(f"{action.owner} has no file called {action.file}.")
    seen = tuple(entry.id for entry in session.journal.standing("file", action.owner))
    choice = FileChosen(action.owner, action.file, evidence.key, action.reason, replaces=seen)
    session.save(action.who, choice)
    return {}


@pages.post("/queue/group")
def mark_group() -> dict[str, str]:
    """Those who have a mark keep it. With no points, each keeps their score and gets the reason."""
    session: Session = g.session
    action = _with_reason()
    question = action.question
    left = unmarked(session, alike(session).get((question, action.behaviour), []), question)
    if not left or action.seen != _files_of(left):
        raise Overtaken("This group has just changed. Look at it again.")
    marks = [
        _mark(owner, question, action.points, action.reason, session.members[owner][0].key)
        for owner in left
    ]
    session.save(action.who, *marks)
    return {}


@pages.post("/queue/take-back")
def undo() -> dict[str, str]:
    action = msgspec.json.decode(request.data, type=Action)
    take_back(g.session, action.who, action.entries)
    return {}


def _part(name: str, **values: Any) -> dict[str, str]:
    values |= {"rendered": rendered, "points": points_text, "most": MAX_LISTED}
    return {"html": render_template(f"queue/{name}.html", session=g.session, **values)}


def _known(owner: str) -> str:
    if owner not in g.session.members:
        raise InputError(f"{owner} is not in this class.")
    return owner


def _questions() -> list[str]:
    return [*g.session.listed.points, *g.session.listed.written, DAYS_LATE, TOTAL]


def _evidence(owner: str) -> Evidence | None:
    return load_evidence(g.session.out, g.session.listed.evidence.get(owner, ""))


def _files_of(owners: list[str]) -> str:
    return digest(repr([(each, g.session.members[each][0].key) for each in owners]).encode())


def _state_of(owner: str) -> str:
    """Return a digest of a submission's files, marks and holds."""
    session: Session = g.session
    marks = [session.current(id, q) for id in ids_of(session, owner) for q in _questions()]
    state = (
        [(mark.entries, mark.sheet and mark.sheet[:2]) for mark in marks],
        session.journal.standing("file", owner),
        (evidence := _evidence(owner)) and len(evidence.files) > 1 and evidence.key,
        [each.cause for each in concerns_of(session, owner) if each.kind == "Held"],
    )
    return digest(_files_of([owner]).encode(), repr(state).encode())


def _with_reason() -> Action:
    action = msgspec.json.decode(request.data, type=Action)
    action.reason = action.reason.strip()
    if not action.reason:
        raise InputError("Give a reason.")
    return action


def _about_one() -> Action:
    action = _with_reason()
    if action.seen != _state_of(_known(action.owner)):
        raise Overtaken("This student's files, marks or holds have just changed. Look again.")
    return action


def _mark(
    id: str, question: str, points: float | None, reason: str, key: str, version: str = ""
) -> Marked:
    now = g.session.current(id, question)
    return Marked(
        id,
        question,
        points,
        comment=reason,
        version=version,
        file=key,
        over=now.sheet[:2] if now.sheet else None,
        replaces=tuple(entry.id for entry in now.entries),
    )
