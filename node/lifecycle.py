"""Start, stop and inspect the local node of a home."""

import contextlib
import logging
import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from esbench.errors import SetupError
from esbench.node import processes, resources
from esbench.node.build import build_server, remove_older_servers
from esbench.node.config import SINGLE_NODE
from esbench.node.endpoint import USER, await_searchable, read_endpoint
from esbench.node.endpoint import Endpoint as Endpoint
from esbench.node.failures import failure
from esbench.node.java import PREFERRED, java_to_run
from esbench.node.launch import Runtime, ensure_secrets, launch
from esbench.node.layout import Layout

_log = logging.getLogger("esbench")

_MEGABYTES_TO_START = 50
_LAUNCH_SECONDS = 300


@dataclass(frozen=True)
class NodeStatus:
    """The local node of a home. `url` is known once it is running; the password stays in its file."""

    state: Literal["running", "starting", "stopped"]
    home: Path
    url: str | None
    pid: int | None
    user: str
    password_file: Path
    log: Path


def start(home: Path) -> Endpoint:
    """The node's endpoint, after building and starting it if need be. Its indices can be searched at once."""
    layout = _layout(home)
    with locked(layout):
        endpoint = (await_searchable(layout) if _has_its_files(layout) else None) or _start_anew(layout)
    resources.warn_of_low_disk(layout.root)
    return endpoint


def stop(home: Path) -> bool:
    """Stop the node, and say whether it was running."""
    layout = _layout(home)
    with locked(layout) if layout.root.exists() else contextlib.nullcontext():
        return processes.end(layout)


def status(home: Path) -> NodeStatus:
    """Starts nothing and writes nothing."""
    layout = _layout(home)
    found = processes.running(layout)
    endpoint = read_endpoint(layout) if found else None
    return NodeStatus(
        state="running" if endpoint else "starting" if found else "stopped",
        home=home,
        url=endpoint.url if endpoint else None,
        pid=found[-1].pid if found else None,
        user=USER,
        password_file=layout.password,
        log=layout.server_log,
    )


@contextlib.contextmanager
def locked(layout: Layout) -> Iterator[None]:
    """One command at a time changes a node. The system frees the lock when its holder dies."""
    layout.root.mkdir(parents=True, exist_ok=True)
    # Root would otherwise run programs that another user can rewrite, and take that user's data from them.
    if layout.root.stat().st_uid != os.geteuid():
        raise SetupError(f"{layout.root} belongs to another user; run esbench as that user, or set ESBENCH_HOME.")
    lock = FileLock(layout.lock)
    try:
        lock.acquire(timeout=2)
    except Timeout:
        _log.info("Waiting for another command, which is starting or stopping the local Elasticsearch.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def prepare(layout: Layout) -> Runtime:
    """Everything that a launch needs, built or downloaded if missing. The caller holds the lock."""
    # Java splits its class path at a colon, and the server's script and settings expand the others.
    if unusable := re.search(r"[:*\\\n]|\$\{", str(layout.root)):
        raise SetupError(f"Java cannot run from a path with {unusable[0]!r} in it; set ESBENCH_HOME to another folder.")
    heap = resources.heap_megabytes()
    resources.require_disk(layout.root, _MEGABYTES_TO_START)
    # The server's user must pass through this folder; what is private in it is closed by itself.
    layout.root.chmod(0o755)
    runtime = Runtime(build_server(layout), java_to_run(layout), heap)
    ensure_secrets(layout, runtime)
    return runtime


def await_launch(layout: Layout, launcher: subprocess.Popen[bytes]) -> Endpoint:
    with contextlib.suppress(subprocess.TimeoutExpired):
        launcher.wait(_LAUNCH_SECONDS)
    if endpoint := await_searchable(layout):
        return endpoint
    raise failure("The local Elasticsearch did not start", layout.start_log)


def _layout(home: Path) -> Layout:
    if os.name != "posix":
        raise SetupError("The local Elasticsearch needs Linux or macOS; use WSL, or set ESBENCH_URL to a server.")
    return Layout.of(home)


def _has_its_files(layout: Layout) -> bool:
    """False when the password, the logs or the whole home were deleted, perhaps under a node that still runs."""
    return layout.password.exists() and layout.logs.exists()


def _start_anew(layout: Layout) -> Endpoint:
    processes.end(layout)
    runtime = prepare(layout)
    remove_older_servers(layout)
    _log.info("Starting the local Elasticsearch; it stays up until `esbench node stop`.")
    if runtime.java.version < PREFERRED:
        _log.info("Vector search would be faster on Java %d or later than on %d.", PREFERRED, runtime.java.version)
    return await_launch(layout, launch(layout, runtime, SINGLE_NODE))
