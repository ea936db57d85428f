"""A comparison of systems as tables."""

from collections.abc import Callable, Iterator, Sequence

from esbench.evaluate.comparison import LEVEL, Comparison, Difference
from esbench.evaluate.listing import listed
from esbench.evaluate.matching import MATCH_RULES
from esbench.reports.evaluation import measure_label
from esbench.reports.evaluation_tables import Figure, Report, Table, as_csv

_HEADER = ("Evidence", "Measure", "n", "Baseline", "System", "Difference", "p (Holm)", "Won", "Lost")


def comparison_report(comparison: Comparison, cases: Callable[[Sequence[str]], str] = listed) -> Report:
    """`cases` writes the ids of those won or lost; by default, the first few."""
    lengths = ", ".join(f"{name} {length:,.1f}" for name, length in comparison.mean_lengths.items())
    facts = [
        f"Mean length of a list: {lengths}.",
        f"Match: {comparison.match} ({MATCH_RULES[comparison.match]}).",
        f"Paired differences [95% bootstrap interval, uncorrected; seed {comparison.seed}].",
        f"p: two-sided randomisation test, corrected for {len(comparison.differences)} comparison(s); "
        f"* is below {LEVEL}.",
    ]
    tables: list[Table] = []
    for system in dict.fromkeys(row.system for row in comparison.differences):
        rows = [row for row in comparison.differences if row.system == system]
        tables.append(Table(f"{system} less {comparison.baseline}", _HEADER, list(map(_row, rows))))
        if changed := list(_changed(rows, cases)):
            title = f"Cases that {system} won and lost, the largest change first"
            tables.append(Table(title, ("Evidence", "Measure", "Outcome", "Cases"), changed))
    return Report(f"Comparison with {comparison.baseline}", facts, tables, comparison.notes)


def comparison_csv(comparison: Comparison) -> str:
    header = "baseline system match evidence measure n baseline_mean mean difference low high p p_holm won lost"
    rows = [
        (
            *(comparison.baseline, row.system, comparison.match, row.group, row.measure, row.n),
            *(row.baseline_mean, row.mean, row.difference, *(row.interval or (None, None)), row.p, row.p_holm),
            *("; ".join(row.won), "; ".join(row.lost)),
        )
        for row in comparison.differences
    ]
    return as_csv([header.split(), *rows])


def _row(row: Difference) -> list[str | int | Figure]:
    p = ("<0.001" if row.p_holm < 0.001 else f"{row.p_holm:.3f}") + (" *" if row.significant else "")
    figures = [Figure(row.baseline_mean), Figure(row.mean), Figure(row.difference, row.interval, signed=True)]
    return [row.group, measure_label(row.measure), row.n, *figures, p, len(row.won), len(row.lost)]


def _changed(rows: Sequence[Difference], cases: Callable[[Sequence[str]], str]) -> Iterator[tuple[str, ...]]:
    for row in rows:
        for outcome, ids in (("won", row.won), ("lost", row.lost)):
            if ids:
                yield row.group, measure_label(row.measure), outcome, cases(ids)
