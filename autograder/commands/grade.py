"""Grade submissions, and write the grades, the class report and each student's feedback."""

import argparse
from pathlib import Path

from autograder.commands import HOMEWORK_HELP, add_jobs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def file(group: argparse._ActionsContainer, flag: str, help: str) -> None:
        group.add_argument(flag, type=Path, metavar="FILE", help=help)

    def switch(group: argparse._ActionsContainer, flag: str, help: str) -> None:
        group.add_argument(flag, action="store_true", help=help)

    parser.add_argument("homework", metavar="HW", help=HOMEWORK_HELP)
    parser.add_argument(
        "paths",
        metavar="PATH",
        type=Path,
        nargs="+",
        help="a notebook, a .py, a folder or a zip, such as a platform's bulk download",
    )
    parser.add_argument("-o", "--out", type=Path, required=True, help="the folder to write to")
    add_jobs(parser)
    file(parser, "--course", "points, due dates, extensions and hints, in TOML")
    seeds = parser.add_mutually_exclusive_group()
    seeds.add_argument("--seed", help="of the hidden cases (default: the course's, or OUT/seed)")
    file(seeds, "--seed-file", "a file that holds the seed, such as a staff build's")
    switch(parser, "--regrade", "run every submission again, even if nothing changed")
    switch(parser, "--forget", "use none of the files that earlier runs were given")
    parser.add_argument(
        "--without",
        type=Path,
        metavar="FILE",
        action="append",
        default=[],
        help="stop using one file that an earlier run was given (may be repeated)",
    )
    switch(parser, "--unconfined", "run student code with all of your own rights")

    intake = parser.add_argument_group("who submitted")
    file(intake, "--roster", "a CSV of the class, to name students and list the missing")
    intake.add_argument("--assignment", metavar="NAME", help="its folder's name in nbgrader")
    switch(intake, "--plain", "take file names as they stand, and recognise no platform")

    upload = parser.add_argument_group("marks and upload")
    upload.add_argument(
        "--marks",
        type=Path,
        metavar="FILE",
        action="append",
        default=[],
        help="more marks, besides OUT/marks.csv and those of earlier runs (may be repeated)",
    )
    file(upload, "--gradebook", "from Canvas, Moodle, Blackboard or Brightspace, to be filled in")
    upload.add_argument("--column", metavar="TITLE", help="the gradebook's column to fill")
    switch(upload, "--allow-pending", "also fill in totals that still lack written marks")
    upload.add_argument(
        "--nbgrader", type=Path, metavar="COURSE_DIR", help="write the scores to its gradebook"
    )


def run(options: argparse.Namespace) -> int:
    from autograder.gradebook.pipeline import grade_class
    from autograder.gradebook.request import Request
    from autograder.homework.finding import find_homework

    given = {key: value for key, value in vars(options).items() if key in Request.__annotations__}
    given |= {"homework": find_homework(options.homework), "confined": not options.unconfined}
    return grade_class(Request(**given))
