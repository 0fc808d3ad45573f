"""Score a quiz's responses, and count the misconceptions behind the wrong ones."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from autograder.course.sheets.tables import csv_text
from autograder.quizzes.counting import misconceptions
from autograder.quizzes.pages import render
from autograder.quizzes.papers import LETTERS, Choice, Item, Paper, Quiz


@dataclass(frozen=True)
class Response:
    id: str
    name: str
    paper: Paper | None
    letters: list[str]
    """One for each problem; "" for a blank."""

    @property
    def answered(self) -> list[tuple[int, Item, Choice]]:
        """Each answer's problem number, item and choice."""
        pairs = zip(self.paper.items, self.letters, strict=True) if self.paper else ()
        return [
            (number, item, item.choices[LETTERS.index(letter)])
            for number, (item, letter) in enumerate(pairs, start=1)
            if letter
        ]

    @property
    def mistakes(self) -> list[tuple[int, Choice]]:
        return [(number, c) for number, _, c in self.answered if c.mistake is not None]

    @property
    def score(self) -> int | None:
        """None if nothing was answered: an absence, or a row not typed in yet, is no zero."""
        return len(self.answered) - len(self.mistakes) if self.answered else None

    @property
    def outcomes(self) -> list[str]:
        wrong = dict(self.mistakes)
        return [
            "wrong" if number in wrong else "right" if letter else "blank"
            for number, letter in enumerate(self.letters, start=1)
        ]


def write_scores(staff: Path, quiz: Quiz, responses: list[Response]) -> None:
    n = len(quiz.problems)
    header = ["id", "name", "score", "max_score", *(f"q{i + 1}" for i in range(n)), "mistakes"]
    rows: list[list[str | float | None]] = [[*header]]
    for r in responses:
        points = [None if r.score is None else int(outcome == "right") for outcome in r.outcomes]
        named = " ".join(f"q{number}:{choice.mistake}" for number, choice in r.mistakes)
        rows.append([r.id, r.name, r.score, n, *points, named])
    (staff / "scores.csv").write_bytes(csv_text(rows).encode("utf-8-sig"))

    scored = [r for r in responses if r.score is not None]
    report = render(
        "report.html",
        quiz=quiz,
        titles=[item.title for item in quiz.papers[0].items],
        responses=responses,
        scored=scored,
        outcomes=Counter(pair for r in scored for pair in enumerate(r.outcomes, start=1)),
        misconceptions=misconceptions([r.answered for r in scored]),
    )
    (staff / "report.html").write_text(report, encoding="utf-8")
