"""Grade one synthetic class on one seed in several ways, and count the scores that differ.

    python -m benchmarks.same_scores hw2 hw5 --python /path/to/python3.10 /path/to/python3.13

Each other Python needs the kit's libraries. It runs this checkout's code.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.common.seeds import new_seed
from autograder.loading.load import load_homework
from autograder.validation.synthetic import write_sample_class

CHECKOUT = Path(__file__).parents[1]
N_SPINNERS = 6


@contextlib.contextmanager
def busy_machine(n_spinners: int) -> Iterator[None]:
    # The kernel shares time out among sessions first, and workers have a session of their own.
    command = [sys.executable, "-c", "while True: pass"]
    spinners = [subprocess.Popen(command, start_new_session=True) for _ in range(n_spinners)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def marks(python: str, arguments: list[str]) -> dict[tuple[str, str], tuple[float, str | None]]:
    """Return each student's score and mistake in each question."""
    path = os.pathsep.join(map(str, [CHECKOUT, CHECKOUT / "assignments"]))
    with tempfile.TemporaryDirectory() as out:
        command = [python, "-m", "autograder", "grade", *arguments, "-o", out]
        done = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True)
        if done.returncode:
            raise SystemExit(done.stderr.decode())
        return {
            (file.parent.name, question["id"]): (question["score"], question["mistake"])
            for file in Path(out).glob("students/*/results.json")
            for question in json.loads(file.read_bytes())["questions"]
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homeworks", nargs="+", metavar="HW")
    parser.add_argument("--size", type=int, default=30)
    parser.add_argument("--python", nargs="*", default=[])
    options = parser.parse_args()
    ways = {"8 workers": (sys.executable, 8, 0), "busy": (sys.executable, 2, N_SPINNERS)}
    ways |= {python: (python, 1, 0) for python in options.python}
    n_different = 0
    for name in options.homeworks:
        with tempfile.TemporaryDirectory() as folder:
            write_sample_class(load_homework(name), Path(folder), options.size)
            arguments = [name, folder, "--seed", new_seed()]
            first = marks(sys.executable, [*arguments, "-j1"])
            for way, (python, jobs, n_spinners) in ways.items():
                with busy_machine(n_spinners):
                    again = marks(python, [*arguments, f"-j{jobs}"])
                moved = {key: (first[key], again[key]) for key in first if first[key] != again[key]}
                print(f"{name}, {way}: {len(moved)} of {len(first)} differ {moved}", flush=True)
                n_different += len(moved)
    return int(n_different > 0)


if __name__ == "__main__":
    raise SystemExit(main())
