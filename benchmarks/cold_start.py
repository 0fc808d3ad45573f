"""Time a cold `run_autograder` beside `otter run`, in turns, on one fully solved notebook.

    python -m benchmarks.cold_start hw2 hw4

Both use this Python and the same engine, from the builds that `bellmark build` makes.
"""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import tempfile
import zipfile
from pathlib import Path

from autograder.homework.lesson import pieces, solutions
from autograder.homework.notebooks import notebook_of, notebook_text
from autograder.loading.load import load_homework
from autograder.routes.building import build
from benchmarks.timing import BIN, stopwatch


def timed(command: list[str], root: Path, points: float) -> tuple[float, float]:
    """Return the seconds on the clock and of CPU, for a run that must give full marks."""
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "AUTOGRADER_ROOT": str(root)}
    with stopwatch() as taken:
        subprocess.run(command, cwd=root, env=environment, check=True, capture_output=True)
    results = root / "results" / "results.json"
    if sum(test.get("score", 0) for test in json.loads(results.read_bytes())["tests"]) != points:
        raise SystemExit(f"{command[0]} did not give full marks.")
    results.unlink()
    return taken.seconds, taken.cpu


def compare(name: str, root: Path, repeats: int) -> None:
    homework = load_homework(name)
    for route in ("gradescope", "otter"):
        build(homework.folder, route, root / route)
    with zipfile.ZipFile(root / "gradescope" / "autograder.zip") as archive:
        archive.extractall(root / "source")
    compileall.compile_dir(root / "source", quiet=1)  # as setup.sh does
    notebook = root / "submission" / "work.ipynb"
    notebook.parent.mkdir()
    solved = notebook_of(pieces(homework, solutions(homework)))
    notebook.write_text(notebook_text(solved), encoding="utf-8")

    commands = [
        ["bash", "source/run_autograder"],
        ["otter", "run", "-a", "otter/autograder.zip", "-o", "results", str(notebook)],
    ]
    runs = [[timed(each, root, homework.points) for each in commands] for _ in range(repeats)]
    for column, clock in enumerate(("wall", "CPU")):
        ours, otter = (statistics.median(run[tool][column] for run in runs) for tool in (0, 1))
        print(
            f"{name} {clock}: run_autograder {ours:.2f} s, otter run {otter:.2f} s, "
            f"{otter / ours:.1f}x"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("homeworks", nargs="+", metavar="HW")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    for homework in options.homeworks:
        with tempfile.TemporaryDirectory() as folder:
            compare(homework, Path(folder), options.repeats)
