"""`esbench run`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from esbench.cli.options import FILE, index_option, law_choice, ranking_options
from esbench.cli.terminal import progress, show_notes

_SHOWN = 5


@click.command("run")
@click.argument("cases", required=False)
@index_option
@click.option("--output", "-o", type=FILE, required=True, help="The results file to write, as the benchmark's JSON.")
@click.option("--law", type=law_choice, help="Default: that of each case's country.")
@click.option("--top", type=click.IntRange(min=1), default=100, show_default=True, metavar="N", help="Numbers a case.")
@ranking_options
@click.option("--restart", is_flag=True, help="Discard an interrupted run instead of resuming it.")
def command(cases: str | None, output: Path, **options: Any) -> None:
    """Search every case of a benchmark.

    CASES is a Parquet or JSON Lines file, or a Hugging Face dataset; by default
    PatSnap/patent-invalidity-search-bench. A case that fails scores 0, and the exit status is then 3.
    """
    from esbench.evaluation import DEFAULT_DATASET, run_cases

    with progress("Searching cases") as advance:
        run = run_cases(cases or DEFAULT_DATASET, output, progress=advance, **options)
    notes = Counter(note for case in run.notes.values() for note in case)
    show_notes(f"{note} ({count:,} of {run.cases:,} cases)" for note, count in notes.most_common(_SHOWN) if count > 1)
    show_notes(f"Case {case} failed: {cause}" for case, cause in list(run.failures.items())[:_SHOWN])
    resumed = f", {run.resumed:,} of them before an interruption" if run.resumed else ""
    click.echo(f"Searched {run.cases - len(run.failures):,} of {run.cases:,} cases in {run.seconds:.0f} s{resumed}.")
    click.echo(f"Wrote {run.results_file}; the settings, timings and all notes are in {run.record_file}.")
    if run.failures:
        raise click.exceptions.Exit(3)
