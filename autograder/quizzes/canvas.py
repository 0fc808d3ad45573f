"""A quiz as a QTI package for Canvas: one group for each problem, from which a student gets one."""

import html
from collections.abc import Iterator

from text2qti.config import Config
from text2qti.markdown import Markdown
from text2qti.qti import QTI
from text2qti.quiz import Quiz as Source

from autograder.quizzes.pages import render
from autograder.quizzes.papers import LETTERS, Quiz


class _Html(Markdown):
    def md_to_html(self, markdown_string: str, strip_p_tags: bool = False) -> str:
        return markdown_string


_HTML = _Html(Config())


class _Source(Source):
    """Takes its text as HTML. As Markdown it would be slow, and `$` would begin mathematics."""

    md = property(lambda self: _HTML, lambda self, value: None)


def canvas_package(quiz: Quiz) -> bytes:
    return QTI(_Source("\n".join(_lines(quiz)), config=Config())).zip_bytes()


def _lines(quiz: Quiz) -> Iterator[str]:
    yield f"Quiz title: {_one_line(quiz.title)}"
    yield "Shuffle answers: true"
    yield "Show correct answers: false"
    for pool in quiz.pools():
        yield "GROUP"
        for item in pool:
            yield f"Title: {_one_line(item.title)}"
            yield f"1. {_block(render('statement.html', item=item))}"
            for letter, choice in zip(LETTERS, item.choices, strict=True):
                yield f"{'*' * (letter == item.key)}{letter}) {_block(html.escape(choice.text))}"
                if choice.hint:
                    yield f"... {_block(html.escape(choice.hint))}"
        yield "END_GROUP"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _block(markup: str) -> str:
    return f"<div>{_one_line(markup)}</div>"
