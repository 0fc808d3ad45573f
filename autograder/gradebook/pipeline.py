"""One run of `bellmark grade`, from the download to the upload."""

import contextlib
import errno
import importlib.util
import sys
from collections import defaultdict
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from tqdm import tqdm

from autograder.common.errors import InputError
from autograder.common.names import person_key
from autograder.common.results import Result
from autograder.common.seeds import kept_seed, private_seed
from autograder.course.downloads.choosing import ChosenFile, choose
from autograder.course.downloads.matching import enrol
from autograder.course.downloads.reading import Intake
from autograder.course.downloads.submissions import Student, Submission
from autograder.course.rules.file import Course, load_course
from autograder.course.sheets.gradebooks import read_gradebook
from autograder.course.sheets.marks import DAYS_LATE, Mark, by_owner, read_marks
from autograder.course.sheets.rosters import people_in, read_roster
from autograder.gradebook import for_nbgrader, saved_options, summary
from autograder.gradebook.grades import history, holds
from autograder.gradebook.grades.student_grade import StudentGrade, absent, lateness_of, settle
from autograder.gradebook.reports.publisher import Publisher
from autograder.gradebook.request import Request
from autograder.gradebook.store.folder import STORE, OutputFolder
from autograder.gradebook.store.records import GradeHistory, Record
from autograder.gradebook.store.result_cache import ResultCache

if TYPE_CHECKING:
    from autograder.engine.grader import Grader

_IF_HISTORY_IS_LOST = (
    "Or keep a copy of history.csv, and delete this file to start the history afresh."
)


def grade_class(request: Request) -> int:
    """Return the command's exit status: 1 if the grader was at fault on any submission."""
    for path in request.paths:
        if not path.exists() and not path.is_symlink():
            raise InputError(f"{path} does not exist.")
        if path.resolve() == request.out.resolve() or (path / STORE).is_dir():
            raise InputError(f"{path} is an output folder. Keep the submissions apart from it.")
    if clashes := request.in_the_way:
        raise InputError(f"{clashes[0]} would be overwritten. Move it out of the output folder.")
    if request.nbgrader and not importlib.util.find_spec("nbgrader"):
        raise InputError("--nbgrader needs nbgrader. Install this project with its nbgrader extra.")
    try:
        with contextlib.ExitStack() as stack:
            return _Run(request, stack).finish()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise InputError(
            "The disk is full. Finished grades are kept: make room, and run the same command again."
        ) from error


class _Run:
    """Reads and checks everything that people wrote before it grades anything."""

    def __init__(self, request: Request, stack: contextlib.ExitStack) -> None:
        name = request.homework.name
        self.out = stack.enter_context(OutputFolder.opened(request.out, name))
        request = for_nbgrader.completed(saved_options.completed(request, self.out))
        if (request.column or request.allow_pending) and not request.gradebook:
            raise InputError("--column and --allow-pending need --gradebook, the file to fill in.")
        self.request, self.stack = request, stack
        self.history_ = (
            self.out.saved("ledger", GradeHistory, _IF_HISTORY_IS_LOST) or GradeHistory()
        )
        course = load_course(request.course)
        self.roster = read_roster(request.roster) if request.roster else []
        self.gradebook = (
            read_gradebook(request.gradebook, name, request.column) if request.gradebook else None
        )
        self.seed = self._seed(course)
        given = [*request.paths, *request.staff_files]
        self.engine = ResultCache(request.homework, self.seed, self.out, self._start_grader, given)
        self.outline = self.engine.outline
        self.policy = course.policy(name, self.outline.points, self.outline.written)

        self.intake = Intake(
            name, list(self.outline.points), request.assignment, request.plain, course.zone
        )
        self.submissions = self.intake.read(request.paths, set(request.staff_files), stack)
        self._enrol()
        self._require_one_student_for_each_extension()
        sheets = [*self.out.marks_sheets(), *request.marks]
        ids = {id for submission in self.submissions for id in submission.ids}
        self.marks, self.unowned = by_owner(read_marks(sheets, self.policy), ids)
        self.warnings = list(summary.ignored_marks(self.out.path, [*sheets, *request.staff_files]))
        self.choices = [(each, self._choose(each)) for each in self.submissions if each.uploads]
        self.publisher = Publisher(self.out, self.outline, self.policy, request.notice)
        self.grades: dict[Student, StudentGrade] = {}
        self.out.keep_seed(self.seed)
        saved_options.remember(request, self.out)

    def _seed(self, course: Course) -> str:
        request = self.request
        if request.seed_file and not request.seed_file.is_file():
            raise InputError(f"{request.seed_file} is not a file.")
        seed = kept_seed(request.seed_file) if request.seed_file else request.seed or course.seed
        return kept_seed(self.out.path / "seed") if seed is None else private_seed(seed)

    def _start_grader(self) -> "Grader":
        from autograder.engine.grader import Grader, default_jobs

        request = self.request
        jobs = request.jobs or default_jobs()
        if all(path.suffix in (".ipynb", ".py") for path in request.paths):
            jobs = min(jobs, len(request.paths))
        grader = Grader(request.homework, self.seed, request.secrets, jobs, request.confined)
        return self.stack.enter_context(grader)

    def _enrol(self) -> None:
        if self.roster:
            self.submissions += enrol(self.submissions, self.roster, "the roster", False)
        if self.gradebook:
            people = people_in(self.gradebook.table)
            self.submissions += enrol(self.submissions, people, "the gradebook", True)

    def _require_one_student_for_each_extension(self) -> None:
        namesakes = defaultdict(list)
        for student in (student for each in self.submissions for student in each.students):
            namesakes[person_key(student.name)].append(student.id)
        for name in self.policy.extended:
            if len(ids := namesakes[name]) > 1:
                raise InputError(
                    f"The extension for {name} fits {' and '.join(ids)}. Give it under an id."
                )

    def _choose(self, submission: Submission) -> ChosenFile:
        marks = (self.marks.get(id, {}).get(DAYS_LATE) for id in submission.ids)
        entered = [mark.points for mark in marks if mark and mark.points is not None]

        def accepted(when: datetime | None) -> bool:
            days = min([lateness_of(submission, when, self.policy).days, *entered])
            return days <= self.policy.late.max_days

        return choose(
            submission.uploads, list(self.outline.points), accepted, self.outline.headings
        )

    def _marks_of(self, submission: Submission, student: Student, key: str = "") -> dict[str, Mark]:
        """A group's marks are every member's, except where a member has their own."""
        shared, own = (self.marks.get(id, {}) for id in (submission.id, student.id))
        marks = shared | own
        for id, mark in shared.items():
            if marks[id].points is None and mark is not marks[id]:
                marks[id] = mark._replace(comment=f"{mark.comment} {marks[id].comment}".strip())
        return history.dated(marks, student.id, key, self.history_)

    def finish(self) -> int:
        with tqdm(desc="Grading", total=len(self.choices), unit=" files", disable=None) as bar:
            files = (choice.hand_in() for _, choice in self.choices)
            self.engine.grade(files, partial(self._report, bar), self.request.regrade)
        grades = [
            self.grades.get(student) or absent(student, each, self._marks_of(each, student))
            for each in self.submissions
            for student in each.students
        ]
        history_, moved = history.updated(self.history_, grades, self.policy, self.engine.cache_key)
        n_gone = self.publisher.remove_others(grades, self.history_)
        self.warnings += summary.doubts(grades, self.policy, n_gone)
        upload = self.publisher.write_upload(self.gradebook, grades, self.request.allow_pending)
        self.warnings += self.publisher.write_marking(grades, self.marks, self.engine.record)
        self.warnings += [*self.publisher.write_feedback_zip(), *self.unowned]
        passed_over = [(each.id, choice.passed_over) for each, choice in self.choices]
        self.publisher.write_class(
            grades, history_.changes, self.warnings, self.intake, passed_over, self.engine.record
        )
        self.out.save("ledger", history_)
        if self.request.nbgrader:
            for_nbgrader.write(
                self.request,
                self.grades,
                self.choices,
                self.engine.record,
                self.policy,
                self.out.scratch,
            )

        for line in summary.warning_lines(self.warnings):
            print(line, file=sys.stderr)
        headline = summary.headline(self.intake, len(self.choices), self.engine.n_graded)
        counts = summary.counts(grades, self.intake, len(moved))
        print(headline, *counts, *upload, sep="\n", file=sys.stderr)
        print(self.out.path / "index.html")
        return int(any(grade.status == "fault" for grade in grades))

    def _report(self, bar: tqdm, position: int, key: str, record: Record) -> None:
        submission, choice = self.choices[position]
        result = self.policy.rescale(record.result)
        if result.fault:
            bar.write(f"The grader failed on {submission.id}: {result.fault}", sys.stderr)
        when = None if choice.upload.when else submission.when
        if when and history.is_time_outdated(when, submission.id, key, self.history_):
            old_time = holds.about_old_time(submission, self.policy)
            choice = choice._replace(holds=(*choice.holds, *old_time))
        for student in submission.students:
            marks = self._marks_of(submission, student, key)
            grade = settle(student, submission, choice, result, marks, self.policy)
            grade.key = key
            self.publisher.write_student(grade, result, record)
            self.grades[student] = grade
        if result.score is not None:
            members = [self.grades[student] for student in submission.students]
            self.publisher.add_feedback(
                members, self._common(members, choice, result), choice, result
            )
        bar.update()

    def _common(
        self, members: list[StudentGrade], choice: ChosenFile, result: Result
    ) -> StudentGrade:
        """Return what a whole group may see, which leaves out the marks of single members."""
        first, submission = members[0], members[0].submission
        if len(members) == 1:
            return first
        group = Student(first.id, ", ".join(each.student.name or each.id for each in members))
        marks = history.dated(self.marks.get(submission.id, {}), first.id, first.key, self.history_)
        grade = settle(group, submission, choice, result, marks, self.policy)
        if any(member.marks != marks for member in members):
            grade.remark += " Marks for one member alone are not shown, so your total may differ."
        grade.key = first.key
        return grade
