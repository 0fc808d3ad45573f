"""Edits apply however the reference is formatted, and follow a renamed local variable."""

import re

import pytest

from autograder.cases.edits import EditError, apply_edits, follow_renames
from autograder.homework.finding import kit_folders
from autograder.loading.load import load_homework
from tests.fixtures.changed_references import broken_versions, reformatted, renamed


def edited(edits, body):
    return apply_edits(follow_renames(edits, {"f": body}), {"f": body})["f"]


@pytest.fixture(scope="module")
def questions():
    return [question for folder in kit_folders() for question in load_homework(folder).questions]


@pytest.mark.parametrize(
    ("body", "old", "new", "expected"),
    [
        ("    y = a*b\n", "a * b", "a", "    y = a\n"),
        ("    y = d['k'] + 1E-08\n", '["k"] + 1e-8', "[0]", "    y = d[0]\n"),
        ("    y = f(\n        a,  # why\n        b,\n    )\n", "f(a, b)", "a", "    y = a\n"),
        ("    y = (\n        a\n        + b\n    )\n", "y = a + b", "y = a; z = b",
         "    y = a; z = b\n"),
        ("    y = a + b\n", "y = (\n        a + b\n    )", "y = a", "    y = a\n"),
        ("    y = a * b  # a * b\n", "a * b", "a", "    y = a\n"),
        ("    y=a\n    y=a+1\n", "    y = a\n", "", "    y=a+1\n"),
        ("    y = (a,)+b\n", ") + b", ")", "    y = (a,)\n"),
        ("    y = n_steps  # kept\n", "= n_", "= 2 * n_", "    y = 2 * n_steps  # kept\n"),
    ],
)  # fmt: skip
def test_formatting_does_not_matter(body, old, new, expected):
    assert edited({old: new}, body) == expected


@pytest.mark.parametrize(
    ("body", "old"),
    [
        ("    y = (\n        a + b\n    ) * c\n", "a + b * c"),
        ("    y = 'a  b'\n", "'a b'"),
        ("    y = a*b + a*b\n", "a * b"),
        ("    u, v = 1, 2\n    return 2 * u + 2 * v\n", "2 * gone"),
        ("    return 2 * gamma\n", "2 * gama"),
        ("    u = 1\n    return 2 * u + v\n", "2 * v"),
    ],
)
def test_other_code_is_not_matched_and_nothing_is_guessed(body, old):
    with pytest.raises(EditError):
        edited({old: "0"}, body)


def test_a_renamed_variable_is_renamed_in_every_edit():
    edits = {"return": "G += 1; return", "2 * G": "x.G * f(G=G)"}
    body = "    total = 0\n    return 2 * total\n"
    assert edited(edits, body) == "    total = 0\n    total += 1; return x.G * f(G=total)\n"
    with pytest.raises(EditError):
        apply_edits(edits, {"f": body})


@pytest.mark.parametrize("width", [88, 60])
def test_reformatting_the_references_breaks_no_version(questions, width):
    needed = (each for question in questions for each in question.definition.closure)
    functions = [each for each in dict.fromkeys(needed) if hasattr(each.node, "body")]
    bodies = reformatted(
        functions, f"--line-length={width}", "--config=format.quote-style='single'"
    )
    assert any(bodies[each] != each.body for each in functions)
    assert [name for q in questions for name in broken_versions(q, bodies.get)] == []


@pytest.mark.parametrize(
    ("function", "name"), [("epsilon_greedy_probs", "greedy"), ("q_learning_update", "target")]
)
def test_renaming_the_most_quoted_variables_breaks_no_version(function, name):
    def rename(each):
        return renamed(each.body, name, "other_name") if each.name == function else each.body

    def undo(code):
        for text in code.split("\ndef "):
            lines = text.rpartition('"""')[2]
            assert "other_name" not in lines or renamed(lines, name, "") == lines
        return renamed(code, "other_name", name)

    homework = load_homework("hw2")
    assert "other_name" in rename(homework.by_id[function].definition)
    assert [each for q in homework.questions for each in broken_versions(q, rename, undo)] == []


def test_ids_are_words_and_long_changes_are_written_out(questions):
    versions = [version for q in questions for version in [*q.mistakes, *q.variants]]
    assert [v.id for v in versions if not re.fullmatch(r"[a-z]+(-[a-z0-9.]+)*", v.id)] == []
    # This one changes a helper too, so it has no one body to write.
    assert {v.id for v in versions if len(v.edits) > 2} == {"draws-past-the-last-action"}
