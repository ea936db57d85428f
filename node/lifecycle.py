"""Start, stop and inspect the local node of a home."""

import hashlib
import logging
import os
import secrets
import shutil
import subprocess
import base64, http.client
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from filelock import FileLock

from esbench.errors import ServerError
from esbench.node import config
from esbench.node.build import build_server
from esbench.node.java import PREFERRED, find_javas
from esbench.node.layout import Layout


@dataclass(frozen=True)
class Endpoint:
    """How to reach a running node."""

    url: str
    user: str
    password: str = field(repr=False)


def start(home: Path) -> Endpoint:
    """The node's endpoint, after building and starting it if need be."""
    layout = Layout.of(home)
    layout.root.mkdir(parents=True, exist_ok=True)
    with FileLock(layout.lock):
        if not _server(layout):
            _launch(layout)
        endpoint = Endpoint(f"http://{layout.ports.read_text().split()[0]}", "elastic", layout.password.read_text())
        if not layout.ready.exists():
            connection = http.client.HTTPConnection(endpoint.url.removeprefix("http://"))
            token = base64.b64encode(f"elastic:{endpoint.password}".encode()).decode()
            connection.request("GET", "/_cluster/health?wait_for_status=yellow&timeout=120s", headers={"Authorization": f"Basic {token}"})
            connection.getresponse().read()
            layout.ready.touch()
    return endpoint


def stop(home: Path) -> bool:
    """Stop the node, and say whether it was running."""
    if process := _server(Layout.of(home)):
        process.terminate()
        process.wait(60)
    return process is not None


def status(home: Path) -> bool:
    return _server(Layout.of(home)) is not None


def _mark(layout: Layout) -> str:
    place = os.fsencode(f"{layout.root.stat().st_dev}:{layout.root}")
    return f"-Desbench.node={hashlib.sha256(place).hexdigest()[:16]}"


def _server(layout: Layout) -> psutil.Process | None:
    try:
        process = psutil.Process(int(layout.pid.read_text()))
        return process if _mark(layout) in process.cmdline() else None
    except (OSError, ValueError, psutil.Error):
        return None


def _launch(layout: Layout) -> None:
    server = build_server(layout)
    java = min(find_javas(layout.tools), key=lambda java: java.version < PREFERRED)
    logging.getLogger("esbench").info("Starting the local Elasticsearch.")
    layout.ready.unlink(missing_ok=True)
    heap = config.heap_megabytes()
    config.write_config(layout, config.SINGLE_NODE, [f"-Xms{heap}m", f"-Xmx{heap}m", _mark(layout)])
    for folder in layout.written_by_server:
        folder.mkdir(mode=0o700, exist_ok=True)
    env = {"PATH": os.defpath, "LC_ALL": "C.UTF-8", "ES_JAVA_HOME": str(java.home), "ES_PATH_CONF": str(layout.config), "ES_TMPDIR": str(layout.temporary)}
    keystore = layout.config / "elasticsearch.keystore"
    if not keystore.exists():
        layout.password.touch(mode=0o600)
        layout.password.write_text(secrets.token_urlsafe(24))
        subprocess.run([server / "bin/elasticsearch-keystore", "add", "-xf", "bootstrap.password"], input=layout.password.read_bytes(), env=env, check=True, capture_output=True)
    ids = {}
    if os.geteuid() == 0:
        ids = {"user": 65534, "group": 65534, "extra_groups": []}
        for path in (*layout.written_by_server, keystore):
            shutil.chown(path, 65534, 65534)
    with layout.start_log.open("wb") as log:
        done = subprocess.run([server / "bin/elasticsearch", "-d", "-p", layout.pid], env=env, cwd=layout.logs, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **ids)
    if done.returncode:
        raise ServerError(f"The local Elasticsearch did not start; see {layout.start_log}.")
