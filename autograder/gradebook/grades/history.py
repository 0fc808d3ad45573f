"""Compare with the last run: which scores changed and why, and which marks are out of date."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import Mark
from autograder.course.sheets.tables import points_text
from autograder.gradebook.grades.student_grade import StudentGrade
from autograder.gradebook.store.cache_key import CacheKey, digest
from autograder.gradebook.store.folder import OutputFolder
from autograder.gradebook.store.records import Change, GradeHistory, HistoryEntry


def load_history(out: OutputFolder) -> GradeHistory:
    advice = "Or keep a copy of changes.csv, and delete this file to start the history afresh."
    return out.saved("ledger", GradeHistory, advice) or GradeHistory()


def flag_outdated(
    marks: Mapping[str, Mark], id: str, file: str, history: GradeHistory
) -> dict[str, Mark]:
    """Return the marks, flagging those made for another file. Record new marks in the history.

    A new or edited mark is taken to be for the file in the last report, which the marker saw.
    """
    shown = (history.entries[id].file if id in history.entries else "") or file
    found = dict(marks)
    for question, mark in marks.items():
        row = (question, mark.points, mark.comment)
        if not mark.is_blank and (mark.file or _first_file(history, id, row, shown)) != file:
            found[question] = mark._replace(is_outdated=True)
    return found


def is_time_outdated(when: datetime, id: str, file: str, history: GradeHistory) -> bool:
    """Whether an earlier run took this time from a sheet for another file."""
    return _first_file(history, id, (when.isoformat(),), file) != file


def _first_file(history: GradeHistory, id: str, fact: tuple[object, ...], file: str) -> str:
    return history.marked.setdefault(id, {}).setdefault(digest(repr(fact).encode()), file)


def updated_history(
    history: GradeHistory, grades: Sequence[StudentGrade], policy: Policy, cache_key: CacheKey
) -> tuple[GradeHistory, list[Change]]:
    """Return the new history, and the changes that this run adds to it."""
    now = datetime.now().astimezone(policy.zone).isoformat(" ", "seconds")
    points = str(hash((*policy.points.values(), *policy.written.values())))
    # Those who are not in this run keep their entries, for when they are back.
    entries, changes = dict(history.entries), []
    for grade in grades:
        if grade.status == "fault":
            continue
        marks = sorted((key, m.points) for key, m in grade.marks.items() if m.points is not None)
        terms = {
            "course's points": points,
            "marks": str(marks),
            "lateness": str(grade.late),
        }
        if policy.full_credit:
            terms["full credit for everyone"] = str(sorted(policy.full_credit))
        if policy.extra_credit:
            terms["extra credit"] = str(sorted(policy.extra_credit))
        scores = dict(zip(policy.points, grade.scores, strict=False))
        new = HistoryEntry(grade.key, grade.score, grade.total, scores, terms, cache_key)
        old, entries[grade.id] = entries.get(grade.id), new
        # A total that was pending and is now known has not moved.
        if old and (old.score != new.score or old.total not in (None, new.total)):
            moves = (old.score, new.score), (old.total, new.total)
            changes.append(Change(now, grade.id, *moves, _why(old, new), _questions(old, new)))
    return GradeHistory(entries, history.changes + changes, history.marked), changes


def _why(old: HistoryEntry, new: HistoryEntry) -> str:
    causes = ["submission"] if old.file != new.file else []
    if old.scores != new.scores:
        causes += new.cache_key.changed_since(old.cache_key)
    causes += [name for name in new.terms | old.terms if old.terms.get(name) != new.terms.get(name)]
    return f"The {' and the '.join(causes)} changed." if causes else "It was graded again."


def _questions(old: HistoryEntry, new: HistoryEntry) -> str:
    return ", ".join(
        f"{id} {points_text(old.scores[id])} → {points_text(score)}"
        for id, score in new.scores.items()
        if old.scores.get(id, score) != score
    )
