"""Score labelled wrong answers, and print what was named and what credit each kept.

Whether a name is true has to be judged by reading: this prints the labels beside the hints.
"""

import argparse
import re
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from autograder.cases.versions import REFERENCE
from autograder.homework.case_sets import CaseSet
from autograder.homework.questions import Question
from autograder.loading.load import load_homework
from autograder.scoring.in_process import answer_function, score_function
from autograder.scoring.public_cases import publish
from autograder.scoring.scorer import quietly
from bellmark.checking import time_limit
from bellmark.judging.probe import repeatable_entropy, run_calls
from bellmark.judging.public import judge_publicly

_BLOCK = re.compile(r"(?ms)^#### (\w+) (\S+) bugs=(\d+) credit=(\w+)\n(.*?)(?=^#### |\Z)")


class Outcome(NamedTuple):
    n_bugs: int
    credit: str
    share: float
    is_named: bool
    check_agrees: bool
    check_seconds: float


@cache
def case_set(question: Question, seed: str) -> CaseSet:
    return CaseSet(question, seed)


def outcomes(path: Path, options: Any) -> Iterator[Outcome]:
    homework = load_homework(path.stem)
    for name, id, n_bugs, credit, code in _BLOCK.findall(path.read_text(encoding="utf-8")):
        if options.k not in (label := f"{path.stem} {name} {id}"):
            continue
        question = homework.by_id[name]
        namespace = answer_function(homework, question, REFERENCE)
        namespace = getattr(namespace, "__globals__", {}) | {"__name__": "__main__"}
        published = publish(question)
        try:
            with quietly(), time_limit():
                exec(code, namespace)
                result = score_function(case_set(question, options.seed), namespace[name])
                start = time.process_time()
                verdict = judge_publicly(name, published, partial(run_calls, namespace[name]))
        except (TimeoutError, ImportError, MemoryError) as error:
            print(f"{label} bugs={n_bugs} {credit}: 0%, {error!r}")
            yield Outcome(int(n_bugs), credit, 0.0, False, True, 0.0)
            continue
        seconds, share = time.process_time() - start, result.score / result.max_score
        agrees = list(verdict.mistakes) == result.mistakes
        print(f"{label} bugs={n_bugs} {credit}: {share:.0%}, {result.mistakes}", end="")
        print("" if agrees else f", but check names {list(verdict.mistakes)}")
        if options.v or not result.mistakes:
            lines = re.findall(r"(?m)^# (bug:.*)", code) + [f"hint: {h}" for h in result.hints]
            print(*(f"    {line}" for line in lines), sep="\n")
        yield Outcome(int(n_bugs), credit, share, bool(result.mistakes), agrees, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="each named hwN.txt")
    parser.add_argument("-k", default="", help="only the answers with this in their label")
    parser.add_argument("-v", action="store_true", help="print every answer's bugs and hints")
    parser.add_argument("--seed", default="wrong answers")
    options = parser.parse_args()
    repeatable_entropy()
    every = [outcome for path in options.files for outcome in outcomes(path, options)]
    counts = {
        "Named": [each.is_named for each in every],
        "Named, of those with several bugs": [each.is_named for each in every if each.n_bugs > 1],
        "Score 0, of 'most'": [each.share == 0 for each in every if each.credit == "most"],
        "Reach 60%, of 'little'": [each.share >= 0.6 for each in every if each.credit == "little"],
        "Keep full marks": [each.share == 1 for each in every],
        "check names the same": [each.check_agrees for each in every],
    }
    for title, flags in counts.items():
        print(f"{title}: {sum(flags)} of {len(flags)}")
    print(f"Slowest check: {max((each.check_seconds for each in every), default=0):.2f} s")


if __name__ == "__main__":
    main()
