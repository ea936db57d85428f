"""`esbench node`: the local Elasticsearch."""

import dataclasses
import json
from typing import TYPE_CHECKING

import click

from esbench.settings import Settings

if TYPE_CHECKING:
    from esbench.local_node import NodeStatus

_format = click.option(
    "--format",
    "output",
    type=click.Choice(["table", "json"], case_sensitive=False),
    default="table",
    help="How to print the node's state.",
)


@click.group("node")
def command() -> None:
    """Start, stop or inspect the local Elasticsearch.

    It lives in ESBENCH_HOME. Other commands start it when they need it, and leave it running.
    """


@command.command()
@_format
def start(output: str) -> None:
    """Start the node, building it on first use."""
    from esbench.local_node import start_node

    _show(start_node(), output)


@command.command()
@_format
def stop(output: str) -> None:
    """Stop the node. Its indices stay."""
    from esbench.local_node import node_status, stop_node

    if not stop_node():
        click.echo("The local Elasticsearch was not running.", err=True)
    _show(node_status(), output)


@command.command()
@_format
def status(output: str) -> None:
    """Say whether the node is running, and where."""
    from esbench.local_node import node_status

    _show(node_status(), output)


def _show(node: "NodeStatus", output: str) -> None:
    if Settings.from_environment().url:
        click.echo("ESBENCH_URL is set, so other commands use that server and not this node.", err=True)
    facts = dataclasses.asdict(node)
    if output == "json":
        click.echo(json.dumps({"running": node.state == "running", **facts}, default=str, ensure_ascii=False))
        return
    for name in ("state", "home") if node.state == "stopped" else facts:
        if facts[name] is not None:
            click.echo(f"{name.replace('_', ' '):<15}{facts[name]}")
