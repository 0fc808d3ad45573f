"""Tell what a file answers. Nothing is run, so a choice of file cannot depend on its score."""

import ast
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from autograder.course.downloads.archives import is_archive
from autograder.course.downloads.files import File
from autograder.homework.lesson import PLACEHOLDER
from bellmark.reading.cells import read_cell
from bellmark.reading.notebooks import Cell, Empty, Unreadable, parse_cells
from bellmark.reading.written import Written, written_answers

CODE = (".ipynb", ".py")
DOCUMENTS = (".pdf", ".html", ".doc", ".docx", ".odt", ".rtf", ".pages")
NAMED_AS_PROSE = re.compile(r"answer|written|response|write.?up|report", re.IGNORECASE)

_ATTACHMENT = re.compile(
    r"\.(png|jpe?g|gif|svg|webp|mp4|webm|csv|np[yz]|pth?|pkl|pyc|log)$|\.cases\.json$", re.I
)
_NOTEBOOK = re.compile(rb'"(?:cell_type|nbformat)"\s*:')
_TAKES_ALL = re.compile(r"import +\*|%run\b|magic\(.run\b|\bexec\(")


class Contents(NamedTuple):
    cells: Sequence[Cell] = ()
    is_notebook: bool = False
    problem: str = ""
    """Why the file cannot be read. Set only if it looks like a student's work."""


class _Definition(NamedTuple):
    code: str
    """The code without layout or comments. Empty if the student has not written it."""
    uses: frozenset[str] = frozenset()
    is_import: bool = False


def is_named_as_work(file: File) -> bool:
    was_a_notebook = ".ipynb" in file.parts[-1].lower() and file.suffix not in DOCUMENTS
    return file.suffix in CODE or was_a_notebook or is_archive(file)


def is_attachment(file: File) -> bool:
    name = file.parts[-1]
    return file.empty or bool(_ATTACHMENT.search(name) and not NAMED_AS_PROSE.search(name))


def read_contents(file: File, questions: Collection[str]) -> Contents:
    """A notebook is known by its content, whatever its suffix."""
    data = b""
    try:
        data = file.read()
        is_notebook = bool(_NOTEBOOK.search(data)) and file.suffix not in DOCUMENTS
        if not (is_notebook or is_named_as_work(file) or _defines_any(data, questions)):
            return Contents()
        cells = parse_cells(data, file.suffix)
        return Contents(cells, is_notebook or len(cells) > 1)
    except Empty:
        return Contents()
    except Unreadable as cause:
        return Contents(problem=str(cause) if data or is_named_as_work(file) else "")


def _defines_any(data: bytes, questions: Collection[str]) -> bool:
    names = re.findall(rb"(?:def|class) (\w+)", data)
    return any(name.decode() in questions for name in names)


def code_answers(
    cells: Sequence[Cell], modules: Iterable[str], questions: Collection[str]
) -> dict[str, str]:
    """Return the code of each question that is attempted, with that of the helpers it uses."""
    sources = [cell.source for cell in cells if cell.kind == "code"]
    own, imported = _defined_in(sources), _defined_in(modules)
    takes_all = any(map(_TAKES_ALL.search, sources))
    known = imported | {k: d for k, d in own.items() if not (d.is_import and k in imported)}
    answers = {}
    for question in questions:
        if question in own or (takes_all and question in imported):
            used, pending = {question}, [question]
            while pending:
                new = (known[pending.pop()].uses & known.keys()).difference(used, questions)
                used |= new
                pending += new
            helpers = (known[name] for name in sorted(used - {question}))
            parts = [known[question], *(each for each in helpers if not each.is_import)]
            answers[question] = "\n".join(each.code for each in parts)
    return answers


def is_blank(cells: Sequence[Cell], questions: Collection[str]) -> bool:
    """Whether it has the homework's functions, as they were handed out."""
    found = [each for cell in cells if cell.kind == "code" for each in _definitions(cell.source)]
    bodies = [definition.code for name, definition in found if name in questions]
    return bool(bodies) and not any(bodies)


def _defined_in(sources: Iterable[str]) -> dict[str, _Definition]:
    found: dict[str, _Definition] = {}
    for source in sources:
        for name, definition in _definitions(source):
            if definition.code:
                found[name] = definition
    return found


@lru_cache(maxsize=512)
def _definitions(source: str) -> list[tuple[str, _Definition]]:
    cell = read_cell(source, 0, from_kit=False)
    found = [(p.defines, _Definition(p.problem)) for p in cell.broken if p.defines]
    for statement in cell.statements:
        if statement.binds:
            code = "" if statement.is_stub else _plain(statement.node, statement.text)
            uses = frozenset(statement.reads)
            found += [(n, _Definition(code, uses, statement.is_import)) for n in statement.binds]
    return found


def _plain(node: ast.stmt, text: str) -> str:
    try:
        if isinstance(node, ast.FunctionDef):
            body = node.body[ast.get_docstring(node) is not None :]
            return "".join(map(ast.dump, [*node.decorator_list, node.args, *body]))
        return ast.dump(node)
    except RecursionError:
        return text


def written_in(
    cells: Sequence[Cell], headings: Mapping[str, str], besides: Sequence[Cell] = ()
) -> set[str]:
    """Return the written questions that have an answer with lines that `besides` lacks."""
    questions = [Written(id, heading, 0) for id, heading in headings.items()]
    known = {_words(line) for cell in besides for line in cell.source.splitlines()} | {""}
    found = set()
    for is_code, run in groupby(cells, key=lambda cell: cell.kind == "code"):
        if is_code or not questions:
            continue
        for id, text in written_answers(list(run), questions, ()).items():
            # With no handout to compare with, the text has the prompt and the next section too.
            _, placeholder, rest = text.partition(PLACEHOLDER)
            answer = rest.partition("\n#")[0] if placeholder else text
            if not known.issuperset(map(_words, answer.splitlines())):
                found.add(id)
    return found


def _words(line: str) -> str:
    return " ".join(re.findall(r"\w+", line))
