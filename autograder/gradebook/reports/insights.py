"""What a class's results say about what to teach again."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from autograder.common.misconceptions import what_they_do
from autograder.course.rules.policy import Policy
from autograder.gradebook.grades.student_grade import LostPoints, StudentGrade
from autograder.gradebook.reports.adjustments import Adjustments
from autograder.gradebook.reports.listing import answer_to
from autograder.gradebook.store.records import Outline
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
    statement: str
    """It follows "12 of 39"."""
    hint: str
    ids: list[str]
    questions: list[str]
    """The commonest first. The sample answers that one."""
    n_students: int
    example: str
    code: str


class Behaviour(NamedTuple):
    tag: str
    question: str
    n_students: int
    example: str
    message: str
    code: str


class Insights:
    def __init__(
        self, grades: Sequence[StudentGrade], policy: Policy, cache: ResultCache, outline: Outline
    ) -> None:
        self._graded = [s for s in grades if s.score is not None and not s.is_unreadable]
        self.n_graded = len(self._graded)
        self.tags: dict[str, list[str]] = defaultdict(list)
        """For each student, the groups that the table can be narrowed to."""
        self.distribution = self._distribution(policy.max_score)
        self.questions = self._difficulties(policy)
        self.misconceptions = self._misconceptions(cache, outline)
        self.behaviours, self.n_behaviours = self._behaviours(cache)
        self.adjustments = Adjustments(grades, policy)
        for tag, ids in self.adjustments.tagged.items():
            self._tag(tag, [grade for grade in grades if grade.id in ids])

    def _tag(self, tag: str, grades: Sequence[StudentGrade]) -> str:
        for grade in grades:
            self.tags[grade.id].append(tag)
        return tag

    def _distribution(self, max_score: float) -> Distribution:
        scores, counts = (
            [round((s.score or 0.0) + s.adjustment, 4) for s in self._graded],
            [0] * N_BINS,
        )
        for grade, score in zip(self._graded, scores, strict=True):
            at = min(int(round(N_BINS * score / (max_score or 1), 6)), N_BINS - 1)
            counts[at] += 1
            self._tag(f"s{at}", [grade])
        middle = statistics.median(scores or [0]), statistics.fmean(scores or [0])
        return Distribution(counts, *middle, sum(score >= max_score for score in scores))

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

    def _misconceptions(self, cache: ResultCache, outline: Outline) -> list[Misconception]:
        """Mistakes with one hint are one misconception, and a student counts once for it."""
        made: dict[str, list[tuple[StudentGrade, LostPoints, str]]] = defaultdict(list)
        holders: dict[str, dict[str, StudentGrade]] = defaultdict(dict)
        for grade in self._graded:
            for loss in grade.lost:
                for id, hint in loss.mistakes:
                    made[hint].append((grade, loss, id))
                    holders[hint][grade.id] = grade
        found = []
        for rank, hint in enumerate(sorted(holders, key=lambda h: (-len(holders[h]), h))):
            ids = _commonest_first(id for _, _, id in made[hint])
            questions = _commonest_first(loss.question for _, loss, _ in made[hint])
            statements = {
                id: statement
                for _, loss, id in made[hint]
                if (statement := outline.statements.get(loss.question, {}).get(id))
            }
            # The clearest sample has no other mistake in it.
            example, _, _ = min(
                (each for each in made[hint] if each[1].question == questions[0]),
                key=lambda each: (len(each[1].mistakes), ids.index(each[2])),
            )
            record, students = cache.record(example.key), list(holders[hint].values())
            found.append(
                Misconception(
                    self._tag(f"m{rank}", students),
                    what_they_do(ids, statements, len(students)),
                    hint,
                    ids,
                    questions,
                    len(students),
                    example.id,
                    answer_to(record, questions[0]) if record else "",
                )
            )
        return found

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
                tag, code = self._tag(f"b{rank}", members), answer_to(example, question)
                found.append(Behaviour(tag, question, len(members), members[0].id, message, code))
        return found, len(groups)


def _commonest_first(names: Iterable[str]) -> list[str]:
    return [name for name, _ in Counter(names).most_common()]
