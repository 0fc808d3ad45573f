"""Everything that a homework's files need to import. See docs/authoring.md."""

from autograder.cases.numbers import Cases, between, discount, reward, step_size, table
from autograder.cases.scripts import chain, loop_case
from autograder.cases.versions import Mistake, Variant
from autograder.common.rubrics import Item
from autograder.homework.questions import Criterion, Homework, Question, Written, pencil
from autograder.kinds.replay import Replay
from autograder.kinds.sample import Sample
from autograder.kinds.value import Answer, Value
from autograder.quizzes.arithmetic import Step
from autograder.quizzes.problems import Draft, pick, problem, wholes
from bellmark.judging.general import HALF, LITTLE, SLIP

__all__ = [
    "HALF",
    "LITTLE",
    "SLIP",
    "Answer",
    "Cases",
    "Criterion",
    "Draft",
    "Homework",
    "Item",
    "Mistake",
    "Question",
    "Replay",
    "Sample",
    "Step",
    "Value",
    "Variant",
    "Written",
    "between",
    "chain",
    "discount",
    "loop_case",
    "pencil",
    "pick",
    "problem",
    "reward",
    "step_size",
    "table",
    "wholes",
]
