"""Fill the quiz's templates."""

from typing import Any

from autograder.common.misconceptions import typeset_hint
from autograder.common.pages import templates_of
from autograder.quizzes.papers import LETTERS

_TEMPLATES = templates_of("autograder.quizzes")
_TEMPLATES.globals["LETTERS"] = LETTERS
_TEMPLATES.filters["typeset"] = typeset_hint


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
