"""Describe a wrong step or gradient of a network in words, since its numbers tell nobody much."""

import re
from typing import Any

import numpy as np

from bellmark.judging.compare import Tolerance, as_numbers, close
from bellmark.judging.probe import Arguments, Observation
from bellmark.types import Array


def describe_networks(
    part: str, seen: Observation, expected: Observation, arguments: Arguments, tolerance: Tolerance
) -> str:
    """Return "" unless the part has a number for each weight of a network.

    The other networks that are wrong are described too, so it shows if the wrong one moved.
    """
    networks = _networks(arguments)
    sentences = {
        each: _describe(each, seen[each], expected[each], networks, tolerance)
        for each in expected
        if each in seen and not close(seen[each], expected[each], tolerance)
    }
    if not sentences.get(part):
        return ""
    # A part that names no network, such as the gradient's direction, only repeats the others.
    named = [text for each, text in sentences.items() if text and any(n in each for n in networks)]
    named.sort(key=lambda text: text != sentences[part])
    return "\n".join(named[:4] or [sentences[part]])


def _networks(arguments: Arguments) -> dict[str, Array]:
    """Return each network's flattened parameters, by a name such as `actor` or `critics.0`."""
    found: dict[str, Array] = {}
    for name, spec in arguments.items():
        if isinstance(spec, list | tuple):
            found |= _networks({f"{name}.{i}": item for i, item in enumerate(spec)})
        elif isinstance(spec, dict) and spec.get("build") == "network":
            layers = zip(spec["weights"], spec["biases"], strict=True)
            found[name] = np.concatenate([np.ravel(each) for layer in layers for each in layer])
    return found


def _describe(
    part: str, yours: Any, right: Any, networks: dict[str, Array], tolerance: Tolerance
) -> str:
    found, wanted = as_numbers(yours), as_numbers(right)
    sized = [name for name, start in networks.items() if getattr(right, "shape", 0) == start.shape]
    if found is None or wanted is None or found.shape != wanted.shape or not sized:
        return ""
    name = next((name for name in sized if re.search(rf"\b{re.escape(name)}\b", part)), None)
    if name is None and "gradient" not in part:
        return ""
    if not np.isfinite(found).all():
        return f"There are NaN or infinite numbers in {_subject(part, name)}."
    noise = tolerance.around(wanted)
    if part.startswith("leftover."):
        return f"From the same start, a second call moved {name} differently from the first."
    if name is None or "grad" in part:
        subject = _subject(part, name)
        if _is_zero(wanted, noise):
            return f"{subject[0].upper()}{subject[1:]} should be zero, but it is not."
        how = "is zero, and should not be" if _is_zero(found, noise) else ""
        how = how or f"points {_direction(found, wanted, 'large')}"
        return f"{subject[0].upper()}{subject[1:]} {how}."
    if not part.startswith("step."):  # the part is where the network ended up
        found, wanted = found - networks[name], wanted - networks[name]
    if _is_zero(wanted, noise):
        return f"{name} moved, but it should have stayed as it was."
    if _is_zero(found, noise):
        return f"{name} did not move, but it should have."
    still = (np.abs(found) <= noise) & (np.abs(wanted) > noise)
    if still.any() and _is_zero((found - wanted)[~still], noise):
        return f"Only some of {name}'s parameters moved. Those that did are right."
    return f"{name} moved {_direction(found, wanted, 'far')}."


def _subject(part: str, name: str | None) -> str:
    output, is_gradient, _ = part.partition(".grad.")
    if is_gradient:
        return f"the gradient that the {output.replace('_', ' ')} sends to {name}"
    return f"{name}'s gradient" if name and "grad" in part else name or "the gradient"


def _is_zero(vector: Array, noise: float) -> bool:
    return bool((np.abs(vector) <= noise).all())


def _direction(found: Array, wanted: Array, size: str) -> str:
    with np.errstate(all="ignore"):
        ratio = float(np.linalg.norm(found) / np.linalg.norm(wanted))
        cosine = np.nan_to_num(found @ wanted / (ratio * (wanted @ wanted)))
    angle = float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))
    times = {"2": "twice", "0.5": "half"}.get(f"{ratio:.3g}", f"{ratio:.3g} times")
    length = "" if times == "1 times" else f"{times} as {size} as it should"
    length += " be" * (bool(length) and size == "large")
    if angle < 0.1:
        return f"in the right direction, but {length}" if length else "almost as it should"
    if angle > 179.9:
        way = "in the opposite direction"
    else:
        way = f"in a direction {angle:.{1 if angle < 10 else 0}f}° away from the right one"
    return f"{way}, and {length}" if length else way
