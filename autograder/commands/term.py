"""Join graded homeworks into one table, and spend each student's slip days."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "outs", metavar="OUT", nargs="+", type=Path, help="the folders that `grade` wrote"
    )
    parser.add_argument(
        "-o", "--out", metavar="DIR", type=Path, required=True, help="for term.csv and index.html"
    )


def run(options: argparse.Namespace) -> int:
    from autograder.gradebook.term.table import write_term

    return write_term(options.outs, options.out)
