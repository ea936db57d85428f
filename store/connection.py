"""The connection to Elasticsearch. Every failure leaves here as a `ServerError` that holds no password."""

import logging
import os
import time
from base64 import b64encode
from typing import Any
from urllib.parse import unquote, urlsplit

import elasticsearch
from elastic_transport import ApiResponse
from elasticsearch.serializer import CompatibilityModeNdjsonSerializer, OrjsonSerializer

from esbench.errors import InputError, ServerError
from esbench.settings import Settings

TIMEOUT_SECONDS = 120
# The pauses between tries while the server is busy or a shard is on its way: about a minute in all.
BACK_OFF = (0.2, 0.5, 1, 2, 4, 8, 15, 30)
_LONGEST_SEARCH_PAUSE = 2
BUSY = (429, 502, 503, 504)

# Its warnings are tracebacks of failures that are retried, or reported below.
logging.getLogger("elastic_transport").addHandler(logging.NullHandler())


class RefusedError(ServerError):
    """The server answered with an error. `kind` is Elasticsearch's name for it."""

    def __init__(self, status: int, error: object) -> None:
        cause: dict[str, Any] = error if isinstance(error, dict) else {"reason": error}
        root = (cause.get("root_cause") or [cause])[0]
        self.status = status
        self.kind = str(root.get("type", ""))
        self.reason = f"{root.get('reason') or ''} {(cause.get('caused_by') or {}).get('reason') or ''}".strip()[:400]
        super().__init__(self._sentence())

    @property
    def is_passing(self) -> bool:
        # A full disk answers 429 too, and waiting does not cure it.
        return self.status in BUSY and self.kind != "cluster_block_exception"

    def _sentence(self) -> str:
        if self.status == 401:
            return "Elasticsearch refused the password or key; check ESBENCH_USER, ESBENCH_PASSWORD or ESBENCH_API_KEY."
        if self.kind == "cluster_block_exception":
            return (
                f"The index is read-only ({self.reason}); free disk space, or let a running `esbench reindex` end "
                "(`esbench reindex --cancel` clears one that was killed), and run this again."
            )
        if self.kind == "index_not_found_exception":
            return "The index was deleted or replaced by a reindex meanwhile; run this again."
        if self.status == 403:
            return "Elasticsearch does not let this user do that; ask for all rights on the indices named esbench.*."
        cause = f"{self.kind}: {self.reason}" if self.kind else f"status {self.status}"
        return f"Elasticsearch answered with an error ({cause}); check the server and run this again."


class Client(elasticsearch.Elasticsearch):
    """The official client, patient with a busy server, and with errors that a user can act on."""

    def perform_request(self, method: str, path: str, **options: Any) -> ApiResponse[Any]:
        for pause in BACK_OFF:
            try:
                return self._once(method, path, options)
            except RefusedError as error:
                # A search has a person waiting. A new index's shard starts in a moment, and a lost one does not.
                is_search = error.status != 429 and path.endswith(("search", "_count"))
                if not error.is_passing or (is_search and pause > _LONGEST_SEARCH_PAUSE):
                    raise
            time.sleep(pause)
        return self._once(method, path, options)

    def _once(self, method: str, path: str, options: dict[str, Any]) -> ApiResponse[Any]:
        try:
            return super().perform_request(method, path, **options)
        except elasticsearch.UnsupportedProductError:
            problem = "is not an Elasticsearch server of version 8.19 or later; check ESBENCH_URL"
        except elasticsearch.ApiError as error:
            raise RefusedError(error.status_code, isinstance(error.body, dict) and error.body.get("error")) from None
        except elasticsearch.SSLError:
            problem = "failed the TLS check; name its CA in ESBENCH_CA_FILE, and check http or https in ESBENCH_URL"
        except elasticsearch.ConnectionTimeout:
            problem = "did not answer in time; check its load and run this again"
        except elasticsearch.TransportError:
            problem = "cannot be reached; check that it is running and that ESBENCH_URL is right, and run this again"
        nodes = ", ".join(node.base_url for node in self.transport.node_pool.all())
        raise ServerError(f"The server at {nodes} {problem}.")


class _Lines(CompatibilityModeNdjsonSerializer):
    """Sends a bulk that is bytes already without copying it twice."""

    def dumps(self, data: Any) -> bytes:
        return data if isinstance(data, bytes) else super().dumps(data)


def connect(settings: Settings) -> Client:
    """A client for `settings.url` (several nodes with commas between), or for the local node, started if need be."""
    if settings.url:
        hosts, options = _cluster(settings, settings.url)
    else:
        from esbench.node import lifecycle

        endpoint = lifecycle.start(settings.home)
        hosts, options = [endpoint.url], {"basic_auth": (endpoint.user, endpoint.password)}
    try:
        return Client(
            hosts,
            serializers={each.mimetype: each() for each in (OrjsonSerializer, _Lines)},
            request_timeout=TIMEOUT_SECONDS,
            max_retries=len(hosts) + 1,
            retry_on_timeout=True,
            retry_on_status=(),
            **options,
        )
    except (ValueError, elasticsearch.SSLError):
        raise InputError(
            "ESBENCH_URL and ESBENCH_CA_FILE do not fit together; give an https address and a PEM certificate file."
        ) from None


def _cluster(settings: Settings, urls: str) -> tuple[list[str], dict[str, Any]]:
    hosts, user, password = [], settings.user, settings.password
    for url in urls.split(","):
        try:
            parts = urlsplit(url.strip())
            port = parts.port or {"http": 80, "https": 443}[parts.scheme]
            if parts.scheme not in ("http", "https") or not parts.hostname or "@" in "".join(parts[2:]):
                raise ValueError
        except (ValueError, KeyError):
            # The value is not repeated, as it may hold a password.
            raise InputError(
                "ESBENCH_URL is not an address; write it as https://host:9200, with the password in ESBENCH_PASSWORD."
            ) from None
        host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
        hosts.append(f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}")
        if parts.password:
            user, password = unquote(parts.username or user), unquote(parts.password)
    options: dict[str, Any] = {}
    if settings.api_key:
        # `base64` wraps a long key, and the HTTP library's complaint about a bad header would repeat it.
        options["api_key"] = key = "".join(settings.api_key.split())
        if not key.isascii() or not key.isprintable():
            raise InputError("ESBENCH_API_KEY is not a key; give its encoded form, which is base64.")
    elif password:
        # Encoded here, as the client takes only ASCII.
        options["basic_auth"] = b64encode(os.fsencode(f"{user}:{password}")).decode()
    if settings.ca_file:
        if not settings.ca_file.is_file():
            raise InputError(f"The CA file {settings.ca_file} does not exist; correct ESBENCH_CA_FILE.")
        options["ca_certs"] = str(settings.ca_file)
    return hosts, options
