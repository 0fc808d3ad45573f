"""Time every command as its user types it, from a new process, on small and large inputs.

    python -m benchmarks.commands
    python -m benchmarks.commands -k quiz

The classes are synthetic, and drawn afresh on each run.
"""

import argparse
import random
import shlex
import subprocess
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.commands.build import ROUTES
from autograder.homework.lesson import Piece, pieces, solutions
from autograder.homework.notebooks import notebook_of, notebook_text
from autograder.homework.questions import Homework, Question
from autograder.loading.load import load_homework
from autograder.validation.synthetic import synthetic_students
from benchmarks.timing import BIN, stopwatch

CLASS_SIZE, QUIZ_SIZE = 200, 500
LOOP = "n = 0\nwhile True:\n    n += 1"
CHECK = (
    "from bellmark import check; from reference_impl.{module} import {name}; assert check({name})"
)
CHECK_SAVED = "from bellmark.handing_in import check_saved; check_saved('{name}', '{path}')"


def save(folder: Path, notebooks: list[list[Piece]]) -> None:
    folder.mkdir()
    for number, cells in enumerate(notebooks):
        (folder / f"s{number}.ipynb").write_text(notebook_text(notebook_of(cells)))


def hanging(homework: Homework, questions: Sequence[Question]) -> list[Piece]:
    """Return the solution, with an endless loop for some of its answers."""
    hangs = {q.id: q.definition.head + textwrap.indent(LOOP, "    ") for q in questions}
    return pieces(homework, solutions(homework) | hangs)


def write_inputs(root: Path) -> None:
    for name in ("hw2", "hw5"):
        homework = load_homework(name)
        for kind, share in (("right", 0), ("wrong", 1)):
            students = synthetic_students(homework, CLASS_SIZE, share, random.getrandbits(32))
            save(root / f"{name}-{kind}", [student.pieces for student in students])
    homework = load_homework("hw2")
    save(root / "hangs", [hanging(homework, [each]) for each in homework.questions])
    save(root / "all-hang", [hanging(homework, homework.questions)])
    (root / "course.toml").write_text("[homework.hw2]\npoints = 10\n")
    ids = [f"s{number}" for number in range(QUIZ_SIZE)]
    (root / "roster.csv").write_text("\n".join(["id", *ids]))


def fill_in_responses(root: Path) -> None:
    header, *rows = (root / "quiz-500/staff/responses.csv").read_text().splitlines()
    n = header.count(",") - 1
    rows = [",".join([row.split(",")[0], "", *random.choices("abcd", k=n)]) for row in rows]
    (root / "responses.csv").write_text("\n".join([header, *rows]))


def commands() -> Iterator[tuple[str, str]]:
    """A command may need what an earlier one with the same first word has made."""
    yield "help", "bellmark --help"
    for module, name in (("control", "sarsa"), ("ppo", "ppo_clip_loss")):
        yield f"check {name}, with imports", f'python -c "{CHECK.format(module=module, name=name)}"'
    for hw, name in (("hw2", "hw2_control"), ("hw5", "hw5_off_policy")):
        code = CHECK_SAVED.format(name=name, path=f"{hw}-right/s0.ipynb")
        yield f"check_saved {hw}", f'python -c "{code}"'
    for hw in ("hw1", "hw2", "hw5"):
        for route in ROUTES:
            yield f"build {hw} for {route}", f"bellmark build {hw} --for {route} -o {hw}-{route}"
    for hw in ("hw2", "hw5"):
        yield f"grade {hw}, one notebook", f"bellmark grade {hw} {hw}-wrong/s0.ipynb -o {hw}-one"
        for kind in ("right", "wrong"):
            command = f"bellmark grade {hw} {hw}-{kind} -o out-{hw}-{kind}"
            yield f"grade {hw}, {CLASS_SIZE} all {kind}", command
    again = "bellmark grade hw2 hw2-right -o out-hw2-right"
    yield f"grade hw2, {CLASS_SIZE} unchanged", again
    yield f"grade hw2, {CLASS_SIZE} with new points and reports", f"{again} --course course.toml"
    yield f"grade hw2, {CLASS_SIZE} with --regrade", f"{again} --regrade"
    yield "hangs: 20 notebooks, one endless loop each", "bellmark grade hw2 hangs -o o-hangs"
    yield (
        "hangs: one notebook with 20 endless loops",
        "bellmark grade hw2 all-hang -o o-all",
    )
    yield "quiz on hw1, 4 papers", "bellmark quiz hw1 -o quiz-4"
    yield f"quiz on all, {QUIZ_SIZE} papers", "bellmark quiz --roster roster.csv -o quiz-500"
    yield f"quiz, scoring {QUIZ_SIZE}", "bellmark quiz --score responses.csv -o quiz-500"
    yield "new", "bellmark new mine"
    yield "new, then verify it", "bellmark verify ./mine"
    for number in range(1, 6):
        yield f"verify hw{number}", f"bellmark verify hw{number}"
    yield "demo", "bellmark demo"


def run(command: str, folder: Path) -> None:
    program, *arguments = shlex.split(command)
    done = subprocess.run([BIN / program, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stdout}{done.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", nargs="+", default=[""], help="only those whose names start so")
    options = parser.parse_args()
    print("| Command | Seconds | CPU seconds |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(root := Path(folder))
        for label, command in commands():
            if label.startswith(tuple(options.k)):
                if "--score" in command:
                    fill_in_responses(root)
                with stopwatch() as taken:
                    run(command, root)
                print(f"| {label} | {taken.seconds:.2f} | {taken.cpu:.2f} |", flush=True)


if __name__ == "__main__":
    main()
