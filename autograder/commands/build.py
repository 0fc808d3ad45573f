"""Make the files to hand out or to upload."""

import argparse
from pathlib import Path

from autograder.commands import HOMEWORK_HELP

ROUTES = ("students", "gradescope", "nbgrader", "otter", "pytest")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("homework", metavar="HW", help=HOMEWORK_HELP)
    parser.add_argument(
        "-o", "--out", type=Path, metavar="DIR", help="default: build/HW, or build/HW-ROUTE"
    )
    parser.add_argument(
        "--for",
        dest="route",
        choices=ROUTES,
        default="students",
        help="default: students. All others hold secrets, and are for staff",
    )
    parser.add_argument(
        "--course", type=Path, metavar="FILE", help="the course file: seed, points, dates, hints"
    )


def run(options: argparse.Namespace) -> int:
    from autograder.homework.finding import find_homework
    from autograder.routes.building import build

    folder, route = find_homework(options.homework), options.route
    out = options.out or Path("build", folder.name + f"-{route}" * (route != "students"))
    build(folder, route, out, options.course)
    print(out)
    return 0
