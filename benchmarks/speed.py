"""Time `bellmark grade` beside nbgrader and otter, on the same synthetic notebooks and checks.

    python -m benchmarks.speed hw2                    # without experiment and check cells
    python -m benchmarks.speed hw2 --full --sample 1  # whole notebooks

Every notebook is distinct, one answer in five is wrong, and the output folder starts empty.
"""

import argparse
import json
import multiprocessing
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from autograder.cases.versions import REFERENCE, Mistake
from autograder.common.seeds import new_seed
from autograder.homework.case_sets import CaseSet
from autograder.homework.lesson import Piece, pieces, solutions
from autograder.homework.notebooks import notebook_text
from autograder.homework.questions import Homework
from autograder.loading.load import load_homework
from autograder.scoring.in_process import answer_function, score_function
from autograder.validation.synthetic import SyntheticStudent, synthetic_students
from bellmark.judging.probe import repeatable_entropy
from bellmark.reading.notebooks import Cell
from benchmarks.peers import time_nbgrader, time_otter, with_test_cells
from benchmarks.timing import BIN, stopwatch


def bare_notebook(homework: Homework, cells: list[Piece]) -> list[Piece]:
    """Keep the prose and the answers, and import only what the answers use."""
    definitions = [question.definition for question in homework.questions]
    imports = {"import numpy as np", *(line for d in definitions for line in d.imports)}
    given = {d.source.rstrip() for definition in definitions for d in definition.closure}
    kept = [p for p in cells if p.role not in ("code", "check", "saved") or p.cell.source in given]
    return [Piece(Cell("code", "\n".join(sorted(imports))), "code"), *kept]


def time_ours(homework: Homework, folder: Path, out: Path, jobs: int) -> tuple[float, float, float]:
    """Return the seconds taken, the CPU seconds of all processes, and their peak memory in MB."""
    command = [BIN / "bellmark", "grade", homework.name, folder, "-o", out, "-j", str(jobs)]
    peak = 0
    with stopwatch() as taken:
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while psutil.wait_procs([process], timeout=1)[1]:
            peak = max(peak, sum(map(memory_of, [process, *process.children(recursive=True)])))
    if process.returncode:
        raise SystemExit(f"bellmark grade ended with status {process.returncode}")
    return taken.seconds, taken.cpu, peak / 2**20


def memory_of(process: psutil.Process) -> int:
    """Pages that processes share are divided among them."""
    try:
        return process.memory_full_info().pss
    except psutil.Error:
        return 0


def time_bare_checks(homework: Homework, students: list[SyntheticStudent], seed: str) -> float:
    """Return the CPU seconds for each submission in this process, once it is warm.

    Each answer is compiled beforehand and graded once, with the reference for a wrong helper.
    """
    repeatable_entropy()
    case_sets = [CaseSet(question, seed) for question in homework.questions]
    for case_set in case_sets:
        for version in [REFERENCE, *case_set.question.mistakes]:
            score_function(case_set, answer_function(homework, case_set.question, version))
    seconds = 0.0
    for student in students:
        right = {q: v for q, v in student.versions.items() if not isinstance(v, Mistake)}
        for case_set in case_sets:
            version = student.versions[case_set.question.id]
            function = answer_function(homework, case_set.question, version, right)
            started = time.process_time()
            score_function(case_set, function)
            seconds += time.process_time() - started
    return seconds / len(students)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homework")
    parser.add_argument("--size", type=int, default=500)
    parser.add_argument("--sample", type=int, default=8, help="how many the peers grade")
    parser.add_argument("--full", action="store_true", help="keep the experiment and check cells")
    parser.add_argument("--bare", action="store_true", help="also time the bare checks")
    parser.add_argument("--seed", default=new_seed())
    parser.add_argument("-j", type=int, default=2)
    options = parser.parse_args()
    homework, size, seed = load_homework(options.homework), options.size, options.seed
    cut = (lambda cells: cells) if options.full else (lambda cells: bare_notebook(homework, cells))
    students = list(synthetic_students(homework, size, seed=int.from_bytes(seed.encode(), "big")))

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for name in ("class", "out"):
            (root / name).mkdir()
        files = [root / "class" / f"s{number:05}.ipynb" for number in range(size)]
        for file, student in zip(files, students, strict=True):
            file.write_text(notebook_text(with_test_cells(homework, cut(student.pieces))))
        (root / "out/seed").write_text(seed)
        seconds, cpu, memory = time_ours(homework, root / "class", root / "out", options.j)
        print(
            f"bellmark -j {options.j}: {size} in {seconds:.1f} s, {size / seconds:.1f} a second, "
            f"{cpu / size * 1000:.0f} ms of CPU each, peak {memory:.0f} MB (seed {seed})"
        )
        if options.bare:
            # As many at once as the grader runs, since busy cores slow each other down.
            shares = [(homework, students[i :: options.j], seed) for i in range(options.j)]
            context = multiprocessing.get_context("fork")
            times = context.SimpleQueue()
            for share in shares:
                context.Process(
                    target=lambda share=share: times.put(time_bare_checks(*share))
                ).start()
            bare = statistics.mean(times.get() for _ in shares)
            print(f"bare checks: {bare * 1000:.0f} ms; beyond: {(cpu / size - bare) * 1000:.0f} ms")
        if not options.sample:
            return

        sample = files[: options.sample]
        results = (root / "out/students" / file.stem / "results.json" for file in sample)
        print("our scores:", [json.loads(path.read_text())["score"] for path in results])
        source = with_test_cells(homework, cut(pieces(homework, solutions(homework))), seed)
        peers = {
            "nbgrader": time_nbgrader(source, sample, root / "nbgrader"),
            "otter": time_otter(homework, seed, sample, root / "otter"),
        }
        for name, (taken, scores) in peers.items():
            print(f"{name}: {taken / len(sample):.2f} s each; scores {scores}")
        ratio = min(taken for taken, _ in peers.values()) / len(sample) / (seconds / size)
        print(f"{ratio:.1f} times the faster peer; {ratio / options.j:.1f} a core")


if __name__ == "__main__":
    main()
