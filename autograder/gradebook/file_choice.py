"""Which of a submission's files is graded."""

from collections.abc import Callable, Mapping
from datetime import datetime

from autograder.common.results import Hold
from autograder.course.downloads.choosing import ChosenFile, candidates, choose
from autograder.course.downloads.submissions import Submission
from autograder.course.rules.policy import Policy
from autograder.course.sheets.marks import DAYS_LATE, Mark
from autograder.gradebook.by_hand.journal import FileChosen, Journal
from autograder.gradebook.class_work import FileToGrade
from autograder.gradebook.grades.student_grade import lateness_of
from autograder.gradebook.store.cache_key import digest
from autograder.gradebook.store.records import Outline
from autograder.gradebook.store.result_cache import file_key


def file_to_grade(
    submission: Submission,
    outline: Outline,
    policy: Policy,
    marks: Mapping[str, Mapping[str, Mark]],
    journal: Journal,
) -> FileToGrade:
    """A person's choice counts for as long as the files are the ones that they were shown."""
    questions, accepted = list(outline.points), in_time(submission, policy, marks)
    choice = choose(submission.uploads, questions, accepted, outline.headings)
    standing = journal.standing("file", submission.id)
    if chosen := [each for each in standing if isinstance(each, FileChosen) and each.name]:
        files = candidates(submission.uploads, questions, accepted)
        key = key_of_all(files)
        names = {each.name for each in chosen if each.key == key} & files.keys()
        if len(names) == 1:
            choice = files[min(names)]
        else:
            who = " and ".join(f"{each.who} chose {each.name}" for each in chosen)
            why = "so neither choice counts" if names else "but the files have changed since"
            choice = choice._replace(holds=(*choice.holds, Hold(f"{who}, {why}.")))
    if choice.holds:
        # A person accepts a cause by its text, so the text must change when any of the files does.
        version = key_of_all(candidates(submission.uploads, questions, accepted))[:6]
        tagged = (Hold(f"{h.cause} (Files {version}.)", h.questions) for h in choice.holds)
        choice = choice._replace(holds=tuple(tagged))
    return FileToGrade(submission, choice, file_key(choice.hand_in()))


def in_time(
    submission: Submission, policy: Policy, marks: Mapping[str, Mapping[str, Mark]]
) -> Callable[[datetime | None], bool]:
    """An attempt after the last day is passed over, unless a days_late mark excuses it."""
    late_marks = (marks.get(id, {}).get(DAYS_LATE) for id in submission.ids)
    entered = [mark.points for mark in late_marks if mark and mark.points is not None]

    def accepted(when: datetime | None) -> bool:
        return min([lateness_of(submission, when, policy).days, *entered]) <= policy.late.max_days

    return accepted


def key_of_all(files: Mapping[str, ChosenFile]) -> str:
    """Return a digest of the files' names and contents."""
    return digest(*(repr((n, file_key(files[n].hand_in()))).encode() for n in sorted(files)))
