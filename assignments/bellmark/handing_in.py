"""`check_saved`, a notebook's last cell: find the saved file, and check it in a new Python."""

import html
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bellmark.checking import LOOKS, TIME_LIMIT, display, published

_HOME = Path(__file__).resolve().parent.parent
_INSIDE = "BELLMARK_CHECKING_SAVED"
# The student's own modules must be imported as the grader does it, and not from this folder.
_PROGRAM = """
import sys
sys.path.insert(0, sys.argv[1])
from bellmark.saved import write_findings
sys.path.remove(sys.argv[1])
write_findings(*sys.argv[2:])
"""
_LOOKS = LOOKS | {"written": ("has an answer, for the staff to mark", LOOKS["passed"][1])}


def check_saved(homework: str, path: str | os.PathLike[str] | None = None) -> None:
    """List which public checks pass when the saved notebook is read as the grader reads it.

    Args:
        homework: The homework's name.
        path: The file. By default, the newest copy of the notebook in this folder.
    """
    if _INSIDE in os.environ or "NBGRADER_EXECUTION" in os.environ:
        return
    if homework not in published():
        raise ValueError(f"This `bellmark` folder is for {', '.join(published())}.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if path is None and (copy := _from_colab(Path(scratch))):
            file, folder, title = copy, Path(), "This notebook, as Colab holds it"
        elif (found := Path(path) if path else _newest_copy(homework)) and found.is_file():
            minutes = max(time.time() - found.stat().st_mtime, 0) / 60
            file, folder, title = (
                found,
                found.parent,
                f"{found.name}, as saved {minutes:.0f} min ago",
            )
        else:
            print(
                f"{path or 'The saved notebook'} was not found. Save it, or on Colab download it "
                f'and upload the copy. Then run check_saved("{homework}", "ITS PATH.ipynb").'
            )
            return
        findings = _findings(file.resolve(), homework, folder.resolve(), Path(scratch))
    _show(title, findings, len(published()[homework]["questions"]))


def _newest_copy(homework: str) -> Path | None:
    """Return the copy that was saved last. A renamed copy is recognised by its last cell."""
    marks = [f"check_saved({quote}{homework}".encode() for quote in ('\\"', "'")]
    files = {file for folder in (Path(), _HOME) for file in folder.glob("*.ipynb")}
    copies = [
        file
        for file in files
        if file.is_file() and (file.stem == homework or any(map(file.read_bytes().count, marks)))
    ]
    return max(copies, key=lambda file: file.stat().st_mtime, default=None)


def _from_colab(scratch: Path) -> Path | None:
    """Colab keeps the notebook in the browser and on Drive, and not on its machine."""
    try:
        reply = sys.modules["google.colab"]._message.blocking_request("get_ipynb", timeout_sec=30)
        text = json.dumps(reply["ipynb"])
    except Exception:  # not on Colab, or it has changed this undocumented request
        return None
    (copy := scratch / "notebook.ipynb").write_text(text, encoding="utf-8")
    return copy


def _findings(file: Path, homework: str, folder: Path, scratch: Path) -> list[list[str]]:
    (out := scratch / "findings").touch()
    try:
        subprocess.run(
            [sys.executable, "-c", _PROGRAM, *map(str, (_HOME, file, homework, folder, out))],
            cwd=scratch,
            env=os.environ | {_INSIDE: "1", "MPLBACKEND": "Agg", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            timeout=18 * TIME_LIMIT,
            check=True,
        )
        stopped = []
    except subprocess.SubprocessError as error:
        cause = "took too long" if isinstance(error, subprocess.TimeoutExpired) else "crashed"
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()[-300:]
        stopped = [["", "problem", f"Python {cause}, so the rest was not checked. {said}".strip()]]
    return [*map(json.loads, out.read_text(encoding="utf-8").splitlines()), *stopped]


def _show(title: str, findings: list[list[str]], n_questions: int) -> None:
    passed = Counter(status for _, status, _ in findings)["passed"]
    headline = f"{title}: {passed} of {n_questions} questions pass the public checks."
    lines = [
        (f"{name} {_LOOKS[status][0]}. {detail}".strip(), _LOOKS[status][1])
        if name
        else (detail, _LOOKS["failed"][1])
        for name, status, detail in findings
    ]
    rows = "".join(
        f'<div style="border-left:4px solid {colour};padding:.1em .8em;white-space:pre-wrap">'
        f"{html.escape(line)}</div>"
        for line, colour in lines
    )
    text = "\n".join([headline, *(line for line, _ in lines)])
    display(f"<p><b>{html.escape(headline)}</b></p>{rows}", text)
