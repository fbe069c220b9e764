"""The studio behind an address, with a watch on its files."""

import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import uvicorn
import watchfiles
from pydantic import TypeAdapter, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from balance.errors import BadInput, in_words
from balance.files import cause_of
from balance.importers.sheets.grid import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from balance.report.answer import REPORTS_FOLDER
from balance.runs.storage.store import RUNS_FOLDER
from balance.studio import panels
from balance.studio.actions import ACTIONS
from balance.studio.guard import LOOPBACK, Guard
from balance.studio.studio import Studio
from balance.studio.workspace import DRAFTS
from balance.validation import cause

_WATCHED = ("", ".py", ".toml", ".npz", *TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)
_QUIET_MILLISECONDS = 100
"""A spreadsheet saves in several steps."""
_SECONDS_BETWEEN_WATCHES = 0.5
_HEADERS = [
    ("cache-control", "no-store"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
]
_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_ARGUMENTS = TypeAdapter(dict[str, Any])


def _act(studio: Studio, name: str, body: bytes) -> Response:
    if name not in ACTIONS:
        return JSONResponse({"error": "There is no such action."}, 404)
    try:
        answer = ACTIONS[name](studio, **_ARGUMENTS.validate_json(body or b"{}"))
        return JSONResponse({"revision": studio.revision, "answer": answer})
    except ValidationError as error:
        problem = error.errors()[0]
        message = ": ".join([*map(str, problem["loc"][:1]), cause(problem)])
    except OSError as error:
        message = f"{error.filename2 or error.filename or 'A file'}: {cause_of(error)}"
    except Exception as error:  # A designer's code can raise anything.
        message = in_words(error)
    return JSONResponse({"revision": studio.revision, "error": message}, 400)


def _app(studio: Studio) -> Starlette:
    def page(_request: Request) -> Response:
        nonce = secrets.token_urlsafe()
        headers = {"content-security-policy": _POLICY.format(nonce)}
        return HTMLResponse(panels.render("studio", nonce=nonce), headers=headers)

    def events(_request: Request) -> Response:
        return StreamingResponse(studio.stream.events(), media_type="text/event-stream")

    async def act(request: Request) -> Response:
        name, body = request.path_params["name"], await request.body()
        return await run_in_threadpool(_act, studio, name, body)

    actions = Route("/do/{name}", act, methods=["POST"])
    return Starlette(routes=[Route("/", page), Route("/events", events), actions])


def _watch(studio: Studio, stop: threading.Event) -> None:
    """A watch fails on a name that is not UTF-8, or past a limit. Another then begins."""
    while not stop.is_set():
        try:
            _follow_changes(studio, stop)
        except Exception:
            try:
                studio.files_changed()
            except Exception as error:
                studio.lost_sight(in_words(error))
            stop.wait(_SECONDS_BETWEEN_WATCHES)


def _follow_changes(studio: Studio, stop: threading.Event) -> None:
    home = Path.cwd()
    usual, outputs = watchfiles.DefaultFilter(), (home / RUNS_FOLDER, home / REPORTS_FOLDER)

    def is_of_draft(path: str) -> bool:
        return Path(path).is_relative_to(home / DRAFTS)

    def matters(change: watchfiles.Change, path: str) -> bool:
        file = Path(path)
        is_idle = file.name.startswith((".", "~$")) or any(map(file.is_relative_to, outputs))
        is_read = file.suffix.lower() in _WATCHED or is_of_draft(path)
        return is_read and not is_idle and usual(change, path)

    options: dict[str, Any] = {"step": _QUIET_MILLISECONDS, "ignore_permission_denied": True}
    batches = watchfiles.watch(
        home,
        watch_filter=matters,
        stop_event=stop,
        rust_timeout=200,
        yield_on_timeout=True,
        **options,
    )
    for number, changes in enumerate(batches):
        # The first time covers whatever changed before the watch began.
        if number == 0 or not all(is_of_draft(path) for _, path in changes):
            studio.files_changed()
        elif changes:
            studio.draft_changed()


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise BadInput(f"--port {port} cannot be used: {reason}. Leave it out.") from None


@contextmanager
def serving(studio: Studio, listener: socket.socket) -> Iterator[str]:
    """Yields the address to open."""
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    config = uvicorn.Config(
        Guard(_app(studio), port, token),
        headers=_HEADERS,
        lifespan="off",
        ws="none",
        log_level="critical",
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    server, stop = uvicorn.Server(config), threading.Event()
    threads = (
        threading.Thread(target=server.run, args=([listener],), daemon=True),
        threading.Thread(target=_watch, args=(studio, stop), daemon=True),
    )
    for thread in threads:
        thread.start()
    try:
        yield f"http://{LOOPBACK}:{port}/?token={token}"
    finally:
        server.should_exit = True
        stop.set()
        studio.stream.close()
        for thread in threads:
            thread.join(5)
