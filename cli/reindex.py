"""`esbench reindex`."""

from dataclasses import asdict
from typing import Any

import click

from esbench.cli.options import embedding_options, index_option, layout_options
from esbench.cli.terminal import progress, show_facts


@click.command("reindex")
@index_option
@layout_options
@embedding_options
@click.option("--cancel", is_flag=True, help="Only clear away a reindex that was killed, and allow writes again.")
def command(index: str, cancel: bool, **options: Any) -> None:
    """Change an index's analyzer, model, shards or format.

    What is not given stays as it is. Searches go on meanwhile, and a failure leaves the index as it was.
    """
    from esbench.maintenance import cancel_reindex, reindex

    if cancel:
        cancel_reindex(index)
        click.echo(f"The index {index} is as it was, and can be written to.")
        return
    with progress("Rebuilding documents") as advance:
        status = reindex(index, progress=advance, **options)
    show_facts(asdict(status))
