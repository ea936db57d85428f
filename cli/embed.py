"""`esbench embed`."""

import re
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from esbench.cli.options import embedding_options, format_option, index_option
from esbench.cli.terminal import progress, show_json

if TYPE_CHECKING:
    from esbench.index import EmbedReport


def _share(context: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", text)
    if not match or int(match[1]) > int(match[2]) or not int(match[2]):
        raise click.BadParameter(f"{text!r} is not a slice; give I/N with I from 1 to N, such as 2/4.")
    return int(match[1]), int(match[2])


@click.command("embed")
@index_option
@click.option("--slice", "share", default="1/1", callback=_share, metavar="I/N", help="Be worker I of N.")
@embedding_options
@format_option("text", "json")
def command(index: str, form: str, **options: Any) -> None:
    """Add the vectors that an index lacks.

    It is safe to stop this and run it again, and to search meanwhile.
    """
    report = embed(index, **options)
    if form == "json":
        show_json(asdict(report))
    else:
        click.echo(summary(report))


def embed(index: str, **options: Any) -> "EmbedReport":
    from esbench.index import Index

    with progress("Embedding documents") as advance:
        return Index(index).embed(progress=advance, **options)


def summary(report: "EmbedReport") -> str:
    return f"Embedded {report.embedded:,} documents ({report.passages:,} passages); {report.current:,} needed nothing."
