"""Where the kit's own packages lie, and which of its folders hold answers."""

import importlib.util
import os
from pathlib import Path

from autograder.common.errors import InputError

STAFF_PACKAGES = ("reference_impl", "solutions")
KIT = Path(__file__).resolve().parents[2]
"""Where the kit's packages lie side by side: a checkout, site-packages, or Gradescope's copy."""
_ANSWERS_IN_A_CHECKOUT = (".git", "benchmarks", "build", "dist", "examples", "tests")


def package_folder(name: str) -> Path | None:
    """Return where a top-level package lies, without importing it."""
    if name in STAFF_PACKAGES:  # the path may lead to someone else's folder of that name first
        if not (KIT / name / "__init__.py").is_file():
            raise InputError(f"The kit's folder {KIT / name} is missing. Install Bellmark again.")
        return (KIT / name).resolve()
    spec = importlib.util.find_spec(name)
    return Path(spec.origin).resolve().parent if spec and spec.origin else None


def kit_secrets(kit: Path = KIT) -> list[Path]:
    """Return the folders that hold answers, in this copy of the kit or in another."""
    in_checkout = _ANSWERS_IN_A_CHECKOUT if is_checkout(kit) else ()
    return [kit / name for name in (*STAFF_PACKAGES, *in_checkout) if os.path.exists(kit / name)]


def is_checkout(kit: Path) -> bool:
    return os.path.isdir(kit / "assignments" / "bellmark")
