"""`esbench evaluate`."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from esbench.cli.evaluation_options import chosen_format, deliver, protect, scoring_options
from esbench.cli.options import FILE
from esbench.cli.terminal import show_notes

if TYPE_CHECKING:
    from esbench.evaluation import Evaluation


def _split(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [item.lower() for value in values for item in re.findall(r"[^,，\s]+", value)]


def _depths(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> list[int]:
    return [click.IntRange(1, 10**9)(item, option, context) for item in _split(context, option, values)]


@click.command("evaluate")
@click.argument("cases", required=False)
@click.option("--results", type=FILE, required=True, help="The benchmark's JSON, a TREC run, CSV or XLSX.")
@click.option("--k", multiple=True, default=["100"], callback=_depths, metavar="N,...", help="Depths besides 5 [100].")
@click.option(
    "--by", multiple=True, callback=_split, metavar="COLUMN", help="Slice by country, ipc_main, final_outcome."
)
@click.option("--index", metavar="NAME", help="Say why evidence was missed, and the best score this index allows.")
@click.option("--missing", type=FILE, help="With --index, list the evidence that it lacks in this CSV file.")
@click.option("--export-trec", type=click.Path(file_okay=False, path_type=Path), help="Write a run and qrels here.")
@scoring_options
def command(
    cases: str | None,
    results: Path,
    k: list[int],
    by: list[str],
    missing: Path | None,
    export_trec: Path | None,
    seed: int,
    form: str | None,
    output: Path | None,
    **matching: Any,
) -> None:
    """Score any system's results against labelled cases.

    CASES is a Parquet or JSON Lines file, or a Hugging Face dataset; by default
    PatSnap/patent-invalidity-search-bench. Only --index needs a server.
    """
    if missing and not matching["index"]:
        raise click.UsageError("--missing lists what an index lacks; give --index too.")
    form = chosen_format(form, output)
    protect([cases, results, matching["families"]], [output, missing])

    from esbench import evaluation as api
    from esbench.reports.evaluation import INFLATION_WARNING, missing_csv

    cases = cases or api.DEFAULT_DATASET
    evaluation = api.evaluate_results(results, cases, k=k, by=by, seed=seed, **matching)
    if export_trec:
        written = api.export_trec(results, cases, folder=export_trec, **matching)
        click.echo(f"Wrote {', '.join(path.name for path in written)} in {export_trec}.", err=True)
    deliver(_render(evaluation, form), form, output)
    show_notes(evaluation.notes)
    if missing and evaluation.diagnosis:
        deliver(missing_csv(evaluation.diagnosis), "csv", missing)
        click.echo(f"Warning: {INFLATION_WARNING}", err=True)
    if evaluation.unknown_cases:
        raise click.exceptions.Exit(3)


def _render(evaluation: "Evaluation", form: str) -> str:
    from esbench.reports.evaluation import evaluation_csv, evaluation_report
    from esbench.reports.evaluation_html import evaluation_html
    from esbench.reports.evaluation_tables import as_markdown, as_terminal_text

    if form == "json":
        return json.dumps(evaluation.to_record(), ensure_ascii=False, indent=1) + "\n"
    if form == "csv":
        return evaluation_csv(evaluation)
    if form == "html":
        return evaluation_html(evaluation)
    return (as_markdown if form == "markdown" else as_terminal_text)(evaluation_report(evaluation))
