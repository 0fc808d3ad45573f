"""Split Python code into tokens, leaving out what a formatter may change."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

# The standard tokenizer refuses fragments such as "0.0, q_next)", which edits are made of.
_TOKEN = re.compile(
    r"""(?P<gap>(?:\s|\\\n|\#[^\n]*)*)
    (?P<text>
        [rbfuRBFU]{0,2}(?P<quote>'''|\"\"\"|'|")(?:\\.|[^\\])*?(?P=quote)
      | (?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\w*
      | \w+ | (?:\*\*|//|<<|>>|[-+*/%@&|^<>=!:])= | \*\* | // | << | >> | . | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)
_OPENING, _CLOSING = set("([{"), set(")]}")


class Token(NamedTuple):
    text: str
    value: str
    """The same for every spelling: `'a'` and `"a"`, or `1e-8` and `1E-08`."""
    start: int
    gap: str
    """The spaces, line breaks and comments before it."""
    line: int
    """Which statement it is in. A line break inside brackets starts no new one."""
    is_variable: bool
    """Whether it is a name, other than an attribute's or a keyword argument's."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@lru_cache(maxsize=1024)
def tokens_of(code: str) -> Sequence[Token]:
    tokens: list[Token] = []
    line = depth = 0
    for match in _TOKEN.finditer(code):
        text, gap = match["text"], match["gap"]
        if not text:
            break
        line += depth <= 0 and "\n" in gap.replace("\\\n", "")
        depth += (text in _OPENING) - (text in _CLOSING)
        is_attribute = bool(tokens) and tokens[-1].text == "."
        is_keyword = depth > 0 and re.match(r"\s*=(?!=)", code[match.end() :])
        is_variable = text.isidentifier() and not (is_attribute or is_keyword)
        tokens.append(Token(text, _value(text), match.start("text"), gap, line, is_variable))
    return tokens


@lru_cache(maxsize=1024)
def readings(code: str) -> Sequence[Sequence[Token]]:
    """Return the tokens without trailing commas, in each way that an edit may have quoted them.

    The first reading lacks the needless brackets that wrap a long line, the second has every
    bracket, and the third has only those that matter.
    """
    tokens, program = tokens_of(code), _program(code)

    def is_needless(first: Token, last: Token) -> bool:
        inside = [token for token in tokens if first.start < token.start < last.start]
        kept = on_one_line(inside) if inside else ""
        return _program(code[: first.start] + kept + code[last.end :]) == program

    commas = {a for a, b in pairwise(tokens) if a.text == "," and b.text in _CLOSING}
    kept = [token for token in tokens if not (token in commas and is_needless(token, token))]
    opened = []
    needless: set[Token] = set()
    wrapping: set[Token] = set()
    for token in kept:
        if token.text == "(":
            opened.append(token)
        elif token.text == ")" and opened:
            pair = (opened.pop(), token)
            if program and is_needless(*pair):
                needless.update(pair)
                wrapping.update(pair if "\n" in token.gap else ())
    return [[t for t in kept if t not in dropped] for dropped in (wrapping, (), needless)]


def on_one_line(tokens: Sequence[Token]) -> str:
    """Return the code of these tokens, with no comment or line break."""
    text = tokens[0].text
    for before, token in pairwise(tokens):
        gap = token.gap
        if "\n" in gap or before.end + len(gap) != token.start:
            gap = "" if before.text in _OPENING or token.text in _CLOSING else " "
        text += gap + token.text
    return text


def local_names(body: str) -> set[str]:
    """Return the names that the body assigns to."""
    tree = _parse(body)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)] if tree else []
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _value(text: str) -> str:
    if text[-1] in "'\"" or text.lstrip(".")[:1].isdigit():
        with suppress(SyntaxError, ValueError):
            return repr(ast.literal_eval(text))
        return text.replace("'", '"')  # an f-string
    return text


def _parse(code: str) -> ast.Module | None:
    with suppress(SyntaxError):
        return ast.parse(f"if True:\n{code}" if code[:1].isspace() else code)
    return None


def _program(code: str) -> str | None:
    """Return text that is the same for the same program, or None for a fragment."""
    tree = _parse(code)
    return ast.dump(tree) if tree else None
