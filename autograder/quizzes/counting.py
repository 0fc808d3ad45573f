"""Count the students who hold each misconception, over all of a quiz's problems."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from autograder.common.misconceptions import is_in_words, what_they_do
from autograder.quizzes.papers import Choice, Item

Answers = Sequence[tuple[int, Item, Choice]]
"""One student's problem numbers, items and choices."""


class Misconception(NamedTuple):
    statement: str
    n_chose: int
    n_offered: int
    ids: list[str]
    hints: list[str]
    problems: list[int]


def _groups(choices: Sequence[Choice]) -> dict[str, frozenset[str]]:
    """Return, for each hint, all the hints of its misconception.

    Homeworks word one mistake's hint differently, so an id in words joins hints. An id such as
    "M1" does not: it may mean something else in another homework.
    """
    groups = {choice.hint: frozenset([choice.hint]) for choice in choices}
    first_hints: dict[str, str] = {}
    for id, hint in dict.fromkeys((choice.mistake, choice.hint) for choice in choices):
        if id and is_in_words(id):
            joined = groups[hint] | groups[first_hints.setdefault(id, hint)]
            groups |= dict.fromkeys(joined, joined)
    return groups


def misconceptions(students: Sequence[Answers]) -> list[Misconception]:
    """Return those that were chosen, the commonest first. A student counts once for each."""
    offers = [[c for _, item, _ in own for c in item.choices if c.mistake] for own in students]
    groups = _groups([choice for own in offers for choice in own])
    offered = Counter(group for own in offers for group in {groups[c.hint] for c in own})
    chosen = defaultdict(list)
    for student, own in enumerate(students):
        for number, _, choice in own:
            if choice.mistake:
                chosen[groups[choice.hint]].append((student, number, choice.mistake, choice.hint))
    found = []
    for group, times in chosen.items():
        who, numbers, named, hints = zip(*times, strict=True)
        ids, count = [id for id, _ in Counter(named).most_common()], len(set(who))
        statement, problems = what_they_do(ids, {}, count), sorted(set(numbers))
        found.append(
            Misconception(statement, count, offered[group], ids, sorted(set(hints)), problems)
        )
    return sorted(found, key=lambda each: (-each.n_chose, each.n_offered, each.ids))
