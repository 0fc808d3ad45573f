"""Say to the staff what a mistake is, and typeset its hint."""

import re
from collections.abc import Iterable, Mapping

from markupsafe import Markup, escape

_VERBS = """act add assume average back bootstrap cap centre change clamp clip copy count credit
decay differentiate discount divide draw drop empty evaluate explore find fit flip forget gather
grow halve hold ignore index keep learn leave limit look mask move multiply normalise overlook
overwrite pick play predict read record repeat reseed restart return reuse reverse round run sample
scale shuffle skip square squeeze standardise start step stop store subtract sum take train update
use weight write"""
_NOUN_FIRST = re.compile(r"(returns|counts|weights) (\w+ed|and|cut|in|reset|start|sum)\b")
"""These begin like verbs, but are not: "returns capped"."""
_NAMES = {"q": "Q", "v": "V", "mc": "Monte Carlo", "td": "TD", "sarsa": "SARSA", "huber": "Huber"}
_SYMBOLS = {"alpha": "α", "gamma": "γ", "epsilon": "ε", "lambda": "λ", "tau": "τ"}
_SCRIPT = re.compile(r"`([^`]+)`|(?<!\w)([^\W\d_])([_^])(?:\{([^{}]+)\}|([^\W_])(?!\w))")


def _singular(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return "has" if verb == "have" else verb + ("es" if re.search(r"([osx]|[cs]h)$", verb) else "s")


_PLURALS = {_singular(verb): verb for verb in _VERBS.split()}


def is_in_words(id: str) -> bool:
    """Whether an id says what the mistake is, as "no-baseline" does and "D1" does not."""
    return re.match(r"[a-z]{2,}(-|$)|[a-z]-[a-z]", id) is not None


def _with_verb(statement: str, change: Mapping[str, str] | None = None) -> str | None:
    """Put the leading verb in the singular, or look it up in `change`. None if it is not there."""
    adverb, verb, rest = re.split(r"^((?:never |also )?)(\S*)", statement, maxsplit=1)[1:]
    changed = _singular(verb) if change is None else change.get(verb)
    return changed and adverb + changed + rest


def what_they_do(ids: Iterable[str], statements: Mapping[str, str], n_students: int) -> str:
    """Return the words that follow "12 of 39", for a misconception with these mistakes.

    Args:
        ids: The commonest first.
        statements: The author's own, by id. The other mistakes are described by their ids.
    """
    actions, labels = [], []
    for id in ids:
        words = " ".join((_NAMES | _SYMBOLS).get(word, word) for word in id.split("-"))
        derived = None if _NOUN_FIRST.match(words) else _with_verb(words, _PLURALS)
        if action := statements.get(id) or derived:
            actions.append(action)
        else:
            labels.append(words if is_in_words(id) else id)
    if labels:
        actions.append(f"make this mistake: {_either(labels)}")
    return _either([(n_students == 1 and _with_verb(each)) or each for each in actions])


def _either(phrases: list[str]) -> str:
    different = list(dict.fromkeys(phrases))
    return ", or ".join(different[:2] + ["the like"] * (len(different) > 2))


def typeset_hint(hint: str) -> Markup:
    """Return a hint as HTML, with R_{t+1} and γ^n set as a reader expects them."""

    def typeset(found: re.Match[str]) -> str:
        code, letter, sign, long, short = found.groups()
        tag = "sub" if sign == "_" else "sup"
        return f"<code>{code}</code>" if code else f"{letter}<{tag}>{long or short}</{tag}>"

    return Markup(_SCRIPT.sub(typeset, str(escape(hint))))
