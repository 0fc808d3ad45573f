"""Open a page on which to mark written answers, and to settle what needs a person."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def port(text: str) -> int:
        if not 0 <= (number := int(text)) <= 65535:
            raise argparse.ArgumentTypeError("must be from 0 to 65535")
        return number

    parser.add_argument("out", metavar="OUT", type=Path, help="a folder that `grade` wrote")
    parser.add_argument("--port", type=port, default=0, metavar="N", help="(default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")


def run(options: argparse.Namespace) -> int:
    from autograder.marking.server import serve

    return serve(options.out, options.port, open_browser=not options.no_browser)
