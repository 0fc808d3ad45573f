"""Make the files to hand out or to upload."""

import argparse
from pathlib import Path

from autograder.commands import HOMEWORK_HELP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("homework", metavar="HW", help=HOMEWORK_HELP)
    parser.add_argument("-o", "--out", type=Path, metavar="DIR", help="default: build/HW")
    parser.add_argument("--for", dest="route", choices=["students"], default="students")


def run(options: argparse.Namespace) -> int:
    from autograder.handout.students import student_files
    from autograder.homeworks import load_homework

    homework = load_homework(options.homework)
    out = options.out or Path("build", homework.name)
    for name, content in student_files(homework).items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    print(out)
    return 0
