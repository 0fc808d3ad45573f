"""The server. It answers only on loopback, to its own pages, and under a secret path."""

import contextlib
import secrets
import signal
import sys
import webbrowser
from pathlib import Path
from typing import Any

import msgspec
from flask import Flask, Response, abort, g, request
from waitress.server import create_server

from autograder.common.errors import InputError
from autograder.gradebook.saved_options import last_request
from autograder.marking import queue, written
from autograder.marking.session import Overtaken, Session

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
        "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def app_of(session: Session, secret: str) -> Flask:
    """Views find the session as `flask.g.session`."""
    app = Flask(__name__, static_url_path=f"/{secret}/static")
    app.config["MAX_CONTENT_LENGTH"] = 2**20
    for part in (written, queue):
        app.register_blueprint(part.pages, url_prefix=f"/{secret}")

    @app.before_request
    def admit() -> None:
        # Any port is allowed, since a marker may come through an SSH tunnel.
        host = request.headers.get("Host", "")
        is_local = host.partition(":")[0] in (HOST, "localhost")
        origin = request.headers.get("Origin", f"http://{host}")
        site = request.headers.get("Sec-Fetch-Site", "none")
        is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        is_own = origin == f"http://{host}" and (site in ("none", "same-origin") or is_link)
        given = request.path[1:].partition("/")[0]
        if not (is_local and is_own and secrets.compare_digest(given.encode(), secret.encode())):
            abort(403, "Use the link that `bellmark mark` printed.")
        session.lock.acquire()
        g.session = session
        session.catch_up()

    @app.teardown_request
    def release(_: BaseException | None) -> None:
        if g.pop("session", None):
            session.lock.release()

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    def refuse(error: Exception) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 409 if isinstance(error, Overtaken) else 400

    for kind in (Overtaken, InputError, msgspec.DecodeError, OSError):
        app.register_error_handler(kind, refuse)

    @app.get(f"/{secret}/totals")
    def totals() -> dict[str, Any]:
        return {"current": session.totals.are_current, "problem": session.totals.problem}

    return app


def serve(out: Path, port: int, open_browser: bool) -> int:
    last_request(out)  # refuses a folder that cannot be brought up to date
    session, secret = Session(out), secrets.token_urlsafe(24)
    session.totals.note_change()  # a sheet may have been edited, or a page killed
    session.totals.update()
    if session.totals.problem:
        print(f"The totals cannot be updated. {session.totals.problem}", file=sys.stderr)
    server: Any = create_server(app_of(session, secret), host=HOST, port=port)
    print(link := f"http://{HOST}:{server.effective_port}/{secret}/", flush=True)
    print("Every mark is saved at once. Press Ctrl-C to stop.", file=sys.stderr)
    if open_browser:
        webbrowser.open(link)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        server.run()
    session.totals.update()
    if session.totals.problem:
        raise InputError(f"The marks are saved, but not the totals. {session.totals.problem}")
    return 0
