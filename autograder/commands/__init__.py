"""One module for each verb, with `add_arguments` and `run`.

`run` imports what it needs, so that `--help` does not wait for numpy.
"""

import argparse

HOMEWORK_HELP = "hw1 to hw5, or the folder of your own homework"


def add_jobs(parser: argparse.ArgumentParser) -> None:
    def positive(text: str) -> int:
        if not 0 < (number := int(text)) <= 256:
            raise argparse.ArgumentTypeError("must be from 1 to 256")
        return number

    parser.add_argument(
        "-j", "--jobs", type=positive, metavar="N", help="how many at once (default: one a core)"
    )
