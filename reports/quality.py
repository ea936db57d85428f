"""Quality scores and their evaluation, in a terminal, as CSV and as a plot."""

import csv
import io
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from esbench.errors import InputError
from esbench.quality.results import Interval, PaperScore, QualityEvaluation, QualityScores
from esbench.reports.spreadsheet_text import inert
from esbench.reports.terminal import plain

_PAPERS_SHOWN = 3


def print_scores(scores: QualityScores) -> None:
    columns = Column("Patent", no_wrap=True), Column("Score", justify="right"), Column("Spread", justify="right")
    table = Table(*columns, Column("Papers: prediction, similarity, title", ratio=1), box=box.SIMPLE_HEAD, expand=True)
    for patent in scores.patents:
        lines = [plain(_paper(paper), 200) for paper in patent.papers[:_PAPERS_SHOWN]] or [plain(patent.cause)]
        if len(patent.papers) > _PAPERS_SHOWN:
            lines.append(plain(f"and {len(patent.papers) - _PAPERS_SHOWN} more, which --format json or csv lists"))
        numbers = ("" if value is None else f"{value:.1f}" for value in (patent.score, patent.spread))
        table.add_row(plain(patent.patent.publication.label), *numbers, Text("\n").join(lines))
    console = Console(highlight=False)
    console.print(table)
    console.print(f"{sum(bool(each.papers) for each in scores.patents):,} of {len(scores.patents):,} have a score.")


def scores_as_csv(scores: QualityScores) -> str:
    """A row for each paper of each patent, and one for a patent with none."""
    own = ["publication_number", "title", "field", "score", "spread", "cause"]
    theirs = ["id", "title", "published", "similarity", "set", "prediction"]
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow([*own, *(f"paper_{name}" for name in theirs), "paper_match"])
    for record in (patent.to_record() for patent in scores.patents):
        for paper in record["papers"] or [{}]:
            match = paper.get("match") and "{in_patent} = {in_paper} ({certainty})".format(**paper["match"])
            cells = [*(record[name] for name in own), *map(paper.get, theirs), match]
            writer.writerow(inert(cell) if isinstance(cell, str) else cell for cell in cells)
    return stream.getvalue()


def print_evaluation(evaluation: QualityEvaluation) -> None:
    console = Console(highlight=False)
    console.print(f"{evaluation.scored:,} of the {len(evaluation.patents):,} held-out patents kept a paper.")
    table = Table("Model", "n", "Mean error (95%)", "Least", "Greatest", "Spearman (95%)", box=box.SIMPLE_HEAD)
    for name, errors in evaluation.models.items():
        mean = _with_interval(errors.mean, errors.mean_interval, 1)
        spearman = _with_interval(errors.spearman, errors.spearman_interval, 2)
        table.add_row(name, f"{errors.n:,}", mean, f"{errors.least:.1f}", f"{errors.greatest:.1f}", spearman)
    if evaluation.models:
        console.print(table)
    if evaluation.consistency_ratio is not None:
        console.print(f"AHP's consistency ratio is {evaluation.consistency_ratio:.3f}.")
    console.print(evaluation.verdict)


def plot_evaluation(evaluation: QualityEvaluation, path: Path) -> None:
    """The method's scores against the labels, beside each model's mean error with its interval."""
    from matplotlib.figure import Figure

    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"The name {path} tells no format; end it in .png, .svg or .pdf.")
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    scatter, bars = figure.subplots(1, 2)
    scored = [patent for patent in evaluation.patents if patent.papers]
    scatter.plot((0, 100), (0, 100), color="#bbb", zorder=0)
    scatter.scatter([each.patent.score for each in scored], [each.score for each in scored], s=14, alpha=0.7)
    scatter.set(xlabel="Label", ylabel="Score from papers", title=f"{len(scored):,} held-out patents with a paper")
    for place, (name, errors) in enumerate(evaluation.models.items()):
        bars.barh(name, errors.mean, color="#1f77b4" if name == "method" else "#bbb")
        bars.plot(errors.mean_interval, (place, place), color="black")
    bars.invert_yaxis()
    bars.set(xlabel="Mean absolute error, with its 95% interval", title="Lower is better")
    figure.savefig(path, dpi=130)


def _paper(scored: PaperScore) -> str:
    match = scored.match
    shared = f" [{match.in_patent} = {match.in_paper}, {match.certainty.name.lower()}]" if match else ""
    return f"{scored.prediction:.0f}, {scored.similarity:.2f}{shared}: {scored.paper.title}"


def _with_interval(value: float | None, interval: Interval | None, digits: int) -> str:
    if value is None or not interval:
        return "none"
    return f"{value:.{digits}f} ({interval[0]:.{digits}f} to {interval[1]:.{digits}f})"
