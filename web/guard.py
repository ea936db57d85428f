"""What every request passes first: Host, Origin, token, size and the limit on queued work."""

import ipaddress
import logging
import secrets
import traceback
from dataclasses import dataclass
from urllib.parse import unquote

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from esbench.web.words import say

TOKEN_COOKIE = "esbench_token"
MAX_REQUESTS = 32
_MB = 1_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    """`hosts` are the names, besides localhost and bare addresses, by which the server may be reached."""

    token: str | None = None
    hosts: tuple[str, ...] = ()

    def is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), (self.token or "").encode())

    def knows(self, host: str) -> bool:
        """Another site can point its own name at this machine, but it cannot be served under a bare address."""
        try:
            return ipaddress.ip_address(host).is_loopback or bool(self.token)
        except ValueError:
            return host in ("localhost", *map(str.lower, self.hosts))


def body_limit(path: str) -> int:
    return 2000 * _MB if path == "/indices/upload" else 100 * _MB if path.endswith("/claims-source") else 2 * _MB


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access
        self._running = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received, started, limit = 0, False, body_limit(scope["path"])

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, _too_large(limit))
            return message

        async def with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if refusal := self._refusal(Request(scope), limit):
            return await refusal(scope, receive, with_headers)
        self._running += 1
        try:
            return await self._app(scope, counted, with_headers)
        except Exception as error:
            # An exception's own text may quote the claims, so only its kind and place are logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("esbench").error("%s in\n%s", type(error).__name__, frames)
            if not started:
                await _error(500, say("fault").en)(scope, receive, with_headers)
        finally:
            self._running -= 1

    def _refusal(self, request: Request, limit: int) -> Response | None:
        host, path = request.headers.get("host", "").lower(), request.scope["path"]
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not self._access.knows(name):
            return _error(400, "The server is not known by this name; use localhost, or start it with --allow-host.")
        if request.headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return _error(403, "Requests from another site's pages are refused.")
        is_open = path == "/sign-in" or path.startswith(("/static/", "/language/"))
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if (
            self._access.token
            and not is_open
            and not self._access.is_token(bearer or unquote(request.cookies.get(TOKEN_COOKIE, "")))
        ):
            if request.method == "GET" and not path.startswith("/api/"):
                return RedirectResponse("/sign-in", 303)
            return _error(401, "The token is missing or wrong; send it as `Authorization: Bearer TOKEN`.")
        if int(request.headers.get("content-length", 0)) > limit:
            return _error(413, _too_large(limit))
        if self._running >= MAX_REQUESTS and not is_open:
            return _error(429, f"{MAX_REQUESTS} requests are already waiting; retry shortly.", {"Retry-After": "5"})
        return None


def _too_large(limit: int) -> str:
    return f"The request is over {limit // _MB:,} MB; send less, or use the esbench command."


def _error(status: int, text: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": text}, status, headers)
