"""What each question asks, for the pages that show it. All of it is taken from the handout."""

import ast
import re

from autograder.homework.lesson import Piece, pieces
from autograder.homework.questions import Homework, Written
from autograder.kinds.value import Answer
from bellmark.reading.written import headed_by

_OPTION = re.compile(r"(?:^| {2,})(?=\([a-z]\) )", re.MULTILINE)
_CODE_OR_MARKUP = re.compile(r"(`[^`]+`)|([\\*_$<\[#&~|])")


def prompts_of(homework: Homework) -> dict[str, str]:
    """Return Markdown by question id. A code question gets its docstring's first paragraph."""
    handout, prompts = pieces(homework), {}
    written = {question.id: question for question in homework.written}
    for at, piece in enumerate(handout):
        if piece.role == "written":
            # The piece just above an answer gives its points.
            prompts[piece.id] = _under_heading(handout[: at - 1], written[piece.id])
        elif piece.role == "answer":
            paragraphs = _docstring(piece.cell.source).split("\n\n")
            on_paper = isinstance(homework.by_id[piece.id].kind, Answer)
            shown = paragraphs if on_paper else paragraphs[:1]
            prompts[piece.id] = "\n\n".join(map(_as_markdown, shown))
    return prompts


def _under_heading(above: list[Piece], question: Written) -> str:
    lines = "\n\n".join(piece.cell.source for piece in above if piece.role == "text").split("\n")
    headings = [at for at, line in enumerate(lines) if headed_by(line, [question])]
    return "\n".join(lines[headings[-1] + 1 :]).strip() if headings else ""


def _docstring(stub: str) -> str:
    definitions = (n for n in ast.parse(stub).body if isinstance(n, ast.FunctionDef | ast.ClassDef))
    return next((ast.get_docstring(node) or "" for node in definitions), "")


def _as_markdown(paragraph: str) -> str:
    """A docstring is plain text, in which indented lines and lettered options keep their layout."""
    lead, *options = _OPTION.split(paragraph)
    if not lead.strip() and options:
        return "\n".join(f"- {_escaped(' '.join(option.split()))}" for option in options)
    if options or re.search(r"^\s", paragraph, re.MULTILINE):
        return f"```\n{paragraph}\n```"
    return _escaped(paragraph)


def _escaped(text: str) -> str:
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[2]}", text)
