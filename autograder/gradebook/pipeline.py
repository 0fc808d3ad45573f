"""One run of `bellmark grade`, from the download to the upload. `_run` lists the steps."""

import dataclasses
import errno
import importlib.util
import sys
from collections import defaultdict
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from autograder.common.errors import InputError
from autograder.common.names import person_key
from autograder.common.seeds import kept_seed, private_seed
from autograder.course.downloads.matching import enrol
from autograder.course.downloads.reading import Intake
from autograder.course.downloads.submissions import Submission
from autograder.course.rules.file import Course, load_course
from autograder.course.rules.policy import Policy
from autograder.course.sheets.gradebooks import read_gradebook
from autograder.course.sheets.marks import by_owner, read_marks
from autograder.course.sheets.rosters import people_in, read_roster
from autograder.gradebook import for_nbgrader, saved_options, summary
from autograder.gradebook.by_hand.joining import with_page_marks
from autograder.gradebook.by_hand.journal import Journal
from autograder.gradebook.class_work import ClassWork
from autograder.gradebook.file_choice import file_to_grade
from autograder.gradebook.grades.full_credit import with_full_credit
from autograder.gradebook.grades.history import load_history
from autograder.gradebook.reporting import ClassReport, report_class
from autograder.gradebook.request import Request
from autograder.gradebook.store.cache_key import cache_key_of
from autograder.gradebook.store.folder import STORE, OutputFolder
from autograder.gradebook.store.grants import load_grants
from autograder.gradebook.store.records import Outline
from autograder.gradebook.store.result_cache import ResultCache


class Run(NamedTuple):
    course: Course
    policy: Policy
    report: ClassReport
    headline: str


def grade_class(request: Request) -> int:
    """Return the command's exit status: 1 if the grader was at fault on any submission."""
    run, out = run_class(request), request.out.resolve()
    report = run.report
    lines = [*summary.warning_lines(report.warnings), run.headline, *report.lines]
    print(*lines, *summary.next_steps(report.grades, request.out), sep="\n", file=sys.stderr)
    print(out / "index.html")
    return int(any(grade.status == "fault" for grade in report.grades))


def run_class(request: Request) -> Run:
    _check_request(request)
    try:
        with ExitStack() as stack:
            return _run(request, stack)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise InputError(
            "The disk is full. Finished grades are kept: make room, and run the same command again."
        ) from error


def _run(request: Request, stack: ExitStack) -> Run:
    # 1. Read the options and the sheets.
    name = request.homework.name
    out = stack.enter_context(OutputFolder.opened(request.out, name))
    request = for_nbgrader.completed(saved_options.completed(request, out))
    if (request.column or request.allow_pending) and not request.gradebook:
        raise InputError("--column and --allow-pending need --gradebook, the file to fill in.")
    history = load_history(out)
    course = load_course(request.course)
    roster = read_roster(request.roster) if request.roster else []
    gradebook = (
        read_gradebook(sheet, name, request.column) if (sheet := request.gradebook) else None
    )
    seed = _seed(request, course, out)

    # 2. Get the homework's questions and points: from the cache, or else from the grader.
    given = map(Path.resolve, [*request.paths, *request.staff_files])
    not_homework = frozenset(path for path in given if path.is_relative_to(request.homework))
    cache = ResultCache(out, cache_key_of(request.homework, seed, not_homework))
    grader, outline = None, cache.outline()
    if outline is None and request.reports_only:
        raise InputError(
            f"The homework or the grader has changed since {out.path} was graded. "
            "Run `bellmark grade` again: no mark is lost."
        )
    if outline is None:
        from autograder.gradebook.grading import start_grader

        grader = stack.enter_context(start_grader(request, seed))
        outline = Outline.of(grader.homework, cache.cache_key)
        out.cache("outline", outline)
    policy = course.policy(name, outline.points, outline.written)
    if policy.late.takes_slip_days:
        policy = dataclasses.replace(policy, grants=load_grants(out).by_student)

    # 3. Find the submissions, and match them to students and to marks.
    intake = Intake(name, list(outline.points), request.assignment, request.plain, course.zone)
    submissions = intake.read(request.paths, set(request.staff_files), stack)
    if roster:
        submissions += enrol(submissions, roster, "the roster", False)
    if gradebook:
        submissions += enrol(submissions, people_in(gradebook.table), "the gradebook", True)
    _check_extensions(submissions, policy)
    ids = {id for submission in submissions for id in submission.ids}
    sheets, warnings = by_owner(read_marks([*out.marks_sheets(), *request.marks], policy), ids)
    journal = Journal(out.path)
    marks, unowned = with_page_marks(sheets, journal, outline, policy, ids)

    # 4. Choose the file to grade in each submission. All input is now checked, so save the options.
    files = [
        file_to_grade(each, outline, policy, marks, journal) for each in submissions if each.uploads
    ]
    marks = with_full_credit(marks, files, policy)
    work = ClassWork(policy, intake, submissions, files, marks, warnings + unowned, sheets)
    out.keep_seed(seed)
    saved_options.remember(request, out)

    # 5. Get the results: from the cache, or else from the grader. They are produced one at a time,
    # as step 6 asks for them, so a large class is never all in memory.
    stored = {file.key for file in files if not request.regrade and cache.record(file.key)}
    results = cache.records(file for file in files if file.key in stored)
    if new := [file for file in files if file.key not in stored]:
        from autograder.gradebook.grading import grade_files, start_grader

        grader = grader or stack.enter_context(start_grader(request, seed))
        results = chain(results, stack.enter_context(closing(grade_files(grader, new, cache))))

    # 6. Apply marks and lateness, and write the reports and the upload.
    report = report_class(request, work, results, outline, cache, history, gradebook)
    return Run(course, policy, report, summary.headline(intake, len(files), len(new)))


def _check_request(request: Request) -> None:
    for path in request.paths:
        if not path.exists() and not path.is_symlink():
            raise InputError(f"{path} does not exist.")
        if path.resolve() == request.out.resolve() or (path / STORE).is_dir():
            raise InputError(f"{path} is an output folder. Keep the submissions apart from it.")
    if clashes := request.in_the_way:
        raise InputError(f"{clashes[0]} would be overwritten. Move it out of the output folder.")
    if request.nbgrader and not importlib.util.find_spec("nbgrader"):
        raise InputError("--nbgrader needs nbgrader. Install this project with its nbgrader extra.")


def _seed(request: Request, course: Course, out: OutputFolder) -> str:
    if request.seed_file and not request.seed_file.is_file():
        raise InputError(f"{request.seed_file} is not a file.")
    seed = kept_seed(request.seed_file) if request.seed_file else request.seed or course.seed
    return kept_seed(out.path / "seed") if seed is None else private_seed(seed)


def _check_extensions(submissions: list[Submission], policy: Policy) -> None:
    """Refuse an extension that is given under a name which two students share."""
    namesakes = defaultdict(list)
    for student in (student for each in submissions for student in each.students):
        namesakes[person_key(student.name)].append(student.id)
    for name in policy.extended:
        if len(ids := namesakes[name]) > 1:
            raise InputError(
                f"The extension for {name} fits {' and '.join(ids)}. Give it under an id."
            )
