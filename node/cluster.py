"""Several nodes as one cluster on loopback, to try shards, replicas and the loss of a node on one machine."""

import contextlib
import shutil
import socket
from collections.abc import Iterator, Sequence
from pathlib import Path

from esbench.node import lifecycle
from esbench.node.endpoint import Endpoint
from esbench.node.launch import launch
from esbench.node.layout import Layout


@contextlib.contextmanager
def cluster(home: Path, members: Sequence[Path]) -> Iterator[list[Endpoint]]:
    """Run a node in each folder of `members`, all on the server and password of `home`, and stop them afterwards.

    `lifecycle.stop` and `lifecycle.status` take a member as they take a home.
    """
    source = Layout.of(home)
    with lifecycle.locked(source):
        runtime = lifecycle.prepare(source)
    layouts = [Layout.of(member) for member in members]
    names = [f"node-{number}" for number in range(len(members))]
    ports = _free_ports(len(members))
    shared = {
        "cluster.initial_master_nodes": ",".join(names),
        "discovery.seed_hosts": ",".join(f"127.0.0.1:{port}" for port in ports),
    }
    with contextlib.ExitStack() as started:
        launchers = []
        for member, layout, name, port in zip(members, layouts, names, ports, strict=True):
            _copy_secrets(source, layout)
            started.callback(lifecycle.stop, member)
            launchers.append(launch(layout, runtime, {**shared, "node.name": name, "transport.port": str(port)}))
        yield [lifecycle.await_launch(layout, launcher) for layout, launcher in zip(layouts, launchers, strict=True)]


def _copy_secrets(source: Layout, member: Layout) -> None:
    member.config.mkdir(parents=True, exist_ok=True)
    member.root.chmod(0o700)
    for file in (source.password, *source.secrets):
        shutil.copy(file, member.root / file.relative_to(source.root))
    for folder in (member.config, member.root):
        folder.chmod(0o755)


def _free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]
