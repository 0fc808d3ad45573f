import textwrap

import pytest

from autograder.batch import Grader
from autograder.handout.cells import pieces, solutions
from autograder.homeworks import find_homework, load_homework
from autograder.sandbox import limits
from bellmark.reading.notebooks import Cell

QUICK = [
    "greedy_policy",
    "epsilon_greedy_probs",
    "glie_epsilon",
    "sarsa_update",
    "q_learning_update",
]


class Notebook(list):
    """Homework 2's cells, with some questions solved, to be edited as a student would."""

    def __init__(self, solved=QUICK):
        self.homework = load_homework("hw2")
        right = solutions(self.homework)
        self.solved = set(solved or ())
        chosen = pieces(self.homework, {name: right[name] for name in self.solved})
        super().__init__(piece.cell for piece in chosen)

    def position(self, name):
        return next(i for i, cell in enumerate(self) if f"def {name}(" in cell.source)

    def edit(self, name, change):
        at = self.position(name)
        self[at] = Cell("code", change(self[at].source))
        return self

    def body(self, name, code):
        head = self.homework.by_id[name].definition.head
        return self.edit(name, lambda _: head + textwrap.indent(textwrap.dedent(code), "    "))

    def begin(self, name, code):
        """Put some code before the right answer's own."""
        body = textwrap.dedent(self.homework.by_id[name].definition.body)
        return self.body(name, f"{textwrap.dedent(code)}\n{body}")

    def version(self, name, version_id):
        question = self.homework.by_id[name]
        version = next(v for v in [*question.mistakes, *question.variants] if v.id == version_id)
        return self.edit(name, lambda _: version.source(question.definition))

    def scratch(self, code, at=None):
        self.insert(len(self) if at is None else at, Cell("code", textwrap.dedent(code)))
        return self


@pytest.fixture
def notebook():
    return Notebook


@pytest.fixture(scope="session")
def grader():
    with Grader(find_homework("hw2"), "a seed for tests") as opened:
        yield opened


@pytest.fixture
def grade(grader):
    """Return the result, with `full`, the questions that got full marks, and `of`, each by id."""

    class Graded:
        def __init__(self, source):
            self.result = grader.grade(source)
            assert self.result.fault is None, self.result.fault
            self.of = {question.id: question for question in self.result.questions}
            self.full = {name for name, q in self.of.items() if q.score == q.max_score}

    return Graded


@pytest.fixture
def short_limits(monkeypatch):
    for name in ("QUESTION_SECONDS", "STATEMENT_SECONDS", "DOUBTFUL_SECONDS"):
        monkeypatch.setattr(limits, name, 0.4)
