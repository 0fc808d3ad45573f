"""Time `check` on every question's reference, variants and mistakes, in CPU seconds.

python -m benchmarks.checks [HW...]
"""

import statistics
import sys
import time

from autograder.cases.versions import REFERENCE
from autograder.homework.finding import kit_folders
from autograder.loading.load import load_homework
from autograder.scoring.in_process import answer_function
from bellmark.checking import check_quietly, published


def main() -> None:
    published()
    for name in sys.argv[1:] or kit_folders():
        homework, times = load_homework(name), []
        for question in homework.questions:
            for version in [REFERENCE, *question.variants, *question.mistakes]:
                fn = answer_function(homework, question, version)
                start = time.process_time()
                check_quietly(fn, question.id)
                times.append((time.process_time() - start, f"{question.id} {version.id}"))
        median = statistics.median(seconds for seconds, _ in times)
        worst = ", ".join(f"{seconds:.2f} s ({what})" for seconds, what in sorted(times)[:-6:-1])
        print(f"{homework.name}: {len(times)} checks, median {median:.3f} s; slowest {worst}")


if __name__ == "__main__":
    main()
