"""Stand-ins for what a notebook's kernel gives its code. There is nobody to show anything to."""

import builtins
import sys
from typing import Any

_print = print


def _nothing(*args: Any, **kwargs: Any) -> None:
    return None


def _quiet_print(*values: Any, file: Any = None, **options: Any) -> None:
    """Formatting a table at each step would take far longer than the step."""
    if file not in (None, sys.stdout, sys.stderr):
        _print(*values, file=file, **options)


class _Shell:
    """What `get_ipython()` returns. Its magics do nothing."""

    def __getattr__(self, name: str) -> Any:
        return _nothing


def install(quiet: bool = True) -> None:
    import tqdm

    shell = _Shell()
    vars(builtins).update(display=_nothing, breakpoint=_nothing, get_ipython=lambda: shell)
    if quiet:
        vars(builtins)["print"] = _quiet_print
    if torch := sys.modules.get("torch"):  # the grader has no GPU
        vars(torch)["set_default_device"] = _nothing
    tqdm.tqdm.monitor_interval = 0
    # Their widgets need a front end.
    for name in ("notebook", "autonotebook", "auto"):
        sys.modules[f"tqdm.{name}"] = vars(tqdm)[name] = tqdm
