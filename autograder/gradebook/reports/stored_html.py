"""Keep rendered Markdown in the output folder, so that a rerun renders only what is new."""

from collections.abc import Callable
from pathlib import Path

from markupsafe import Markup

from autograder.common.files import replace_file
from autograder.gradebook.reports.rendering import rendered
from autograder.gradebook.store.cache_key import digest
from autograder.gradebook.store.folder import OutputFolder

_RENDERERS = ("rendering.py", "jupyter_markdown.py")


def renderer_for(out: OutputFolder) -> Callable[[str], Markup]:
    version = [Path(__file__).with_name(name).read_bytes() for name in _RENDERERS]
    stamp = digest(*version).encode()
    folder = out.store / "rendered"

    def stored_or_rendered(markdown: str) -> Markup:
        path = folder / digest(stamp, markdown.encode(errors="replace"))
        try:
            return Markup(path.read_bytes().decode())
        except FileNotFoundError:
            html = rendered(markdown)
        # Not through `out`, whose one draft may be the page that this is for.
        replace_file(path, html.encode())
        return html

    return stored_or_rendered
