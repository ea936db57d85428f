"""`esbench chart`."""

from pathlib import Path
from typing import Any

import click

from esbench.cli.options import format_option, glossary_option, index_option, papers_option, report_options
from esbench.cli.target_options import read_target, target_options
from esbench.cli.terminal import show_json, show_notes


@click.command("chart")
@target_options
@click.option(
    "--reference",
    "references",
    multiple=True,
    metavar="NUMBER|FILE",
    help="A number in the index, a paper's id or a patent file. May be repeated. Default: a search's top hits.",
)
@click.option(
    "--top", type=click.IntRange(1, 50), metavar="N", help="Chart a search's first N hits too [5 if none is named]."
)
@click.option(
    "--second-search/--no-second-search",
    default=None,
    help="Search again for the distinguishing features [only when hits are charted].",
)
@click.option("--words-only", is_flag=True, help="Match words and their translations, without the embedding model.")
@index_option
@papers_option
@glossary_option
@report_options
@format_option("table", "json")
def command(
    claims: str | None,
    patent: str | None,
    claim: tuple[int, ...],
    encoding: str | None,
    references: tuple[str, ...],
    index: str,
    report: Path | None,
    language: Any,
    form: str,
    **options: Any,
) -> None:
    """Chart claims against references, and propose grounds.

    Each feature gets each reference's best passage, quoted as it stands.
    """
    if not (claims or patent):
        raise click.UsageError("Give the claims with --claims FILE, or a number with --patent.")
    from esbench.charting import chart_named_or_found
    from esbench.index import Index
    from esbench.reports.chart_terminal import print_chart
    from esbench.reports.work_product import write_report

    claim_set, target = read_target(claims, patent, encoding)
    named = [Path(each) if Path(each).is_file() else each for each in references]
    chart, result = chart_named_or_found(claim_set, named, Index(index), patent=target, claim_numbers=claim, **options)
    if report:
        write_report(report, chart, result, language=language)
        click.echo(f"Wrote {click.format_filename(report)}.", err=True)
    if form == "json":
        show_json(chart.to_record())
    elif not report:
        print_chart(chart)
    show_notes([*(result.notes if result else ()), *chart.notes])
