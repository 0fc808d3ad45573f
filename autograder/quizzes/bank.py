"""Load the homeworks' problems, and draw items from them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import RandomState
from tqdm import tqdm

from autograder.cases.versions import Mistake
from autograder.common.errors import InputError
from autograder.common.seeds import stream
from autograder.homework.finding import authors_errors, import_from
from autograder.homework.questions import Question
from autograder.loading.load import load_homework
from autograder.quizzes.arithmetic import PLACES, is_easy, typeset, written
from autograder.quizzes.papers import LETTERS, Choice, Item, Paper
from autograder.quizzes.problems import Draft, Problem

N_WRONG = len(LETTERS) - 1
MAX_DRAFTS = 2000
MAX_REDRAWS = 200


@dataclass(frozen=True)
class Entry:
    """A problem, joined to its homework's question and mistakes."""

    folder: Path
    problem: Problem
    question: Question
    mistakes: Sequence[Mistake]

    def draw(self, rng: RandomState) -> Item:
        """Draft until the numbers are easy, and enough mistakes give answers of their own."""
        for _ in range(MAX_DRAFTS):
            with authors_errors(self.folder):
                draft = self.problem.draw(rng)
            if not (isinstance(draft, Draft) and draft.working):
                raise self._fault("it must return a Draft with at least one Step of working")
            right = self._right_answer(draft)
            if not all(is_easy(step.value) for step in draft.working):
                continue
            leading, others = self._wrong_choices(draft, right)
            if leading and len(others) >= N_WRONG - 1:
                chosen = [others[i] for i in rng.permutation(len(others))[: N_WRONG - 1]]
                choices = [Choice(typeset(written(right))), leading, *chosen]
                return Item(
                    self.problem.id,
                    self.problem.title,
                    typeset(draft.given),
                    [[typeset(cell) for cell in row] for row in draft.table],
                    typeset(draft.ask),
                    [step.line() for step in draft.working],
                    [choices[i] for i in rng.permutation(len(choices))],
                )
        raise self._fault(
            f"none of {MAX_DRAFTS} drafts could be used. The working, {self.mistakes[0].id} and "
            f"{N_WRONG - 1} more mistakes must give different numbers, exact to {PLACES} decimals"
        )

    def _right_answer(self, draft: Draft) -> float:
        """Return the reference's answer, after checking that the working gives the same number."""
        try:
            with authors_errors(self.folder):
                right = float(draft.solve(self.question.function()))
            *_, worked = [step.value for step in draft.working]
        except (TypeError, ValueError, SyntaxError, NameError, ArithmeticError) as error:
            raise self._fault(f"solve and each Step must give one number: {error}") from error
        if not math.isclose(worked, right, abs_tol=1e-6):
            raise self._fault(
                f"its working comes to {draft.working[-1].numbers} = {worked:g}, "
                f"but the reference gives {right:g}"
            )
        return right

    def _wrong_choices(self, draft: Draft, right: float) -> tuple[Choice | None, list[Choice]]:
        """Return the first mistake's choice, and the other mistakes' choices.

        A number is left out if mistakes with different hints give it.
        """
        giving: dict[str, list[Mistake]] = defaultdict(list)
        for mistake in self.mistakes:
            try:
                with np.errstate(all="ignore"):
                    value = float(draft.solve(self.question.function(mistake)))
            except Exception:  # a mistake that gives no number offers no choice
                continue
            if is_easy(value) and written(value) != written(right):
                giving[written(value)].append(mistake)
        choices = {
            first.id: Choice(typeset(text), first.id, first.hint)
            for text, (first, *rest) in giving.items()
            if all(other.hint == first.hint for other in rest)
        }
        return choices.pop(self.mistakes[0].id, None), list(choices.values())

    def _fault(self, cause: str) -> InputError:
        return InputError(f"{self.folder / 'quiz.py'}, problem {self.problem.id}: {cause}.")


def load_bank(folders: Iterable[Path]) -> dict[str, Entry]:
    """Return every problem of these homeworks by its id, in the order declared."""
    bank: dict[str, Entry] = {}
    for folder in dict.fromkeys(folders):
        file = folder / "quiz.py"
        declared = vars(import_from(folder, "quiz")).values() if file.is_file() else ()
        problems = [each for each in declared if isinstance(each, Problem)]
        if not problems:
            raise InputError(f"{folder.name} has no quiz problems. Declare them in {file}.")
        questions = load_homework(folder).by_id
        for problem in problems:
            where = f"{file}, problem {problem.id}"
            if problem.id in bank:
                raise InputError(f"{where}: {bank[problem.id].folder.name} has one of that name.")
            if (question := questions.get(problem.question)) is None:
                raise InputError(f"{where}: the homework has no question {problem.question!r}.")
            known = {mistake.id: mistake for mistake in question.mistakes}
            if len(problem.mistakes) < N_WRONG or not known.keys() >= set(problem.mistakes):
                raise InputError(
                    f"{where}: it lists {problem.mistakes}, but needs {N_WRONG} or more of "
                    f"{question.id}'s mistakes, which are {list(known)}."
                )
            mistakes = [known[name] for name in problem.mistakes]
            bank[problem.id] = Entry(folder, problem, question, mistakes)
    return bank


def draw_papers(
    entries: Sequence[Entry], seed: str, names: dict[str, str], earlier: Iterable[Paper] = ()
) -> list[Paper]:
    """Return a paper for each id in `names`, unlike every other and every `earlier` one."""
    taken = {tuple(item.wording for item in paper.items) for paper in earlier}
    papers = []
    for paper_id, name in tqdm(names.items(), "Drawing", leave=False, disable=None):
        for attempt in range(MAX_REDRAWS):
            items = [e.draw(stream(seed, "quiz", paper_id, e.problem.id, attempt)) for e in entries]
            if (wording := tuple(item.wording for item in items)) not in taken:
                break
        else:
            raise InputError(
                f"These problems gave only {len(taken)} different papers. Add another problem."
            )
        taken.add(wording)
        papers.append(Paper(paper_id, name, items))
    return papers
