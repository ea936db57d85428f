"""`esbench quality`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from esbench.cli.options import FILE, format_option, together
from esbench.cli.reading_options import table_options
from esbench.cli.terminal import printable, progress, show_json, show_notes

if TYPE_CHECKING:
    from esbench.quality.results import QualityEvaluation, QualityScores

_shared = together(
    click.argument("patents", type=click.Path(path_type=Path)),
    click.option("--papers", required=True, metavar="NAME", help="The index of papers."),
    click.option("--scorer", required=True, metavar="FOLDER", help="Where the trained models are kept."),
    table_options,
)


def _judgements(context: click.Context, option: click.Parameter, text: str) -> list[float]:
    from fractions import Fraction

    try:
        return [float(Fraction(part)) for part in text.replace("，", ",").split(",")]
    except (ValueError, ZeroDivisionError, OverflowError):
        raise click.BadParameter(f"{text[:40]!r} is not six judgements, such as 3,5,1,2,1/3,1/5.") from None


@click.group("quality")
def command() -> None:
    """Score patents' technical quality from similar papers."""


@command.command()
@_shared
@click.option("--glossary", type=FILE, help="The field's terms, one on each line.")
@click.option("--threshold", type=float, default=0.8, show_default=True, help="Keep papers more similar than this.")
@click.option(
    "--judgements",
    default="1,1,1,1,1,1",
    callback=_judgements,
    help="For AHP: how much more indicator 1 matters than 2, 3 and 4, 2 than 3 and 4, and 3 than 4.",
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@format_option("table", "json")
def train(form: str, **options: Any) -> None:
    """Train on scored patents, and say whether the model beats its controls."""
    from esbench.patent_quality import train_quality
    from esbench.reports.quality import print_evaluation

    with progress("Finding papers") as advance:
        training = train_quality(progress=advance, **options)
    if form == "json":
        show_json(training.to_record())
    else:
        for name, (total, kept) in training.fields.items():
            click.echo(
                printable(f"Trained {name or 'the model'} on {total:,} patents, of which {kept:,} kept a paper.")
            )
        print_evaluation(training.evaluation)
    _finish(training.evaluation)


@command.command()
@_shared
@format_option("table", "json", "csv")
def score(form: str, **options: Any) -> None:
    """Score a portfolio, and show the papers behind each score."""
    from esbench.patent_quality import score_quality
    from esbench.reports.quality import print_scores, scores_as_csv

    with progress("Finding papers") as advance:
        scores = score_quality(progress=advance, **options)
    if form == "json":
        show_json(scores.to_record())
    elif form == "csv":
        click.echo(scores_as_csv(scores).encode("utf-8-sig"), nl=False)
    else:
        print_scores(scores)
    _finish(scores)


@command.command()
@_shared
@click.option("--plot", type=FILE, help="Draw the errors in this PNG, SVG or PDF file.")
@format_option("table", "json")
def evaluate(form: str, plot: Path | None, **options: Any) -> None:
    """Test a scorer and its controls on patents that it has not seen."""
    from esbench.patent_quality import evaluate_quality
    from esbench.reports.quality import plot_evaluation, print_evaluation

    with progress("Finding papers") as advance:
        evaluation = evaluate_quality(progress=advance, **options)
    if form == "json":
        show_json(evaluation.to_record())
    else:
        print_evaluation(evaluation)
    if plot:
        plot_evaluation(evaluation, plot)
    _finish(evaluation)


def _finish(result: "QualityEvaluation | QualityScores") -> None:
    show_notes(result.notes)
    if result.rejected:
        raise click.exceptions.Exit(3)
