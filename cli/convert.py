"""`esbench convert`: patent files to JSONL or Parquet."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from esbench.cli.options import format_option
from esbench.cli.reading_options import reading_options
from esbench.cli.terminal import progress, show_json


@click.command("convert")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--output", "-o", required=True, type=click.Path(path_type=Path), help="The .jsonl or .parquet file to write."
)
@reading_options
@format_option("text", "json")
def command(paths: tuple[Path, ...], output: Path, form: str, **reading: Any) -> None:
    """Convert patent files to JSONL or Parquet, with no server.

    Each PATH is a file, a folder or an archive, as it was downloaded. What cannot be read is listed in a rejects file
    beside the output, and the exit status is then 3.
    """
    from esbench.conversion import convert

    with progress("Reading records") as advance:
        done = convert(paths, output, progress=advance, **reading)
    if form == "json":
        show_json(asdict(done))
    else:
        click.echo(f"Wrote {done.records:,} record(s) to {click.format_filename(output)}.")
        if done.under_application_number:
            click.echo(f"{done.under_application_number:,} with no publication number: kept under the application's.")
        if done.under_file_name:
            click.echo(f"{done.under_file_name:,} with no number: kept under the file's name.")
    if done.rejected:
        click.echo(f"Rejected {done.rejected:,} record(s) or file(s); see {done.rejects}.", err=True)
        raise SystemExit(3)
