"""Fill the quiz's templates. Everything that goes into one is escaped."""

from typing import Any

import jinja2

from autograder.quizzes.papers import LETTERS

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("autograder.quizzes"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["LETTERS"] = LETTERS


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
