"""Show Markdown as Jupyter does, in HTML that can run nothing, fetch nothing and cover nothing."""

import re
from functools import lru_cache
from html import escape

import nh3
from markupsafe import Markup

MOST_CHARACTERS = 20_000
"""Apart from pictures. A longer text is shown as it was typed, since parsing it can be slow."""
_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_STAND_IN = "data:image/png;base64,{}"
_TEXT_TAGS = {
    *("p", "br", "hr", "div", "span", "blockquote", "pre", "code", "kbd", "img", "center"),
    *("b", "strong", "i", "em", "u", "s", "del", "sub", "sup", "small", "mark", "font", "a"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt", "dd"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
_MATHS_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mfrac", "msqrt", "mroot"),
    *("mtable", "mtr", "mtd", "menclose"),
}
_MATHS_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "columnalign", "accent", "movablelimits"),
    *("stretchy", "fence", "form", "width", "lspace", "rspace", "minsize", "maxsize"),
    "linethickness",
}
_WORD_OR_SMALL_SIZE = re.compile(r"[a-z-]+|\d{1,2}|[0-3](\.\d+)?em")


def rendered(markdown: str) -> Markup:
    """Return block-level HTML, to go inside a <div>. Links become plain text."""
    pictures: dict[str, str] = {}

    def set_aside(picture: re.Match[str]) -> str:
        stand_in = _STAND_IN.format(len(pictures))
        pictures[stand_in] = picture[0]
        return stand_in

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return pictures.pop(value, None)
        return value if attribute == "alt" or _WORD_OR_SMALL_SIZE.fullmatch(value) else None

    text = _PICTURE.sub(set_aside, markdown).encode(errors="replace").decode()
    html = _parsed(text) if len(text) <= MOST_CHARACTERS else None
    if html is None:
        html = f"<pre>{escape(text)}</pre>" + "".join(f'<img src="{each}">' for each in pictures)
    return Markup(
        nh3.clean(
            html,
            tags=(_TEXT_TAGS | _MATHS_TAGS) - {"a", "font"},
            attributes={
                **dict.fromkeys(_MATHS_TAGS, _MATHS_ATTRIBUTES),
                **{tag: {"colspan", "rowspan"} for tag in ("th", "td")},
                **{"*": set(), "img": {"src", "alt"}, "ol": {"start"}},
            },
            attribute_filter=allowed,
            url_schemes={"data"},
        )
    )


@lru_cache(maxsize=256)
def _parsed(text: str) -> str | None:
    if not text.strip():
        return ""
    # Importing nbconvert takes over a second, which a run with nothing new to show is spared.
    from autograder.gradebook.reports.jupyter_markdown import html_of

    try:
        return html_of(text, _TEXT_TAGS)
    except RecursionError:
        return None
