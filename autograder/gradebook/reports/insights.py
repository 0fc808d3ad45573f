"""What a class's results say about what to teach again."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from autograder.course.rules.policy import Policy
from autograder.gradebook.grades.student_grade import StudentGrade
from autograder.gradebook.store.records import Record
from autograder.gradebook.store.result_cache import ResultCache

N_BINS = 10
MAX_GROUPS = 40
"""The most groups of unrecognised answers to show. Each takes a screen of the page."""


class Distribution(NamedTuple):
    counts: list[int]
    median: float
    mean: float
    n_full: int


class Difficulty(NamedTuple):
    id: str
    points: float
    share: float
    """The fraction of its points that the class earned."""
    counts: dict[str, int]


class Misconception(NamedTuple):
    tag: str
    hint: str
    ids: list[str]
    questions: list[str]
    n_students: int


class Behaviour(NamedTuple):
    tag: str
    question: str
    n_students: int
    example: str
    message: str
    code: str


class Insights:
    def __init__(self, grades: Sequence[StudentGrade], policy: Policy, cache: ResultCache) -> None:
        self._graded = [s for s in grades if s.score is not None and not s.is_unreadable]
        self.n_graded = len(self._graded)
        self.tags: dict[str, list[str]] = defaultdict(list)
        """For each student, the groups that the table can be narrowed to."""
        self.distribution = self._distribution(policy.max_score)
        self.questions = self._difficulties(policy)
        self.misconceptions = self._misconceptions()
        self.behaviours, self.n_behaviours = self._behaviours(cache)

    def _tag(self, tag: str, grades: Sequence[StudentGrade]) -> str:
        for grade in grades:
            self.tags[grade.id].append(tag)
        return tag

    def _distribution(self, max_score: float) -> Distribution:
        scores, counts = [s.score or 0.0 for s in self._graded], [0] * N_BINS
        for grade, score in zip(self._graded, scores, strict=True):
            at = min(int(round(N_BINS * score / (max_score or 1), 6)), N_BINS - 1)
            counts[at] += 1
            self._tag(f"s{at}", [grade])
        middle = statistics.median(scores or [0]), statistics.fmean(scores or [0])
        return Distribution(counts, *middle, scores.count(max_score))

    def _difficulties(self, policy: Policy) -> list[Difficulty]:
        kinds = {"partial": "partial", "blank": "blank", "missing": "blank"}
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for grade in self._graded:
            for loss in grade.lost:
                counts[loss.question][kinds.get(loss.status, "wrong")] += 1
                self._tag(f"q-{loss.question}", [grade])
        found = []
        for at, (id, points) in enumerate(policy.points.items()):
            lost = {kind: counts[id][kind] for kind in ("partial", "wrong", "blank")}
            earned = sum(
                s.scores[at] if (override := s.points(id)) is None else override
                for s in self._graded
            )
            share = earned / (points * self.n_graded) if points and self._graded else 1.0
            right = {"correct": self.n_graded - sum(lost.values())}
            found.append(Difficulty(id, points, share, right | lost))
        return sorted(found, key=lambda question: question.share)

    def _misconceptions(self) -> list[Misconception]:
        """Mistakes with one hint are one misconception, and a student counts once for it."""
        holders: dict[str, dict[str, StudentGrade]] = defaultdict(dict)
        ids: dict[str, set[str]] = defaultdict(set)
        questions: dict[str, Counter[str]] = defaultdict(Counter)
        for grade in self._graded:
            for loss in grade.lost:
                for id, hint in loss.mistakes:
                    holders[hint][grade.id] = grade
                    ids[hint].add(id)
                    questions[hint][loss.question] += 1
        return [
            Misconception(
                self._tag(f"m{rank}", list(holders[hint].values())),
                hint,
                sorted(ids[hint]),
                [question for question, _ in questions[hint].most_common()],
                len(holders[hint]),
            )
            for rank, hint in enumerate(sorted(holders, key=lambda h: (-len(holders[h]), h)))
        ]

    def _behaviours(self, cache: ResultCache) -> tuple[list[Behaviour], int]:
        groups = defaultdict(list)
        for grade in self._graded:
            for loss in grade.lost:
                if loss.behaviour and not loss.mistakes:
                    groups[loss.question, loss.behaviour].append(grade)
        largest = sorted(groups.items(), key=lambda group: -len(group[1]))[:MAX_GROUPS]
        found = []
        for rank, ((question, _), members) in enumerate(largest):
            if example := cache.record(members[0].key):
                message = next(q.message for q in example.result.questions if q.id == question)
                tag, code = self._tag(f"b{rank}", members), _answer(example, question)
                found.append(Behaviour(tag, question, len(members), members[0].id, message, code))
        return found, len(groups)


def _answer(record: Record, question: str) -> str:
    """Return the last definition, without the docstring that everybody has."""
    definition = re.compile(rf"^(?:def|class) {question}\b.*(?:\n(?![\w@]).*)*", re.MULTILINE)
    cell = next(each.cell for each in record.result.questions if each.id == question)
    own = [source for number, source in record.code if cell in (number, None)]
    sources = [*record.modules.values(), *own]
    found = [code for source in sources for code in definition.findall(source)]
    return re.sub(r'\n +"""(?s:.*?)"""', "", found[-1], count=1).strip()[:4000] if found else ""
