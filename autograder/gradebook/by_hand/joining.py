"""Turn the marking page's entries into marks, and join them with the sheets' marks.

Where two differ and neither was made in sight of the other, a person must choose.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

from autograder.common.rubrics import Item
from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import DAYS_LATE, REVIEWED, TOTAL, Mark
from autograder.course.sheets.tables import points_text
from autograder.gradebook.by_hand.journal import ItemEdited, Journal, Marked
from autograder.gradebook.store.records import Outline


def rubrics_of(outline: Outline, journal: Journal) -> dict[str, dict[str, Item]]:
    """Return each written question's items by id, with the markers' latest edits."""
    rubrics = {id: {i.id: i for i in outline.rubrics.get(id, ())} for id in outline.written}
    for edits in sorted(journal.every(ItemEdited), key=lambda edits: edits[0].item):
        if (edit := edits[-1]).question in rubrics:
            rubrics[edit.question][edit.item] = Item(edit.item, edit.text, edit.points)
    return rubrics


def mark_of(
    entry: Marked, rubric: Mapping[str, Item], own_points: float, worth: float | None
) -> Mark:
    """`own_points` is what the homework says the question is worth, and `worth` the course."""
    place = f"{entry.who}'s mark of {entry.when[:16]}"
    scale = (worth or 0) / own_points if own_points else 0
    items = [item for item in rubric.values() if item.id in entry.items]
    shown = tuple((item.text, round(item.points * scale, 4)) for item in items)
    points, dispute = entry.points, ""
    if points is not None and entry.out_of and worth is not None:
        points = round(points * worth / entry.out_of, 4)
    elif points is None and (gone := set(entry.items) - rubric.keys()):
        dispute = f"{place} has the item {min(gone)}, which is no longer in the rubric."
    elif points is None and items:
        points = round(scale * min(max(sum(item.points for item in items), 0), own_points), 4)
    return Mark(
        points, entry.comment, entry.version, place, items=shown, file=entry.file, dispute=dispute
    )


def joined(sheet: Mark | None, entries: list[Marked], marks: list[Mark]) -> Mark | None:
    """Return the mark that counts. `marks` are those of the standing `entries` on one answer."""
    given = [mark for mark in marks if not mark.is_blank]
    if sheet and not sheet.is_blank and not (given and any(e.over == sheet[:2] for e in entries)):
        given.insert(0, sheet)
    if not given:
        return sheet
    if len({mark.points for mark in given if mark.points is not None}) > 1:
        both = " and ".join(f"{mark.place} gives {points_text(mark.points)}" for mark in given)
        return given[-1]._replace(points=None, dispute=f"{both}.")
    last = max(reversed(given), key=lambda mark: (bool(mark.dispute), mark.points is not None))
    return last._replace(comment=" ".join(dict.fromkeys(m.comment for m in given if m.comment)))


def with_page_marks(
    sheets: Mapping[str, Mapping[str, Mark]],
    journal: Journal,
    outline: Outline,
    policy: Policy,
    ids: Collection[str],
) -> tuple[dict[str, dict[str, Mark]], list[str]]:
    """Return all marks by id and question, and a warning for each that belongs to nobody."""
    found = defaultdict(dict, {id: dict(marks) for id, marks in sheets.items()})
    rubrics, worth, warnings = rubrics_of(outline, journal), policy.points | policy.written, []
    worth[TOTAL] = policy.max_total
    for entries in journal.every(Marked):
        owner, id = entries[0].owner, entries[0].question
        own_points = outline.written.get(id, 0)
        marks = [mark_of(e, rubrics.get(id, {}), own_points, worth.get(id)) for e in entries]
        if owner not in ids or id not in (*worth, DAYS_LATE, REVIEWED):
            problem = f"is for {owner}'s {id}, which is not in this class, so it was not counted."
            warnings += [f"{mark.place} {problem}" for mark in marks if not mark.is_blank]
        elif mark := joined(found[owner].get(id), entries, marks):
            found[owner][id] = mark
    return dict(found), warnings
