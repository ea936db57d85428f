"""`esbench search`."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from esbench.cli.options import (
    Day,
    format_option,
    index_option,
    papers_option,
    ranking_options,
    report_options,
    split_values,
)
from esbench.cli.target_options import read_target, target_options
from esbench.cli.terminal import show_json, show_notes


@click.command("search")
@target_options
@index_option
@click.option("--top", type=click.IntRange(min=1), default=20, show_default=True, metavar="N", help="Hits to list.")
@click.option("--country", multiple=True, callback=split_values, metavar="CN,US", help="Only these offices.")
@click.option("--ipc", multiple=True, callback=split_values, metavar="F24F", help="Only these IPC or CPC classes.")
@click.option("--applicant", multiple=True, metavar="NAME", help="Only this applicant. May be repeated.")
@click.option("--published-from", type=Day(), help="Only documents published on or after this date.")
@click.option("--published-to", type=Day(), help="Only documents published on or before this date.")
@click.option("--require", default="", metavar="EXPRESSION", help='Words with AND, OR, NOT, "phrases" and NEAR/n.')
@click.option("--exclude", multiple=True, metavar="NUMBER", help="Leave this document out. May be repeated.")
@click.option("--like", multiple=True, metavar="NUMBER", help="Also search for this document's text.")
@ranking_options
@papers_option
@report_options
@click.option("--charted", type=click.IntRange(1, 50), default=5, metavar="N", help="Hits that the report charts [5].")
@click.option("--explain", is_flag=True, help="Print the queries, and each list's share of each hit.")
@format_option("table", "json", "csv")
def command(
    claims: str | None,
    patent: str | None,
    claim: tuple[int, ...],
    encoding: str | None,
    index: str,
    country: tuple[str, ...],
    ipc: tuple[str, ...],
    applicant: tuple[str, ...],
    published_from: date | None,
    published_to: date | None,
    require: str,
    report: Path | None,
    language: Any,
    charted: int,
    explain: bool,
    form: str,
    **options: Any,
) -> None:
    """Find prior art against a patent's claims."""
    if not (claims or patent or options["like"]):
        raise click.UsageError("Give the claims with --claims FILE, or a number with --patent or --like.")
    from esbench.index import Index
    from esbench.reports import hits
    from esbench.search.filters import Filters

    filters = Filters(country, ipc, applicant, published_from, published_to, require)
    claim_set, target = read_target(claims, patent, encoding)
    opened = Index(index)
    result = opened.search(claim_set, patent=target, claim_numbers=claim, filters=filters, **options)
    if form == "json":
        show_json(result.to_record())
    elif form == "csv":
        click.echo(hits.as_csv(result).encode("utf-8-sig"), nl=False)
    else:
        hits.print_table(result, explain=explain)
    if explain:
        click.echo(hits.explanation(result), err=form != "table")
    show_notes(result.notes)
    if report:
        from esbench.charting import chart_search
        from esbench.reports.work_product import write_report

        words_only = options["mode"] == "bm25"
        chart = chart_search(result, opened, top=charted, words_only=words_only, glossary=options["glossary"])
        write_report(report, chart, result, language=language)
        click.echo(f"Wrote {click.format_filename(report)}.", err=True)
