"""Lets through only the page that the studio itself served, on this machine."""

import secrets

from starlette.datastructures import Headers, QueryParams
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
MOST_REQUEST_BYTES = 65_536


class Guard:
    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}" for name in (LOOPBACK, "localhost")}

    def _refusal(self, scope: Scope) -> tuple[str, int] | None:
        headers, given = Headers(scope=scope), QueryParams(scope["query_string"]).get("token", "")
        # Another site can point its own name at this machine, or send a visitor's browser here.
        host = headers.get("host")
        if host not in self._hosts or headers.get("origin") not in (None, f"http://{host}"):
            return "The studio answers only its own page.", 403
        if not secrets.compare_digest(given.encode(), self._token):
            return "Open the whole address that `balance studio` printed, with its token.", 403
        if "transfer-encoding" in headers:
            return "A request must state its length.", 411
        if int(headers.get("content-length", 0)) > MOST_REQUEST_BYTES:
            return f"A request is limited to {MOST_REQUEST_BYTES:,} bytes.", 413
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope)
        await (PlainTextResponse(*refusal) if refusal else self._app)(scope, receive, send)
