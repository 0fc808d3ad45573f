"""Jupyter's Markdown as HTML, with its maths as MathML. `rendering.rendered` makes it safe."""

import re
from collections.abc import Collection
from functools import lru_cache
from html import escape, unescape
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath

_MOST_TEX = 3000
_BRACKETS = set("()[]{}|")
_MACRO = re.compile(r"\\(?:def|(?:re)?new(?:command|environment))")
_ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|align|eqnarray\*?|gather(?:ed|\*)?)\}")


def html_of(markdown: str, tags: Collection[str]) -> str:
    """Tags not in `tags` stay as text, as in "x<y and y>z". So do pictures kept elsewhere."""
    opened = [tag for tag in tags if f"<{tag}" in markdown.lower()]
    return MarkdownWithMath(_Renderer(opened)).render(markdown)


class _Renderer(HTMLRenderer):
    def __init__(self, tags: Collection[str]) -> None:
        super().__init__(escape=False)
        known = "|".join(r"img(?=[^<>]*data:)" if tag == "img" else tag for tag in ["br", *tags])
        self._other_tag = re.compile(rf"<(?!/?(?:{known})[\s/>])", re.IGNORECASE)

    def inline_html(self, html: str) -> str:
        return self._other_tag.sub("&lt;", html)

    def block_html(self, html: str) -> str:
        return f"{self.inline_html(html)}\n"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        is_worth_showing = url.startswith("http") and unescape(url) != unescape(text)
        return f"{text} ({escape(url[:200])})" if is_worth_showing else text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if url.startswith("data:"):
            return f'<img src="{escape(url[:200])}" alt="A picture in the answer">'
        return f"<em>[A picture that is not in the notebook: {escape(url[:200])}]</em>"

    def task_list_item(self, text: str, checked: bool = False, **_: Any) -> str:
        return f"<li>{'☑' if checked else '☐'} {text}</li>"

    def inline_math(self, body: str) -> str:
        return _maths(body, "inline")

    def block_math(self, body: str) -> str:
        return _maths(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _maths(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


@lru_cache(maxsize=1024)
def _maths(tex: str, display: str) -> str:
    as_typed = f"<code>{escape(tex)}</code>"
    if len(tex) > _MOST_TEX or _MACRO.search(tex):  # a macro can grow without end
        return as_typed
    # The converter knows neither \arg nor most environments that line equations up.
    known = re.sub(r"\\arg(?![a-zA-Z])", r"\\operatorname{arg}", _ALIGNED.sub(r"\\\1{align*}", tex))
    try:
        maths = convert_to_element(known, display=display)
        has_matrix = "matrix" in tex  # its brackets look like any other, but must grow
        for element in maths.iter():
            # Its text mixes entities with raw "<", so it is decoded here and escaped on writing.
            element.text = unescape(element.text or "")
            if element.tag in ("mi", "mo") and re.fullmatch("[A-Za-z]{2,}", element.text):
                element.tag = "mo"  # so that "log x" keeps its space
                element.attrib.update(lspace="0.1em", rspace="0.15em")
            elif element.text in _BRACKETS and not (element.attrib or has_matrix):
                element.set("stretchy", "false")  # as in TeX, only \left and \right grow
        return ElementTree.tostring(maths, encoding="unicode")
    except Exception:  # the converter's errors share no base class
        return as_typed
