"""An evaluation or a comparison as one HTML file, with no script and nothing to fetch."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from math import log

from jinja2 import Environment, StrictUndefined

from esbench.evaluate.comparison import Comparison
from esbench.evaluate.metrics import BENCHMARK_MEASURES
from esbench.evaluate.report import Evaluation
from esbench.evaluate.scoring import recall_curve
from esbench.reports.comparison import comparison_report
from esbench.reports.evaluation import CAUSE_LABELS, evaluation_report, measure_label
from esbench.reports.evaluation_tables import Report

_WIDTH, _HEIGHT = 300, 150


@dataclass(frozen=True)
class _Curve:
    """Recall at each depth, in the plot's own units. The depth's scale is logarithmic."""

    title: str
    path: str
    ticks: list[tuple[int, float]]
    ceiling: float | None


def evaluation_html(evaluation: Evaluation) -> str:
    misses = evaluation.diagnosis.misses if evaluation.diagnosis else ()
    return _page(
        evaluation_report(evaluation, listed_misses=0),
        curves=list(_curves(evaluation)),
        cases=evaluation.cases,
        measures={name: measure_label(name) for name in BENCHMARK_MEASURES},
        causes={(miss.case, miss.number): CAUSE_LABELS[miss.cause] for miss in misses},
    )


def comparison_html(comparison: Comparison) -> str:
    return _page(comparison_report(comparison, ", ".join), curves=(), cases=())


def _page(report: Report, **parts: object) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(files("esbench.reports").joinpath("evaluation.html").read_text("utf-8"))
    return template.render(report=report, width=_WIDTH, height=_HEIGHT, **parts)


def _curves(evaluation: Evaluation) -> Iterator[_Curve]:
    deepest = max(10, *(score.length for score in evaluation.cases))
    marked = sorted(depth for depth in (5, *(10**power for power in range(9))) if depth <= deepest)

    def x(depth: int) -> float:
        return round(_WIDTH * log(depth) / log(deepest), 1)

    for group, averages in evaluation.metrics.items():
        if averages.n:
            points = recall_curve(evaluation.cases, group)
            steps = "".join(f"H{x(depth)}V{_HEIGHT * (1 - recall):.1f}" for depth, recall in points)
            best = evaluation.diagnosis.ceiling[group].means["recall@all"] if evaluation.diagnosis else None
            ticks = [(depth, x(depth)) for depth in marked]
            yield _Curve(f"{group} (n = {averages.n:,})", f"M0 {_HEIGHT}{steps}H{_WIDTH}", ticks, best)
