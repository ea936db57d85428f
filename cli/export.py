"""`esbench export`."""

from pathlib import Path

import click

from esbench.cli.options import FILE, index_option
from esbench.cli.terminal import progress


@click.command("export")
@index_option
@click.option("--output", "-o", required=True, type=FILE, help="The .parquet or .jsonl file to write.")
@click.option("--papers", is_flag=True, help="Its papers, instead of its patents.")
def command(index: str, output: Path, papers: bool) -> None:
    """Write every record of an index to a file.

    Ingesting that file with the same --analyzer and --model gives the same index.
    """
    from esbench.maintenance import export_index

    with progress("Exporting records") as advance:
        count = export_index(index, output, papers=papers, progress=advance)
    click.echo(f"Wrote {count:,} record(s) to {click.format_filename(output)}.")
