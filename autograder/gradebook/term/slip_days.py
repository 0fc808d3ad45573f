"""Spend each student's slip days on their late homeworks, in order of deadline."""

from collections.abc import Sequence

from autograder.common.errors import InputError
from autograder.course.rules.file import is_table_for
from autograder.course.rules.lateness import Grant
from autograder.course.sheets.marks import DAYS_LATE
from autograder.gradebook.grades.student_grade import RUN_TERM, StudentGrade
from autograder.gradebook.store.folder import OutputFolder
from autograder.gradebook.store.grants import Grants, load_grants, save_grants
from autograder.gradebook.term.folders import Graded, by_student, refreshed


def allowance_of(term: Sequence[Graded]) -> int:
    allowances = {each.name: each.run.course.defaults.late.slip_days for each in term}
    if len(set(allowances.values())) > 1:
        found = ", ".join(f"{days} for {name}" for name, days in allowances.items())
        raise InputError(f"late.slip_days is {found}. Grade them all with one --course file.")
    return max(allowances.values())


def left_out(term: Sequence[Graded]) -> list[str]:
    """Return the later homeworks that take slip days and were not given. Refuse earlier ones."""
    later: dict[str, None] = {}
    for each in filter(_takes_slip_days, term):
        if not (due := each.run.policy.due):
            raise InputError(
                f"Slip days are spent in order of deadline, so {each.name} needs `due` in the "
                "course file."
            )
        tables = each.run.course.homeworks
        # A homework that this course file does not know may have had a file of its own.
        before = load_grants(OutputFolder(each.request.out)).earlier
        earlier = [name for name in before if not any(is_table_for(key, name) for key in tables)]
        for key, terms in tables.items():
            if terms.late.takes_slip_days and terms.due and terms.due < due:
                earlier.append(key)
            elif terms.late.takes_slip_days:
                later[key] = None
        if missing := [key for key in earlier if not _is_given(key, term)]:
            raise InputError(
                f"{missing[0]} is due before {each.name}, so its slip days come first. Give its "
                f"folder too, or put slip_days = 0 under [homework.{missing[0]}.late]."
            )
    return [key for key in later if not _is_given(key, term)]


def with_slip_days(term: Sequence[Graded], allowance: int) -> list[Graded]:
    """Store each folder's slip days, and write its totals again if they have changed."""
    taking = list(filter(_takes_slip_days, term))
    grants = {
        each.name: Grants({}, [earlier.name for earlier in taking[:at]])
        for at, each in enumerate(taking)
    }
    for grades in by_student(term):
        left, unknown = allowance, ""
        for each in taking:
            if not (grade := grades.get(each.name)):
                continue
            if days := grade.days_to_cover:
                spent = each.run.policy.late.slip_days_for(days, left)
                waits_for = unknown if left else ""
                grants[each.name].by_student[grade.id] = Grant(days, spent, waits_for)
            else:
                spent = 0
            if _is_time_unknown(grade):
                unknown = unknown or each.name
            else:
                left -= spent
    # All are stored first, so that no day is granted twice if a later step fails.
    for each in taking:
        with OutputFolder.opened(each.request.out, each.name) as out:
            save_grants(out, grants[each.name])
    changed = {
        each.name for each in taking if grants[each.name].by_student != each.run.policy.grants
    }
    return [refreshed(each.request) if each.name in changed else each for each in term]


def _takes_slip_days(homework: Graded) -> bool:
    return homework.run.policy.late.takes_slip_days


def _is_given(key: str, term: Sequence[Graded]) -> bool:
    return any(is_table_for(key, each.name) for each in term)


def _is_time_unknown(grade: StudentGrade) -> bool:
    return any(DAYS_LATE in hold.questions and RUN_TERM not in hold.advice for hold in grade.holds)
