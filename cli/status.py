"""`esbench status`."""

from dataclasses import asdict

import click

from esbench.cli.options import format_option, index_option
from esbench.cli.terminal import show_facts, show_json


@click.command("status")
@index_option
@format_option("table", "json")
def command(index: str, form: str) -> None:
    """Say what an index holds, and how much of it has vectors."""
    from esbench.index import Index

    (show_json if form == "json" else show_facts)(asdict(Index(index).status()))
