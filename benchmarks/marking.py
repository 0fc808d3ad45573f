"""Time the marking page in a real browser, from the key to the next answer on the screen.

python -m benchmarks.marking              # hw2, with 5,000 submissions; the target is 100 ms
python -m benchmarks.marking --size 100 --answers 20

The class is copies of a few synthetic notebooks, so that it is soon graded. Half of it is marked
beforehand. The marker pauses midway, so that the totals are worked out while they go on.
"""

import argparse
import itertools
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from autograder.gradebook.by_hand.journal import Journal, Marked
from autograder.gradebook.class_list import load_class_list
from autograder.homework.notebooks import notebook_of, notebook_text
from autograder.loading.load import load_homework
from autograder.marking.totals import QUIET_SECONDS
from autograder.validation.synthetic import synthetic_students
from benchmarks.large_class import OFFLINE

BELLMARK = [sys.executable, "-m", "autograder"]
TARGET_MS = 100
DISTINCT = 5
STOPWATCH = """() => {
    let pressed;
    window.times = [];
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    // A timeout that is set in a frame runs when that frame has been drawn.
    const stop = () => setTimeout(() => times.push(performance.now() - pressed));
    new MutationObserver(() => requestAnimationFrame(stop))
        .observe(document.getElementById("sheet"), { attributeFilter: ["data-handle"] });
}"""


def half_marked_class(folder: Path, size: int) -> Path:
    download, out = folder / "download.zip", folder / "out"
    students = synthetic_students(load_homework("hw2"), DISTINCT)
    texts = itertools.cycle(notebook_text(notebook_of(each.pieces)) for each in students)
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(1, size + 1):
            archive.writestr(f"synthetic{n}_{n}_{900_000 + n}_hw2.ipynb", next(texts))
    command = [*BELLMARK, "grade", "hw2", str(download), "-o", str(out)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    listed = load_class_list(out)
    question = next(iter(listed.written))
    Journal(out).add("TA", *(Marked(each.owner, question, 1) for each in listed.students[::2]))
    return out


def milliseconds_to_next(link: str, answers: int) -> list[float]:
    """The two keys come together, so each time includes saving the mark."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{name}" for name in OFFLINE)]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page()
        page.goto(link)
        page.wait_for_selector("body[aria-busy=false]")
        page.keyboard.type("TA\n")
        page.evaluate(STOPWATCH)
        for done in range(1, answers + 1):
            page.keyboard.type("1\n")
            page.wait_for_function("(done) => times.length === done", arg=done)
            if page.is_visible("#problem"):
                raise SystemExit(page.inner_text("#problem"))
            if done == answers // 2:
                page.wait_for_timeout(1000 * QUIET_SECONDS + 200)
        times: list[float] = page.evaluate("times")
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=5000)
    parser.add_argument("--answers", type=int, default=200, help="how many to mark")
    options = parser.parse_args()
    if not 2 <= options.answers <= options.size // 2:
        parser.error("--answers must be from 2 to half of --size")
    with tempfile.TemporaryDirectory() as folder:
        out = half_marked_class(Path(folder), options.size)
        command = [*BELLMARK, "mark", str(out), "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                times = milliseconds_to_next(server.stdout.readline().strip(), options.answers)
            finally:
                server.terminate()
    median, most = (
        statistics.median(times),
        statistics.quantiles(times, n=20, method="inclusive")[-1],
    )
    print("| Submissions | Answers marked | Median | 95% within | Slowest |")
    print("|---|---|---|---|---|")
    print(
        f"| {options.size:,} | {len(times)} | {median:.0f} ms | {most:.0f} ms "
        f"| {max(times):.0f} ms |"
    )
    if most >= TARGET_MS:
        raise SystemExit(f"The target is {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
