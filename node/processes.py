"""Find a node's processes by a mark on their command lines.

A pid file would outlive a kill or a reboot and could then name another program; a mark ends with its process.
"""

import contextlib
import hashlib
import os
import time

import psutil

from esbench.errors import ServerError
from esbench.node.account import server_uid
from esbench.node.layout import Layout

_GRACE_SECONDS = 60


def mark(layout: Layout) -> str:
    """A Java option unique to the node's place. The device tells apart homes that containers keep under one path."""
    device = next(folder for folder in (layout.root, *layout.root.parents) if folder.exists()).stat().st_dev
    return f"-Desbench.node={hashlib.sha256(os.fsencode(f'{device}:{layout.root}')).hexdigest()[:16]}"


def running(layout: Layout) -> list[psutil.Process]:
    """The server and, while that starts, its launcher. The newest comes last, and is the server once there is one."""
    wanted = mark(layout)
    # Anyone can put the mark on a command line, so only the users who could have started this node count.
    users = {server_uid(), layout.root.stat().st_uid} if layout.root.exists() else {server_uid()}
    found = []
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            if process.name() == "java" and process.uids().real in users and wanted in process.cmdline():
                found.append((process.create_time(), process))
    return [process for _, process in sorted(found, key=lambda pair: pair[0])]


def end(layout: Layout) -> bool:
    """End the node's processes, and say whether it had any. A kill loses nothing that the server acknowledged."""
    started = time.monotonic()
    asked: set[psutil.Process] = set()
    while processes := running(layout):
        waited = time.monotonic() - started
        if waited > 2 * _GRACE_SECONDS:
            raise ServerError(f"The local Elasticsearch (process {processes[-1].pid}) will not end; check its disk.")
        for process in processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                if waited > _GRACE_SECONDS:
                    process.kill()
                elif process not in asked:
                    process.terminate()
                    process.resume()
        asked.update(processes)
        time.sleep(0.1)
    return bool(asked)
