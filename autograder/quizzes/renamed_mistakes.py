"""Keep one id for a misconception in a quiz whose homework has renamed it since."""

from collections.abc import Iterator, Sequence

from autograder.quizzes.bank import Entry
from autograder.quizzes.papers import Choice, Paper


def keep_earlier_ids(
    added: Sequence[Paper], earlier: Sequence[Paper], entries: Sequence[Entry]
) -> None:
    """Give the added papers' mistakes the ids that the earlier papers have for the same hints."""
    current = {(entry.problem.id, mistake.id) for entry in entries for mistake in entry.mistakes}
    old_ids = {
        (problem, choice.hint): choice.mistake
        for problem, choice in _wrong_choices(earlier)
        if (problem, choice.mistake) not in current
    }
    for problem, choice in _wrong_choices(added):
        choice.mistake = old_ids.get((problem, choice.hint), choice.mistake)


def _wrong_choices(papers: Sequence[Paper]) -> Iterator[tuple[str, Choice]]:
    for paper in papers:
        for item in paper.items:
            yield from ((item.problem, choice) for choice in item.choices if choice.mistake)
