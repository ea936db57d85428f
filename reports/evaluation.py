"""An evaluation as tables."""

from collections.abc import Iterator, Mapping, Sequence

from esbench.evaluate.matching import MATCH_RULES
from esbench.evaluate.metrics import BENCHMARK_MEASURES
from esbench.evaluate.misses import CAUSES, Diagnosis
from esbench.evaluate.report import Evaluation
from esbench.evaluate.scoring import Averages
from esbench.evaluate.uncertainty import RESAMPLES
from esbench.reports.evaluation_tables import Figure, Report, Table, as_csv

_ALWAYS_SHOWN = ("core", "all", "新颖性", "创造性")
INFLATION_WARNING = (
    "Adding only the missing evidence to an index inflates its scores, since the answers then have no rivals of their "
    "own field and period; add them with the collection that they come from."
)
_MEASURES = {"hit": "Hit", "recall": "Recall", "ndcg": "nDCG", "combination": "Combination"}
CAUSE_LABELS = {
    "absent": "absent from the index",
    "cut_by_date": "cut by the date",
    "undated": "no date",
    "ranked_low": "ranked low",
}


def measure_label(name: str) -> str:
    measure, at, depth = name.partition("@")
    return f"{_MEASURES.get(measure, measure.upper())}{at}{depth}"


def evaluation_report(evaluation: Evaluation, listed_misses: int = 20) -> Report:
    metrics = evaluation.metrics
    tables = [
        _by_group("The benchmark's measures", metrics, BENCHMARK_MEASURES, _ALWAYS_SHOWN),
        _by_group("Order of the list", metrics, ("mrr", "map", "ndcg@5", "pres@5")),
    ]
    for depth in evaluation.depths:
        if depth != 5:
            names = [f"{measure}@{depth}" for measure in ("hit", "recall", "ndcg", "pres")]
            tables.append(_by_group(f"At depth {depth}", metrics, names))
    if metrics["创造性"].n:
        names = [f"combination@{depth}" for depth in (*evaluation.depths, "all")]
        tables.append(_by_group("Whole combination found", {"创造性": metrics["创造性"]}, names))
    tables += (_slices(column, values) for column, values in evaluation.slices.items())
    if evaluation.diagnosis:
        tables += _misses(evaluation.diagnosis, listed_misses)
    return Report(f"Evaluation of {evaluation.name}", list(_facts(evaluation)), tables, evaluation.notes)


def evaluation_csv(evaluation: Evaluation) -> str:
    """A row a figure."""
    parts = [("", "", evaluation.metrics)]
    parts += ((by, value, metrics) for by, values in evaluation.slices.items() for value, metrics in values.items())
    if evaluation.diagnosis:
        parts.append(("ceiling of index", evaluation.diagnosis.index, evaluation.diagnosis.ceiling))
    rows = [
        (by, value, group, name, averages.n, mean, *(averages.intervals[name] or (None, None)))
        for by, value, metrics in parts
        for group, averages in metrics.items()
        for name, mean in averages.means.items()
        if averages.n
    ]
    rows.append(("", "", "", "mean_length", len(evaluation.cases), evaluation.mean_length, None, None))
    header = ("by", "slice", "evidence", "measure", "n", "value", "low", "high", "match")
    return as_csv([header, *((*row, evaluation.match) for row in rows)])


def missing_csv(diagnosis: Diagnosis) -> str:
    """The documents to obtain, the most needed first."""
    rows = sorted(diagnosis.absent.items(), key=lambda item: -len(item[1]))
    return as_csv([("publication_number", "cases"), *((number, "; ".join(cases)) for number, cases in rows)])


def _facts(evaluation: Evaluation) -> Iterator[str]:
    yield f"{len(evaluation.cases):,} cases; the mean length of a list is {evaluation.mean_length:,.1f} documents."
    yield f"Match: {evaluation.match} ({MATCH_RULES[evaluation.match]})."
    yield f"Means over the n cases with such evidence [95% bootstrap, {RESAMPLES:,} resamples, seed {evaluation.seed}]."
    if settings := evaluation.run_settings:
        yield f"Run in {settings.get('mode')} mode; law: {settings.get('law') or 'that of each case'}."
    if diagnosis := evaluation.diagnosis:
        yield f"Index {diagnosis.index} holds {diagnosis.publications:,} publications."


def _by_group(title: str, metrics: Mapping[str, Averages], names: Sequence[str], always: Sequence[str] = ()) -> Table:
    rows = [[group, *_figures(averages, names)] for group, averages in metrics.items() if averages.n or group in always]
    return Table(title, ["Evidence", "n", *map(measure_label, names)], rows)


def _slices(column: str, values: Mapping[str, Mapping[str, Averages]]) -> Table:
    rows = [
        [value, group, *_figures(averages, BENCHMARK_MEASURES)]
        for value, metrics in values.items()
        for group, averages in metrics.items()
        if averages.n and group in _ALWAYS_SHOWN
    ]
    return Table(f"By {column}", [column, "Evidence", "n", *map(measure_label, BENCHMARK_MEASURES)], rows)


def _misses(diagnosis: Diagnosis, limit: int) -> Iterator[Table]:
    yield _by_group("The best score that the index allows", diagnosis.ceiling, BENCHMARK_MEASURES)
    counts = diagnosis.counts
    yield Table("Why evidence was missed", ["Cause", "Documents"], [(CAUSE_LABELS[c], counts[c]) for c in CAUSES])
    if limit and (misses := diagnosis.misses):
        cut = f" (the first {limit} of {len(misses):,}; JSON and HTML have all)"
        rows = [(miss.case, miss.number, CAUSE_LABELS[miss.cause]) for miss in misses[:limit]]
        yield Table(f"Misses{cut if len(misses) > limit else ''}", ["Case", "Document", "Cause"], rows)


def _figures(averages: Averages, names: Sequence[str]) -> list[int | Figure]:
    return [averages.n, *(Figure(averages.means[name], averages.intervals[name]) for name in names)]
