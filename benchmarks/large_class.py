"""Time a first run and a rerun of `bellmark grade` on synthetic classes, and open each report.

python -m benchmarks.large_class              # hw2, with 500 and 5,000 submissions
python -m benchmarks.large_class --sizes 50 --homework hw1
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil

from autograder.homework.notebooks import notebook_of, notebook_text
from autograder.loading.load import load_homework
from autograder.validation.synthetic import synthetic_students

OFFLINE = ["gpu", "quic", "background-networking", "component-update", "sync"]


def write_download(path: Path, homework: str, size: int) -> None:
    """Name the files as Canvas does. No two are equal, so none is served from the store."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for n, student in enumerate(synthetic_students(load_homework(homework), size), start=1):
            text = notebook_text(notebook_of(student.pieces))
            archive.writestr(f"synthetic{n}_{n}_{900_000 + n}_{homework}.ipynb", text)


def timed(arguments: list[str]) -> tuple[float, float]:
    """Return the seconds on the wall, and the main process's greatest memory in MB."""
    command = [sys.executable, "-m", "autograder", "grade", *arguments]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit("bellmark grade failed.")
    return time.perf_counter() - start, peak / 2**20


def seconds_to_open(report: Path) -> float:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{name}" for name in OFFLINE)]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page()
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.inner_text("#count")
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homework", default="hw2")
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 5000])
    options = parser.parse_args()
    print("| Submissions | First run | Rerun | Rerun / first | Memory | Report opens in |")
    print("|---|---|---|---|---|---|")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            download, out = Path(folder, "download.zip"), Path(folder, "out")
            write_download(download, options.homework, size)
            arguments = [options.homework, str(download), "-o", str(out)]
            (first, memory), (rerun, _) = timed(arguments), timed(arguments)
            opens = seconds_to_open(out / "index.html")
        print(
            f"| {size:,} | {first:.1f} s | {rerun:.1f} s | {rerun / first:.1%} "
            f"| {memory:.0f} MB | {opens:.2f} s |"
        )


if __name__ == "__main__":
    main()
