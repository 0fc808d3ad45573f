"""Work a public case through, quantity by quantity, and look for each among an answer's values.

A right answer need not compute the same quantities. So the text says what was and was not found,
and never that a line is wrong.
"""

import ast
import pickle
from typing import Any, NamedTuple

import numpy as np

from bellmark.judging.diagnosis import call_of
from bellmark.judging.probe import Arguments, Call, Function, Observation
from bellmark.judging.showing import show
from bellmark.judging.tracing import Site, Trace, trace
from bellmark.types import Array

MAX_ROWS = 8
RESULT = "the result"
AS_ENTRY = "found only as an entry of an array"
"""Such a number may have been computed with others, and then never picked out."""


class Quantity(NamedTuple):
    """One value on the reference's way to its result."""

    name: str
    value: Array
    made_from: list[int]
    """The positions of the earlier quantities that it is computed from."""

    @property
    def is_telling(self) -> bool:
        """A 0 or a 1 is found nearly anywhere, so to find one shows nothing."""
        return not np.isin(self.value, (0, 1)).all()


def quantities(case: dict[str, Any]) -> list[Quantity]:
    return [Quantity(name, np.array(x, float), used) for name, x, used in case.get("working", ())]


def comparison(failed: dict[str, Any], passed: list[dict[str, Any]]) -> Call:
    """Return the call that runs `compare` where the answer is. It holds only public data."""
    keys = ("harness", "options", "arguments", "working")
    first, *others = ({key: case[key] for key in keys} for case in [failed, *passed])
    return Call(f"{__name__}:compare", pickle.dumps({"failed": first, "passed": others}), 0, {})


def compare(fn: Function, arguments: Arguments) -> Observation:
    """A harness. Its one part, "text", is the failed case worked through beside the answer."""
    expected, own = quantities(arguments["failed"]), trace(fn, call_of(arguments["failed"], 0))
    values = _Values(own)
    telling = [i for i, each in enumerate(expected) if each.is_telling]
    found = {i: where for i in telling if (where := values.find(expected[i].value))}
    # What led to a value that the answer does have was only reached in another way.
    settled = {i for i in found if found[i] != AS_ENTRY}
    for i in reversed(range(len(expected))):
        if i in settled:
            settled.update(expected[i].made_from)
    missing = [i for i in telling if i not in settled and i not in found and own.whole]
    remarks = found | dict.fromkeys(missing, "not found")
    rows = [
        i for i in range(len(expected)) if i in remarks or i not in settled.intersection(telling)
    ]
    lines = [worked_through(expected, remarks, rows, next(iter(missing), 0))]
    steps = [i for i in missing if expected[i].name != RESULT]
    if missing and found and not steps and settled.issuperset(found):
        lines.append("Only the result was not found. Look at how yours combines its values.")
    elif steps:
        lines.append(f"Start with {expected[steps[0]].name}, the first that was not found.")
        roles = [(quantities(case), trace(fn, call_of(case, 0))) for case in arguments["passed"]]
        sentences = (_counterpart(expected, i, values, roles) for i in steps[:3])
        lines.append(next(filter(None, sentences), ""))
    return {"text": "\n".join(filter(None, lines))}


def worked_through(
    expected: list[Quantity],
    remarks: dict[int, str] | None = None,
    rows: list[int] | None = None,
    focus: int = 0,
) -> str:
    """List the quantities at `rows`, or all. A long list is cut down to those around `focus`."""
    remarks, rows = remarks or {}, rows or list(range(len(expected)))
    if all(expected[i].name == RESULT for i in rows):
        return ""
    start = max(min(sum(i < focus for i in rows) - MAX_ROWS // 2, len(rows) - MAX_ROWS), 0)
    lines = [
        f"  {expected[i].name} = {_text(expected[i].value)}"
        + (f"   ({remarks[i]})" if i in remarks else "")
        for i in rows[start : start + MAX_ROWS]
    ]
    before, after = ["  ..."] * (start > 0), ["  ..."] * (start + MAX_ROWS < len(rows))
    heading = "One right way goes through these values. Yours may take other steps."
    heading += " Each was looked for among yours." * bool(remarks)
    return "\n".join([heading, *before, *lines, *after])


class _Values:
    """The numbers that an answer computed in one call."""

    def __init__(self, own: Trace) -> None:
        self.notes = [(note.site, note.value) for note in own.notes if note.value is not None]
        self.numbers = np.concatenate([[], *(value.ravel() for _, value in self.notes)])

    def sites_with(self, wanted: Array) -> list[Site]:
        """Return the sites that gave the whole value. Variables come first."""
        if not _has_all(self.numbers, wanted):
            return []
        sites = [site for site, value in self.notes if _agreeing(value, wanted).all()]
        return sorted(sites, key=lambda site: site.role != "assigned")

    def find(self, wanted: Array) -> str:
        """Say where the value is: whole, as a row, or entry by entry. Else return ""."""
        if sites := self.sites_with(wanted):
            return f"found: {_line(sites[0])}"
        if not _has_all(self.numbers, wanted):
            return ""
        if wanted.size == 1:
            return AS_ENTRY
        for site, value in self.notes:
            rows: Any = value.reshape(-1, wanted.size) if value.size % wanted.size == 0 else []
            if any(_agreeing(row, wanted).all() for row in rows):
                return f"found: {_line(site)}"
        singles = np.array([value.item() for _, value in self.notes if value.size == 1])
        return "found entry by entry" if _has_all(singles, wanted) else ""


def _has_all(numbers: Array, wanted: Array) -> bool:
    return bool(_near(numbers, wanted[wanted != 0].reshape(-1, 1)).any(axis=1).all())


def _counterpart(
    expected: list[Quantity], at: int, own: _Values, roles: list[tuple[list[Quantity], Trace]]
) -> str:
    """Point at the answer's value that seems meant to be this quantity, and say why it does."""
    (name, wanted, _), variable = expected[at], _variable(expected[at])
    alike = [(site, x) for site, x in own.notes if x.size == wanted.size]
    # An answer may go through a loop's turns in another order, so they are not paired off.
    turns = [each.value for each in expected if _variable(each) == variable]
    label = variable if len(turns) > 1 else name

    for others, other_trace in roles:
        values = _Values(other_trace)
        same = [
            values.sites_with(q.value) for q in others if _variable(q) == variable and q.is_telling
        ]
        for site, _ in sorted(alike, key=lambda pair: pair[0].role != "assigned"):
            gave = [x for each, x in alike if each is site]
            if same and all(site in sites for sites in same) and len(gave) == len(turns):
                return (
                    f"{_yours(site)} matches {variable} on a case that passes. "
                    f"Here it is {_series(gave)}, but {label} is {_series(turns)}."
                )
    for site, value in reversed(alike):
        if site.role == "assigned" and _agreeing(-value, wanted).all():
            return f"{_yours(site)} is {name} with the opposite sign."
    shared = [(_agreeing(x, wanted) & ~np.isin(wanted.ravel(), (0, 1))).sum() for _, x in alike]
    if any(shared):
        best = max(range(len(alike)), key=lambda i: (shared[i], alike[i][0].role == "assigned", i))
        site, value = alike[best]
        return f"{_yours(site)} is {_text(value)}, which agrees with {name} only in part."
    named = [pair for pair in alike if pair[0].role == "assigned" and _code(pair[0]) == name]
    if len(named) == len(turns):
        yours = _series([value for _, value in named])
        return f"{_yours(named[0][0])} is {yours}, but {name} above is {_series(turns)}."
    return ""


def _variable(quantity: Quantity) -> str:
    """Return `V` for `V[2]`."""
    return quantity.name.partition("[")[0]


def _near(found: Array, wanted: Array) -> Array:
    """Allow for float32, and for the digits that were published."""
    with np.errstate(all="ignore"):
        return np.abs(found - wanted) <= 2e-6 + 2e-5 * np.abs(wanted)


def _agreeing(found: Array, wanted: Array) -> Array:
    if found.size != wanted.size:
        return np.zeros(1, bool)
    return _near(found.ravel(), wanted.ravel())


def _code(site: Site) -> str:
    text = ast.unparse(site.node)
    return text if len(text) <= 70 else f"{text[:67]}..."


def _line(site: Site) -> str:
    return f"line {site.node.lineno} in {site.function}"


def _yours(site: Site) -> str:
    return f"Your `{_code(site)}` ({_line(site)})"


def _series(values: list[Array]) -> str:
    shown = MAX_ROWS if values[0].size == 1 else 2
    return " then ".join([*map(_text, values[:shown]), *["..."] * (len(values) > shown)])


def _text(value: Array) -> str:
    return show(value) if value.ndim else f"{value:.6g}"
