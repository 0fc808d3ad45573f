"""What moved since the last run: whose score and why, and whose file under an earlier mark."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from autograder.classwork.basis import Basis, digest
from autograder.classwork.records import Change, Entry, Ledger
from autograder.classwork.standing import Standing
from autograder.course.policy import Policy
from autograder.sheets.marks import Mark
from autograder.sheets.tables import points_text


def dated(marks: Mapping[str, Mark], id: str, file: str, ledger: Ledger) -> dict[str, Mark]:
    """Tell the marks that were made for another file, and note in the ledger those that are new.

    A new or edited mark was made for the file that the last report showed, if it showed one.
    """
    shown = (ledger.entries[id].file if id in ledger.entries else "") or file
    found = dict(marks)
    for question, mark in marks.items():
        row, is_blank = (question, mark.points, mark.comment), mark[:2] == (None, "")
        if not is_blank and _first_file(ledger, id, row, shown) != file:
            found[question] = mark._replace(is_outdated=True)
    return found


def is_time_outdated(when: datetime, id: str, file: str, ledger: Ledger) -> bool:
    """Whether an earlier run took this time from a sheet for another file."""
    return _first_file(ledger, id, (when.isoformat(),), file) != file


def _first_file(ledger: Ledger, id: str, fact: tuple[object, ...], file: str) -> str:
    return ledger.marked.setdefault(id, {}).setdefault(digest(repr(fact).encode()), file)


def updated(
    ledger: Ledger, standings: Sequence[Standing], policy: Policy, basis: Basis
) -> tuple[Ledger, list[Change]]:
    """Return the new ledger, and the changes that this run adds to it."""
    now = datetime.now().astimezone(policy.zone).isoformat(" ", "seconds")
    points = str(hash((*policy.points.values(), *policy.written.values())))
    # Those who are not in this run keep their entries, for when they are back.
    entries, changes = dict(ledger.entries), []
    for standing in standings:
        if standing.status == "fault":
            continue
        marks = sorted((key, m.points) for key, m in standing.marks.items() if m.points is not None)
        terms = {
            "course's points": points,
            "marks": str(marks),
            "lateness": str(standing.late),
        }
        scores = dict(zip(policy.points, standing.scores, strict=False))
        new = Entry(standing.key, standing.score, standing.total, scores, terms, basis)
        old, entries[standing.id] = entries.get(standing.id), new
        # A total that was pending and is now known has not moved.
        if old and (old.score != new.score or old.total not in (None, new.total)):
            moves = (old.score, new.score), (old.total, new.total)
            changes.append(Change(now, standing.id, *moves, _why(old, new), _questions(old, new)))
    return Ledger(entries, ledger.changes + changes, ledger.marked), changes


def _why(old: Entry, new: Entry) -> str:
    causes = ["submission"] if old.file != new.file else []
    if old.scores != new.scores:
        causes += new.basis.changed_since(old.basis)
    causes += [name for name, value in new.terms.items() if old.terms.get(name) != value]
    return f"The {' and the '.join(causes)} changed." if causes else "It was graded again."


def _questions(old: Entry, new: Entry) -> str:
    return ", ".join(
        f"{id} {points_text(old.scores[id])} → {points_text(score)}"
        for id, score in new.scores.items()
        if old.scores.get(id, score) != score
    )
