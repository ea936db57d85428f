"""`esbench ingest`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from esbench.cli.embed import embed, summary
from esbench.cli.options import FILE, embedding_options, format_option, index_option, layout_options
from esbench.cli.reading_options import reading_options
from esbench.cli.terminal import progress, show_json, show_notes


@click.command("ingest")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@index_option
@click.option("--no-vectors", is_flag=True, help="Stop once the text is searchable; `esbench embed` goes on later.")
@click.option("--replace", is_flag=True, help="Put these records in the place of stored ones, instead of merging.")
@click.option("--papers", is_flag=True, help="The files hold papers, not patents.")
@click.option("--journals", type=FILE, help="With --papers, a table of journals and their impact.")
@layout_options
@embedding_options
@reading_options
@format_option("text", "json")
def command(
    paths: tuple[Path, ...],
    index: str,
    no_vectors: bool,
    papers: bool,
    journals: Path | None,
    model: str | None,
    passages: int | None,
    form: str,
    **options: Any,
) -> None:
    """Put patent files, folders and archives into an index.

    The text is searchable first, and the vectors follow. What cannot be read is listed in a rejects file, and the exit
    status is then 3. It is safe to stop this and run it again.
    """
    if no_vectors and (model or passages):
        raise click.UsageError("--model and --passages are for vectors; give them to `esbench embed` later.")
    if (journals and not papers) or (papers and (model or passages)):
        raise click.UsageError("--journals goes with --papers, and --model and --passages with patents.")
    from esbench.ingestion import ingest_files, ingest_papers

    with progress("Storing records") as advance:
        if papers:
            report = ingest_papers(paths, index, journals=journals, progress=advance, **options)
        else:
            report = ingest_files(paths, index, progress=advance, **options)
    show_notes(report.notes)
    counts = ", ".join(f"{getattr(report, name):,} {name}" for name in ("new", "updated", "unchanged", "rejected"))
    if report.rejected:
        click.echo(f"The rejects are listed in {report.rejects_file}.", err=True)
    vectors = None
    if not no_vectors and not papers and report.stored:
        click.echo(f"The text is searchable ({counts}). Adding vectors.", err=True)
        vectors = embed(index, model=model, passages=passages)
    if form == "json":
        show_json(asdict(report) | {"vectors": vectors and asdict(vectors)})
    else:
        click.echo(f"Records: {counts}." + (f" {summary(vectors)}" if vectors else ""))
    if report.rejected:
        raise click.exceptions.Exit(3 if report.stored else 1)
