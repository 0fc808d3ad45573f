"""Say in words how a function's behaviour on a public case differs from the expected one."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from bellmark.harnesses.loops import FAULTS
from bellmark.judging import chance
from bellmark.judging.compare import Tolerance, agree, as_numbers, chosen_parts, close, differences
from bellmark.judging.networks_in_words import describe_networks
from bellmark.judging.probe import Observation
from bellmark.judging.showing import is_spec
from bellmark.judging.showing import show as show


def explain(name: str, case: dict[str, Any], seen: Observation, parts: list[str]) -> str:
    """Return the case's inputs, and the first thing that is wrong with the observation."""
    fault = _fault(case, seen, parts)
    if re.search(r"\.(recording|stored):", _harness(case)) and "returned [" in fault:
        fault += "\nThe entries of states in which no action is taken may be shown as 0."
    return f"{explain_inputs(name, case)}\n{fault}"


def explain_inputs(name: str, case: dict[str, Any]) -> str:
    inputs = [
        f"  {parameter} = {show(value)}"
        for parameter, value in case["arguments"].items()
        if parameter not in ("env", "rng")
    ]
    # Some cases describe a test, and are not the function's own arguments.
    is_test = ".buffers:" in _harness(case) or any(key.startswith("_") for key in case["arguments"])
    return "\n".join([f"{name} was {'tested' if is_test else 'called'} with", *inputs])


def _harness(case: dict[str, Any]) -> str:
    return str(case["options"].get("harness", case["harness"]))


def explain_error(error: Any) -> str:
    fields = error if isinstance(error, dict) else {}
    kind, message, where = (str(fields.get(key, ""))[:300] for key in ("type", "message", "where"))
    if kind == "TypeError" and not where and re.match(r"The [\w ]+ should ", message):
        return message  # a harness refused the result: the function itself raised nothing
    return f"It raised {kind}: {message}" + (f"\n  at {where}" if where else "")


def explain_blank(name: str, error: Any) -> str:
    """Name the blank function, if it is one that the answer calls."""
    blank = str(error.get("function", ""))[:100] if isinstance(error, dict) else ""
    return f"It is waiting for {blank}." if blank.partition(".")[0] not in ("", name) else ""


def _fault(case: dict[str, Any], seen: Observation, parts: list[str]) -> str:
    if "error" in seen:
        return explain_error(seen["error"])
    tolerance = Tolerance(*case["tolerance"])
    outcomes = chance.distinct(case["right"][0], parts)
    tally = chance.tally_of(seen)
    for run, _ in tally:
        if any(agree(run, outcome, parts, tolerance) for outcome, _ in outcomes):
            continue
        if faults := [text for part, text in FAULTS.items() if part in parts and run.get(part)]:
            return "\n".join(faults)
        if "actions" in outcomes[0][0]:
            return _first_wrong_step(case["arguments"]["env"]["steps"], run, outcomes, tolerance)
        if "changed" in parts and run.get("changed"):
            return _changed(run["changed"], case["arguments"])
        if "tally" in seen:
            return f"It returned {str(run.get('value'))[:40]}, which should never happen here."
        return _wrong_part(run, outcomes[0][0], parts, tolerance, case["arguments"])
    return _wrong_frequency(
        chance.count_outcomes(tally, outcomes, parts, tolerance) or [], outcomes
    )


def _wrong_part(
    seen: Observation,
    expected: Observation,
    parts: list[str],
    tolerance: Tolerance,
    arguments: dict[str, Any],
) -> str:
    if "error" in seen:
        return explain_error(seen["error"])
    chosen = chosen_parts(expected, parts)
    # A harness that stops early reports only the part that stopped it.
    wrong = (
        part
        for part in [*chosen, *expected]
        if part in seen and not close(seen[part], expected[part], tolerance)
    )
    if (part := next(wrong, None)) is None:
        return "Its result could not be read."
    if words := describe_networks(part, seen, expected, arguments, tolerance):
        return words
    yours, right = seen[part], expected[part]
    if part == "value" and yours is None:
        return "It returned None. Is a `return` missing?"
    if part.endswith(".shape") and isinstance(yours, list):
        return _wrong_shape(f"Its {part.removesuffix('.shape')} has", yours, right)
    what = "It returned" if part == "value" else f"For {part} it gave"
    output, is_gradient, _ = part.partition(".grad.")
    note = ""
    if is_gradient and np.size(expected.get(f"{output}.value", 0)) > 1:
        note = f"\nThis is the gradient of a weighted sum of the entries of {output}."
    found, wanted = as_numbers(yours), as_numbers(right)
    if found is not None and wanted is not None:
        if found.shape != wanted.shape:
            # A harness's own list, such as the actions taken, is no array of the student's.
            if part == "value" or not isinstance(right, list):
                return _wrong_shape(what, found.shape, wanted.shape)
        elif wanted.size > 12 or show(yours) == show(right):
            at = tuple(np.argwhere(differences(found, wanted, tolerance))[:1].ravel().tolist())
            if len(at) == wanted.ndim:
                x, y, place = float(found[at]), float(wanted[at]), f" at {list(at)}" * bool(at)
                form = repr if show(x) == show(y) else show
                return f"{what} {form(x)}{place}, where {form(y)} is expected.{note}"
    return f"{what} {show(yours)}, where {show(right)} is expected.{note}"


def _wrong_shape(what: str, found: Sequence[Any], wanted: Sequence[int]) -> str:
    expected = tuple(wanted) or "a single number"
    return f"{what} shape {show(tuple(found))}, where {expected} is expected."


def _changed(names: Any, arguments: dict[str, Any]) -> str:
    named = [spec for name, spec in arguments.items() if repr(name) in show(names)]
    has_network = any(is_spec(spec) and spec["build"] == "network" for spec in named)
    verb = "changed or froze" if has_network else "changed"
    return f"It {verb} {show(names)}, which should be left as it was."


def _wrong_frequency(counts: list[int], outcomes: chance.Outcomes) -> str:
    n = sum(counts)
    k, (outcome, p) = max(
        zip(counts, outcomes, strict=True),
        key=lambda pair: chance.doubt_of_count(pair[0], n, pair[1][1]),
    )
    if "actions" in outcome:
        what = f"took the actions {outcome['actions']} and returned {show(outcome['value'])}"
    else:
        what = f"returned {outcome['value']}"
    seen = f"In {n} calls it {what} {k / n:.0%} of the time, where about {p:.0%} is expected."
    if "actions" in outcome and max(counts) == n:
        seen += (
            "\nEvery call did the same. If your loop seeds a generator of its own, that alone "
            "explains it, whatever any hint says. Draw from `rng`."
        )
    return seen


def _first_wrong_step(
    steps: list[Any], run: Observation, outcomes: chance.Outcomes, tolerance: Tolerance
) -> str:
    actions = run.get("actions")
    if not isinstance(actions, list) or not all(type(a) is int for a in actions):
        return "Its actions could not be read."
    for t, a in enumerate(actions[: len(steps)]):
        outcomes = [pair for pair in outcomes if pair[0]["actions"][t] == a]
        if not outcomes:
            return (
                f"At step {t + 1}, in state {steps[t][0]}, it took action {a}, "
                "which has probability 0 under the table as it should then stand. "
                "Either the choice is wrong, or an earlier update is."
            )
    taken = f"{len(actions)} step" + "s" * (len(actions) != 1)
    if run.get("stopped"):
        return f"After {taken} it {str(run['stopped'])[:80]}."
    if len(actions) != len(steps):
        return f"It returned after {taken}, but the episodes have {len(steps)}."

    candidates = [np.asarray(outcome["value"]) for outcome, _ in outcomes]
    found = as_numbers(run.get("value"))
    if found is None or found.shape != candidates[0].shape:
        return _wrong_part(run, outcomes[0][0], ["value"], tolerance, {})
    wanted = min(candidates, key=lambda table: differences(found, table, tolerance).sum())
    wrong = differences(found, wanted, tolerance)
    for t, ((s, r, s_next, terminated, truncated), a) in enumerate(
        zip(steps, actions, strict=True)
    ):
        if wrong[..., s, a].any():
            visits = sum((step[0], b) == (s, a) for step, b in zip(steps, actions, strict=True))
            return (
                f"The first wrong entry is that of step {t + 1}: s={s}, a={a}, r={show(r)}, "
                f"s_next={s_next}, terminated={terminated}, truncated={truncated}.\n"
                f"{'After all of its visits, y' if visits > 1 else 'Y'}our entry [{s}, {a}] is "
                f"{show(found[..., s, a][()])}, where {show(wanted[..., s, a][()])} is expected."
            )
    entry = np.argwhere(wrong)[:1].ravel().tolist()
    return f"No step visited the entry {entry}, but it does not have the value that it began with."


def explain_form(seen: Observation, form: dict[str, Any]) -> str:
    """Return what is wrong with the form of a pencil-and-paper answer, or "" if nothing is."""
    if "error" in seen:
        return explain_error(seen["error"])
    if seen.keys() != form.keys():
        return "Return one answer." if "value" in form else f"Return a dict with keys {list(form)}."
    for part, wanted in form.items():
        value, options = seen[part], wanted.get("options", [])
        if "shape" in wanted:
            numbers, shape = as_numbers(value), tuple(wanted["shape"])
            fits = numbers is not None and numbers.shape == shape
            expected = f"an array or list of shape {shape}" if shape else "a number"
        elif wanted["several"]:
            fits = isinstance(value, list) and all(_is_one_of(item, options) for item in value)
            expected = f"a set or list drawn from {options}"
        else:
            fits, expected = _is_one_of(value, options), f"one of {options}"
        if not fits:
            which = "" if part == "value" else f" for {part!r}"
            return f"It gave {show(value)}{which}, where {expected} is expected."
    return ""


def _is_one_of(value: Any, options: list[str]) -> bool:
    return isinstance(value, str) and value in options
