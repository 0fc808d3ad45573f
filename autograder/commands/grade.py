"""Grade submissions, and write the grades, the class report and each student's feedback."""

import argparse
from pathlib import Path

from autograder.commands import HOMEWORK_HELP, add_jobs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("homework", metavar="HW", help=HOMEWORK_HELP)
    parser.add_argument(
        "paths", metavar="PATH", type=Path, nargs="+", help="a notebook, a .py, a folder or a zip"
    )
    parser.add_argument("-o", "--out", type=Path, required=True, help="the folder to write to")
    add_jobs(parser)
    parser.add_argument(
        "--unconfined", action="store_true", help="run student code with all of your own rights"
    )


def run(options: argparse.Namespace) -> int:
    from autograder.classwork import grade_class
    from autograder.homeworks import find_homework

    folder = find_homework(options.homework)
    return grade_class(folder, options.paths, options.out, options.jobs, not options.unconfined)
