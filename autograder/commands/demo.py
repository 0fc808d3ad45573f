"""Make a synthetic class, grade it, and print the path of its report."""

import argparse
from pathlib import Path

CLASS_SIZE = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--out", type=Path, default=Path("demo"), help="default: demo")


def run(options: argparse.Namespace) -> int:
    from autograder.common.errors import InputError
    from autograder.gradebook.pipeline import grade_class
    from autograder.gradebook.request import Request
    from autograder.gradebook.store.folder import STORE
    from autograder.homework.finding import kit_folders, uses_torch
    from autograder.loading.load import load_homework
    from autograder.routes.handout.guard import refuse_student_folder
    from autograder.validation.synthetic import NOTICE, write_sample_class

    # Without torch it starts soonest, and the most mistakes make the fullest report.
    homeworks = [load_homework(folder) for folder in kit_folders() if not uses_torch(folder)]
    homework = max(homeworks, key=lambda hw: sum(len(q.mistakes) for q in hw.questions))
    submissions = options.out / "submissions"
    if (options.out / STORE).exists() and not any(submissions.glob("synthetic_*")):
        raise InputError(f"{options.out} holds a real class's grades. Name another folder.")
    refuse_student_folder(options.out)
    options.out.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_sample_class(homework, submissions, CLASS_SIZE)
    print(NOTICE)
    return grade_class(
        Request(homework.folder, [submissions], options.out, confined=None, notice=NOTICE)
    )
