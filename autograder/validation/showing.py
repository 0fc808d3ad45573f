"""Describe a mistake or a variant for `bellmark verify --show`."""

import difflib
import textwrap
from collections.abc import Iterator

from autograder.cases.versions import Mistake, Version, bodies_of
from autograder.homework.questions import Homework, Question


def descriptions(homework: Homework, version_id: str) -> Iterator[str]:
    """Yield a description for each question that has a mistake or variant with this id."""
    for question in homework.questions:
        for version in [*question.mistakes, *question.variants]:
            if version.id == version_id:
                kind = "mistake" if isinstance(version, Mistake) else "variant (a right answer)"
                lines = [f"{homework.name}, {question.id}: {kind} {version.id}"]
                if isinstance(version, Mistake):
                    lines.append(textwrap.fill(f"Hint: {version.hint}", 100))
                yield "\n".join([*lines, *_code(question, version), ""])


def _code(question: Question, version: Version) -> Iterator[str]:
    """Yield a body that is written out as it is, and an edited one as a difference."""
    if version.above:
        yield f"Above the function:\n{textwrap.indent(textwrap.dedent(version.above), '    ')}"
    original = bodies_of(question.definition)
    for definition, body in version.changed_bodies(question.definition).items():
        if version.body is not None and definition is question.definition:
            yield f"The body of {definition.name}:\n{body.rstrip()}"
        else:
            yield f"In {definition.name} (- is the reference, + is this version):"
            lines = difflib.unified_diff(original[definition].splitlines(), body.splitlines())
            yield from ("  ..." if line[0] == "@" else line for line in list(lines)[3:])
