"""`esbench compare`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from esbench.cli.evaluation_options import chosen_format, deliver, protect, scoring_options
from esbench.cli.options import FILE
from esbench.cli.terminal import show_notes

if TYPE_CHECKING:
    from esbench.evaluation import Comparison


@click.command("compare")
@click.argument("files", nargs=-1, metavar="[CASES] [BASELINE OTHER...]")
@click.option("--results", multiple=True, type=FILE, help="A results file, in place of an argument; repeat it.")
@click.option(
    "--metric", "metrics", multiple=True, help="Such as core/recall@5 or map; default: the benchmark's eight."
)
@click.option("--index", metavar="NAME", help="Take families from this index, for --match family.")
@scoring_options
def command(
    files: tuple[str, ...], results: tuple[Path, ...], form: str | None, output: Path | None, **options: Any
) -> None:
    """Test whether results differ from a baseline's.

    \b
    esbench compare cases.parquet baseline.json new.json
    esbench compare --results baseline.json --results new.json

    The second form takes its cases from PatSnap/patent-invalidity-search-bench.
    """
    systems = {str(path): Path(path) for path in (*files[1:], *map(str, results))}
    if len(systems) < 2:
        raise click.UsageError("Give the cases, then two different results files or more, the baseline first.")
    form = chosen_format(form, output)
    protect([*files, *results, options["families"]], [output])

    from esbench.evaluation import DEFAULT_DATASET, compare_results

    comparison = compare_results(systems, files[0] if files else DEFAULT_DATASET, **options)
    deliver(_render(comparison, form), form, output)
    show_notes(comparison.notes)
    if comparison.unknown_cases:
        raise click.exceptions.Exit(3)


def _render(comparison: "Comparison", form: str) -> str:
    from esbench.reports.comparison import comparison_csv, comparison_report
    from esbench.reports.evaluation_html import comparison_html
    from esbench.reports.evaluation_tables import as_markdown, as_terminal_text

    if form == "json":
        return json.dumps(comparison.to_record(), ensure_ascii=False, indent=1) + "\n"
    if form == "csv":
        return comparison_csv(comparison)
    if form == "html":
        return comparison_html(comparison)
    return (as_markdown if form == "markdown" else as_terminal_text)(comparison_report(comparison))
