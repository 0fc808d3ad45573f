"""The `bellmark` command. Each module of `autograder.commands` is one of its verbs."""

import argparse
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence

from autograder import commands
from autograder.common.errors import GraderFault, InputError
from autograder.sandbox.limits import ONE_THREAD


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ.update(ONE_THREAD)
    parser = argparse.ArgumentParser(
        prog="bellmark", description="Build and grade reinforcement-learning homeworks."
    )
    verbs = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        verb = verbs.add_parser(found.name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(verb)
        verb.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    try:
        return options.run(options)
    except (InputError, OSError) as error:
        name = getattr(error, "filename", None)
        cause = f"{name}: {error.strerror}." if isinstance(error, OSError) and name else error
        print(f"bellmark: {cause}", file=sys.stderr)
        return 2
    except GraderFault as fault:
        print(f"bellmark: the grader is at fault, not a student. {fault}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("bellmark: interrupted.", file=sys.stderr)
        return 130
