"""A running node's address, and the wait until it can be searched."""

import base64
import contextlib
import http.client
import json
import logging
import time
from dataclasses import dataclass, field
from typing import Any

from esbench.errors import ServerError
from esbench.node import processes
from esbench.node.layout import Layout

USER = "elastic"

_PATIENCE_SECONDS = 300
_PAUSE_SECONDS = 0.25
# A starting node is briefly idle between the steps of opening its indices, and may refuse the password before them.
_IDLE_LOOKS = 8
_REFUSALS = 60
_WORK = ("initializing_shards", "number_of_in_flight_fetch", "number_of_pending_tasks")


@dataclass(frozen=True)
class Endpoint:
    """How to reach a running node."""

    url: str
    user: str
    password: str = field(repr=False)


def read_endpoint(layout: Layout) -> Endpoint | None:
    """Known from the moment that the server listens. Its files outlive it, so look for the process first."""
    try:
        port = int(layout.ports.read_text(encoding="utf-8").split()[0].rpartition(":")[2])
        return Endpoint(f"http://127.0.0.1:{port}", USER, layout.password.read_text(encoding="utf-8").strip())
    except (FileNotFoundError, IndexError, ValueError):
        return None


def await_searchable(layout: Layout) -> Endpoint | None:
    """Wait until the node has opened every index that it can open. None if it is not running, or ends meanwhile."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    idle = refused = 0
    while processes.running(layout):
        endpoint = read_endpoint(layout)
        code, health = _health(endpoint) if endpoint else (None, {})
        if health.get("status") in ("green", "yellow"):
            return endpoint
        if health.get("initializing_shards"):
            deadline = time.monotonic() + _PATIENCE_SECONDS
        idle = idle + 1 if health.get("unassigned_shards") and not any(health[key] for key in _WORK) else 0
        refused += code == http.client.UNAUTHORIZED
        if idle > _IDLE_LOOKS:
            # The other indices must stay usable, and the damaged one must stay deletable.
            logging.getLogger("esbench").warning(
                "The local Elasticsearch cannot open one of its indices; see %s.", layout.server_log
            )
            return endpoint
        if refused > _REFUSALS:
            raise ServerError(
                f"The local Elasticsearch refuses the password in {layout.password}; delete that file to get a new one."
            )
        if time.monotonic() > deadline:
            raise ServerError(
                f"The local Elasticsearch does not answer (see {layout.server_log}); run `esbench node stop` and retry."
            )
        time.sleep(_PAUSE_SECONDS)
    return None


def _health(endpoint: Endpoint) -> tuple[int | None, dict[str, Any]]:
    """Asked without the client library, which is slow to import, and so that no proxy variable applies."""
    token = base64.b64encode(f"{endpoint.user}:{endpoint.password}".encode()).decode()
    try:
        with contextlib.closing(http.client.HTTPConnection(endpoint.url.removeprefix("http://"), timeout=40)) as server:
            server.request("GET", "/_cluster/health", headers={"Authorization": f"Basic {token}"})
            response = server.getresponse()
            return response.status, json.load(response) if response.status == http.client.OK else {}
    except (OSError, http.client.HTTPException):
        return None, {}
