"""Mark every variant and every mistake on many course seeds, and report what depends on the seed.

python -m benchmarks.seeds hw2 --seeds 200 -j 2
"""

import argparse
import multiprocessing
from collections import Counter, defaultdict

from autograder.cases.versions import REFERENCE, Mistake
from autograder.homework.case_sets import CaseSet
from autograder.loading.load import load_homework
from autograder.scoring.in_process import answer_function, score_function
from bellmark.judging.probe import repeatable_entropy


def outcomes(task: tuple[str, str, str]) -> list[tuple[str, str, float]]:
    name, pattern, seed = task
    repeatable_entropy()
    homework, found = load_homework(name), []
    for question in homework.questions:
        case_set = CaseSet(question, seed)
        for version in (REFERENCE, *question.variants, *question.mistakes):
            if pattern not in (label := f"{question.id} {version.id}"):
                continue
            result = score_function(case_set, answer_function(homework, question, version))
            if not isinstance(version, Mistake):
                verdict = "ok" if result.status == "correct" else "RIGHT ANSWER LOST POINTS"
            elif result.status == "correct":
                verdict = "MISTAKE GOT FULL MARKS"
            elif result.message != version.hint:
                verdict = f"named {result.mistake}" if result.mistake else "not named"
            else:
                verdict = "ok"
            if verdict != "ok":
                print(f"{seed}: {label}: {verdict}", flush=True)
            found.append((label, verdict, result.score))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homework")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the number of the first seed")
    parser.add_argument("-k", default="", help="only what has this in its name")
    parser.add_argument("-j", type=int, default=1)
    options = parser.parse_args()
    numbers = range(options.first, options.first + options.seeds)
    tasks = [(options.homework, options.k, f"sweep {number}") for number in numbers]

    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    scores: dict[str, Counter[float]] = defaultdict(Counter)
    with multiprocessing.Pool(options.j) as pool:
        for found in pool.imap_unordered(outcomes, tasks):
            for label, verdict, score in found:
                verdicts[label][verdict] += 1
                scores[label][score] += 1
    for label in verdicts:
        if set(verdicts[label]) != {"ok"} or len(scores[label]) > 1:
            print(f"{label}: {dict(verdicts[label])}; scores {dict(scores[label])}")
    total = sum(verdicts.values(), Counter())
    varying = sum(len(counts) > 1 for counts in scores.values())
    print(f"{options.homework}, {options.seeds} seeds: {dict(total)}; {varying} scores vary")
    return int(any(verdict.isupper() for verdict in total))


if __name__ == "__main__":
    raise SystemExit(main())
