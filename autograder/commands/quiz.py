"""Make a pencil-and-paper quiz with different numbers on each paper, or score its responses."""

import argparse
import re
from pathlib import Path

from autograder.commands import HOMEWORK_HELP
from autograder.common.errors import InputError

DEFAULT_VERSIONS = 4
MAX_VERSIONS = 5000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "homeworks", nargs="*", metavar="HW", help=f"{HOMEWORK_HELP} (default: all)"
    )
    parser.add_argument("-o", "--out", type=Path, metavar="DIR", help="the quiz's folder")
    job = parser.add_mutually_exclusive_group()
    job.add_argument(
        "--versions", type=int, metavar="N", help=f"how many papers (default: {DEFAULT_VERSIONS})"
    )
    job.add_argument("--roster", type=Path, metavar="FILE", help="one paper for each student")
    job.add_argument("--score", type=Path, metavar="FILE", help="score responses to DIR's quiz")
    job.add_argument("--list", action="store_true", help="list the problems")
    parser.add_argument("--problems", metavar="ID,ID", help="only these, in this order")
    parser.add_argument("--title", help="default: Quiz")
    parser.add_argument("--seed", help="a private seed (default: a new one, kept in DIR/staff)")


def run(options: argparse.Namespace) -> int:
    if options.out is None and not options.list:
        raise InputError("Give the quiz's folder with -o DIR.")
    return _score(options) if options.score else _make(options)


def _make(options: argparse.Namespace) -> int:
    from autograder.course.downloads.matching import Person
    from autograder.homework.finding import find_homework, kit_folders
    from autograder.quizzes.bank import load_bank
    from autograder.quizzes.folder import draw_quiz, write_quiz
    from autograder.quizzes.sheets import read_roster
    from autograder.routes.handout.guard import refuse_student_folder

    if options.roster:
        people = read_roster(options.roster)
    else:
        versions = DEFAULT_VERSIONS if options.versions is None else options.versions
        if not 0 < versions <= MAX_VERSIONS:
            raise InputError(f"--versions must be from 1 to {MAX_VERSIONS}.")
        people = [Person(n, "", [("version", str(n))]) for n in range(1, versions + 1)]

    folders = [find_homework(name) for name in options.homeworks]
    bank = load_bank(folders or [each for each in kit_folders() if (each / "quiz.py").is_file()])
    chosen = list(dict.fromkeys(re.findall(r"[^,\s]+", options.problems or "") or bank))
    if unknown := [name for name in chosen if name not in bank]:
        raise InputError(f"There is no problem {unknown[0]!r}. They are: {', '.join(bank)}.")
    if options.list:
        for name in chosen:
            print(f"{bank[name].folder.name:20} {name:24} {bank[name].problem.title}")
        return 0

    out, title = options.out, " ".join((options.title or "").split()) or "Quiz"
    refuse_student_folder(out)
    entries = [bank[name] for name in chosen]
    quiz = draw_quiz(out, title, entries, people, bool(options.roster), options.seed)
    write_quiz(out, quiz)
    print(f"Papers: {len(quiz.papers)}. Problems on each: {len(chosen)}.")
    if options.roster and (others := len(quiz.papers) - len(people)):
        print(f"Papers kept for students who are not on this roster: {others}.")
    print(f"For students: {out / 'print.html'}, or one file each in {out / 'students'}")
    print(f"For staff only: the key, the response sheet and the LMS files in {out / 'staff'}")
    return 0


def _score(options: argparse.Namespace) -> int:
    from autograder.quizzes.papers import KEY_FILE, read_quiz
    from autograder.quizzes.scoring import write_scores
    from autograder.quizzes.sheets import read_responses

    if options.homeworks or options.problems or options.title or options.seed:
        raise InputError("--score takes only -o DIR: the quiz there says what its problems are.")
    key = options.out / KEY_FILE
    if not key.is_file():
        raise InputError(f"There is no {key}. Give -o the folder that the quiz was made in.")
    quiz = read_quiz(key)
    responses = read_responses(options.score, quiz)
    write_scores(key.parent, quiz, responses)
    absent = sum(response.score is None for response in responses)
    print(f"Scored: {len(responses) - absent}. With no answers, and so no score: {absent}.")
    print(key.with_name("scores.csv"), key.with_name("report.html"), sep="\n")
    return 0
