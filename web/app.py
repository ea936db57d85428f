"""The application: its routes, and how an error becomes an answer."""

import ipaddress
import socket
from collections.abc import Callable, Iterable
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from esbench.errors import EsbenchError, InputError, ServerError, SetupError, StoreError
from esbench.settings import Settings
from esbench.web import api, home_pages, matter_actions, matter_pages
from esbench.web.guard import Access, Guard
from esbench.web.matters import ConflictError
from esbench.web.site import Site, language_of, page
from esbench.web.words import Refusal, say

_STATUSES = {InputError: 400, StoreError: 404, ConflictError: 409, ServerError: 503, SetupError: 503}
_SHORTEST_TOKEN = 12


def create_app(settings: Settings, access: Access) -> FastAPI:
    app = FastAPI(title="esbench", version=version("esbench"), docs_url=None, redoc_url=None)
    app.state.site = Site(settings, access)
    for module in (api, home_pages, matter_pages, matter_actions):
        app.include_router(module.router)
    app.mount("/static/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.mount("/static", StaticFiles(packages=[("esbench.web", "static"), ("esbench.reports", "static")]))
    for kind in (EsbenchError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _answer)
    app.add_middleware(Guard, access=access)
    return app


def serve(
    host: str = "127.0.0.1",
    port: int = 8765,
    *,
    token: str | None = None,
    allowed_hosts: Iterable[str] = (),
    settings: Settings | None = None,
    on_ready: Callable[[str], None] | None = None,
) -> None:
    """Serve the workbench and the API until interrupted. Any address but loopback needs a `token`.

    `on_ready` is given the address, whose port is a free one if `port` is 0.
    """
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise InputError(f"{host!r} is not an address of this machine; check --host.") from None
    access = Access(token, (host, *allowed_hosts))
    if not token and (access.hosts[1:] or not ipaddress.ip_address(address[0]).is_loopback):
        raise InputError("Other machines could read the claims there; set a token in ESBENCH_TOKEN, or use loopback.")
    if token and (len(token) < _SHORTEST_TOKEN or not token.isascii()):
        raise InputError(
            f"The token is too easy to guess or to mistype; use {_SHORTEST_TOKEN} or more ASCII characters."
        )
    app = create_app(settings or Settings.from_environment(), access)
    try:
        listener = socket.create_server(address[:2], family=family)
    except OSError as error:
        raise SetupError(f"Port {port} of {host} cannot be used ({error.strerror}); choose another --port.") from None
    if on_ready:
        on_ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
    # No access log: an address can name the documents that a matter cites.
    config = uvicorn.Config(app, access_log=False, log_level="error", ws="none", timeout_graceful_shutdown=5)
    uvicorn.Server(config).run([listener])


def _answer(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, text, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        status, text = 422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()[:5])
    else:
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        message = say("conflict") if status == 409 else error.message if isinstance(error, Refusal) else None
        text = message.text(language_of(request)) if message else str(error)
        if isinstance(error, ServerError):
            request.app.state.site.reconnect()
    if request.method == "GET" and not request.scope["path"].startswith("/api/"):
        return page(request, "failed.html", status, fault=text)
    return JSONResponse({"error": text.encode(errors="replace").decode()}, status, headers)
