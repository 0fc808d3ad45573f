"""Put the solution, the stub, every mistake and every variant through the grader."""

import argparse
from pathlib import Path

from autograder.commands import HOMEWORK_HELP, add_jobs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("homework", nargs="?", metavar="HW", help=f"{HOMEWORK_HELP} (default: all)")
    parser.add_argument("--seed", help="the seed of the hidden cases (default: a new one)")
    parser.add_argument(
        "-k", metavar="TEXT", default="", help="verify only the questions and ids that contain TEXT"
    )
    parser.add_argument(
        "--show", metavar="ID", help="print this mistake or variant, and verify nothing"
    )
    add_jobs(parser)


def run(options: argparse.Namespace) -> int:
    from autograder.homework.finding import find_homework, kit_folders

    folders = [find_homework(options.homework)] if options.homework else kit_folders()
    if options.show is not None:
        _show(folders, options.show)
        return 0
    return int(sum(_count_problems(folder, options) for folder in folders) > 0)


def _show(folders: list[Path], version_id: str) -> None:
    from difflib import get_close_matches

    from autograder.common.errors import InputError
    from autograder.loading.load import load_homework
    from autograder.validation.showing import descriptions
    from autograder.validation.verifying import versions_of

    homeworks = [load_homework(folder) for folder in folders]
    found = [text for homework in homeworks for text in descriptions(homework, version_id)]
    if not found:
        ids = {v.id for each in homeworks for q in each.questions for v in versions_of(q)}
        nearest = ", ".join(get_close_matches(version_id, ids, n=5, cutoff=0.4))
        raise InputError(
            f"No mistake or variant has the id {version_id!r}."
            + (f" The nearest are: {nearest}." if nearest else "")
        )
    print("\n".join(found), end="")


def _count_problems(folder: Path, options: argparse.Namespace) -> int:
    from tqdm import tqdm

    from autograder.common.errors import InputError
    from autograder.common.seeds import new_seed
    from autograder.engine.grader import Grader, default_jobs
    from autograder.loading.proofreading import proofread
    from autograder.validation.verifying import known_submissions, verify_submission

    seed, problems, public = options.seed or new_seed(), 0, []
    with Grader(folder, seed, jobs=options.jobs or default_jobs(), confined=None) as grader:
        proofread(grader.homework, folder)  # loading skips it for the kit's own
        chosen = [each for each in known_submissions(grader.homework) if options.k in each.label]
        if not chosen:
            raise InputError(f"Nothing in {folder.name} has {options.k!r} in its name.")
        findings = grader.map(verify_submission, chosen)
        for position, finding in tqdm(findings, folder.name, len(chosen), False, disable=None):
            for problem in finding.problems:
                tqdm.write(f"{folder.name}: {chosen[position].label}: {problem}")
            problems += len(finding.problems)
            if finding.caught_publicly is not None:
                public.append((finding.caught_publicly, chosen[position].label))
    missed = sorted(label for caught, label in public if not caught)
    print(
        f"{folder.name}: {len(chosen)} submissions, {problems} problems"
        + (f" (repeat with --seed {seed})" if problems else "")
        + f". check() catches {len(public) - len(missed)} of {len(public)} mistakes"
        + (f", all but: {', '.join(missed)}." if missed else ".")
    )
    return problems
