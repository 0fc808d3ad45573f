"""Look for a homework's secrets in what students will get."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.seeds import PUBLIC_SEED, new_seed
from autograder.homework.case_sets import CaseSet
from autograder.homework.questions import Homework, Question
from autograder.kinds.value import Answer
from autograder.routes.staff.settings import SETTINGS
from bellmark.checking import CASES_SUFFIX
from bellmark.judging.plain import readable
from bellmark.reading.notebooks import Unreadable, parse_cells

STAFF_FILES = ("seed", "autograder.zip", SETTINGS)
_TEXT_SUFFIXES = (".py", ".ipynb", ".json", ".md", ".txt", ".toml", ".html")
_MIN_BODY_TOKENS = 12
"""A shorter body, such as `return "c"`, is a leak only together with its `def` line."""
_MIN_ITEM_WORDS = 12
"""A shorter item of a rubric, such as "Full marks", could be in the lesson by chance."""
_MIN_CASE_CHARACTERS = 60
"""A shorter case could turn up in a file by chance."""


def refuse_leaks(homework: Homework, seed: str, files: Mapping[str, bytes]) -> None:
    if leaks := list(find_leaks(homework, seed, files)):
        more = f"\n  and {len(leaks) - 10} more" * (len(leaks) > 10)
        raise InputError(
            "Stopped, because students would get secrets:\n  " + "\n  ".join(leaks[:10]) + more
        )


def find_leaks(homework: Homework, seed: str, files: Mapping[str, bytes]) -> Iterator[str]:
    """Yield a sentence for each secret that is found, whatever its spacing and comments."""
    texts = {name: content.decode(errors="replace") for name, content in files.items()}
    code = {name: _tokens(_prose_and_code(name, texts[name])) for name in files}
    # A short seed, such as a year, turns up anywhere by chance.
    seed_as_word = rf"(?<![\w.]){re.escape(seed)}(?![\w.])"
    is_seed = re.compile(seed_as_word if len(seed) >= 8 else rf"seed\W+{seed_as_word}")
    for name, text in texts.items():
        if Path(name).name in STAFF_FILES or (seed in text and is_seed.search(text)):
            yield f"{name} holds the hidden seed."
    for question in homework.questions:
        what = "the answer to" if isinstance(question.kind, Answer) else "the solution of"
        for giveaway in _giveaways(question):
            yield from (f"{n} holds {what} {question.id}." for n in code if giveaway in code[n])
    for written in homework.written:
        items = [_tokens(i.text) for i in written.rubric if len(i.text.split()) >= _MIN_ITEM_WORDS]
        holding = (name for name in code if any(item in code[name] for item in items))
        yield from (f"{name} holds an item of the rubric of {written.id}." for name in holding)
    yield from _answers_among_cases(homework, texts)
    packed = {name: _packed(text) for name, text in texts.items()}
    for question in homework.questions:
        yield from _hidden_cases(question, seed, packed)


def files_already_in(folder: Path) -> dict[str, bytes]:
    """Return what would be handed out along with a new build. Jupyter's checkpoints count."""
    found = {}
    for parent, folders, names in os.walk(folder):
        if "pyvenv.cfg" in names:
            folders.clear()
        for path in (Path(parent, name) for name in names):
            if path.is_file() and (path.suffix in _TEXT_SUFFIXES or path.name in STAFF_FILES):
                found[str(path)] = path.read_bytes()
    return found


def _prose_and_code(name: str, text: str) -> str:
    if name.endswith(CASES_SUFFIX):  # large, and made of data alone
        return ""
    try:
        cells = parse_cells(text.encode(), ".ipynb") if name.endswith(".ipynb") else []
    except Unreadable:
        return text
    return "\n".join(cell.source for cell in cells) or text


def _tokens(text: str) -> str:
    without_comments = re.sub(r"# .*", "", text).replace("'", '"')
    return " " + " ".join(re.findall(r"\w+|[^\w\s]", without_comments)) + " "


def _giveaways(question: Question) -> set[str]:
    """Return the body of the function, or of each method, as `_tokens` gives it."""
    giveaways = set()
    for function in question.definition.functions:
        body = _tokens(function.body)
        whole = _tokens(function.source[function.source.index("def ") :])  # without decorators
        giveaways.add(body if len(body.split()) >= _MIN_BODY_TOKENS else whole)
    return giveaways


def _answers_among_cases(homework: Homework, texts: Mapping[str, str]) -> Iterator[str]:
    on_paper = {question.id for question in homework.questions if isinstance(question.kind, Answer)}
    for name in (name for name in texts if name.endswith(CASES_SUFFIX)):
        for question, published in json.loads(texts[name])["questions"].items():
            if question in on_paper and any("right" in case for case in published["cases"]):
                yield f"{name} holds the answer to {question}."


def _packed(text: str) -> str:
    return "".join(text.replace("\\", "").split())


def _cases(question: Question, seed: str) -> Iterator[str]:
    case_set = CaseSet(question, seed)
    for generator in case_set.all_generators:
        for case in case_set.cases(generator):
            if any(value is not None for value in case.arguments.values()):
                yield _packed(json.dumps(readable(case.arguments)))


def _hidden_cases(question: Question, seed: str, packed: Mapping[str, str]) -> Iterator[str]:
    public, hidden = set(_cases(question, PUBLIC_SEED)), set(_cases(question, seed))
    # A small case may equal a public one by chance, which tells nobody anything.
    constant = hidden & public
    for _ in range(8):
        constant = constant and constant.intersection(_cases(question, new_seed()))
    if constant:
        yield (
            f"A hidden case of {question.id} is public on every seed. Make it depend on rng, or "
            f"give its criterion other public= cases: {min(constant, key=len)[:200]}"
        )
    long_enough = [case for case in hidden - public if len(case) >= _MIN_CASE_CHARACTERS]
    for name, text in packed.items():
        if any(case in text for case in long_enough):
            yield f"{name} holds a hidden case of {question.id}."
