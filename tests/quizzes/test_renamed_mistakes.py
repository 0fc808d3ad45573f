"""Papers that are added to a quiz name a misconception as its earlier papers do."""

from autograder.homework.finding import find_homework
from autograder.quizzes.bank import draw_papers, load_bank
from autograder.quizzes.renamed_mistakes import keep_earlier_ids


def test_added_papers_use_the_id_that_the_quiz_already_has():
    entries = [load_bank([find_homework("hw2")])["sarsa_backup"]]
    earlier, added = (draw_papers(entries, "seed", {name: ""}) for name in "12")
    before, after = (
        next(c for c in papers[0].items[0].choices if c.mistake == entries[0].mistakes[0].id)
        for papers in (earlier, added)
    )
    before.mistake = "SA1"
    keep_earlier_ids(added, earlier, entries)
    assert after.mistake == "SA1"
    assert len({choice.mistake for choice in added[0].items[0].choices}) == 4
