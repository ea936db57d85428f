"""Systems against a baseline, case by case."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from math import fsum
from typing import Any

import numpy as np

from esbench.errors import InputError
from esbench.evaluate.matching import MATCH_RULES, Match
from esbench.evaluate.metrics import BENCHMARK_MEASURES
from esbench.evaluate.report import FORMAT_VERSION, Evaluation
from esbench.evaluate.uncertainty import Interval, bootstrap_intervals, holm, randomisation_test

LEVEL = 0.05


@dataclass(frozen=True)
class Difference:
    """One system less the baseline on one measure, over the `n` cases with evidence in the group."""

    system: str
    group: str
    measure: str
    n: int
    baseline_mean: float
    mean: float
    difference: float
    interval: Interval | None
    p: float
    p_holm: float
    won: tuple[str, ...]
    lost: tuple[str, ...]

    @property
    def significant(self) -> bool:
        return self.p_holm < LEVEL


@dataclass(frozen=True)
class Comparison:
    """Paired differences from the first system. `p_holm` is corrected for all of `differences` together."""

    baseline: str
    match: Match
    seed: int
    mean_lengths: Mapping[str, float]
    differences: tuple[Difference, ...]
    unknown_cases: Mapping[str, tuple[str, ...]]
    notes: tuple[str, ...]

    def to_record(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "baseline": self.baseline,
            "match": self.match,
            "match_rule": MATCH_RULES[self.match],
            "seed": self.seed,
            "mean_lengths": dict(self.mean_lengths),
            "differences": [asdict(row) | {"significant": row.significant} for row in self.differences],
            "unknown_cases": dict(self.unknown_cases),
            "notes": list(self.notes),
        }


def compare_evaluations(evaluations: Sequence[Evaluation], metrics: Sequence[tuple[str, str]]) -> Comparison:
    """`metrics` are pairs of group and measure; with none, the benchmark's eight, less a group without cases."""
    baseline, *systems = evaluations
    groups = [group for group in ("core", "all") if baseline.metrics[group].n]
    chosen = list(dict.fromkeys(metrics)) or [(group, name) for group in groups for name in BENCHMARK_MEASURES]
    for group, name in chosen:
        _check(baseline, group, name)
    rows = [_difference(baseline, system, group, name) for system in systems for group, name in chosen]
    corrected = holm([row.p for row in rows])
    return Comparison(
        baseline=baseline.name,
        match=baseline.match,
        seed=baseline.seed,
        mean_lengths={evaluation.name: evaluation.mean_length for evaluation in evaluations},
        differences=tuple(replace(row, p_holm=p) for row, p in zip(rows, corrected, strict=True)),
        unknown_cases={one.name: one.unknown_cases for one in evaluations if one.unknown_cases},
        notes=_notes(evaluations),
    )


def _check(baseline: Evaluation, group: str, name: str) -> None:
    if group not in baseline.metrics:
        raise InputError(f"{group!r} is not a group of evidence; choose from {', '.join(baseline.metrics)}.")
    averages = baseline.metrics[group]
    if name not in averages.means:
        raise InputError(f"{name!r} is not a measure of {group}; choose from {', '.join(averages.means)}.")
    if not averages.n:
        raise InputError(f"No case has {group} evidence to compare on; choose another group.")


def _difference(baseline: Evaluation, system: Evaluation, group: str, name: str) -> Difference:
    before, after = (
        {score.case.id: score.metrics[group][name] for score in evaluation.cases if group in score.metrics}
        for evaluation in (baseline, system)
    )
    # Equal scores reached by different sums can differ in the last bit, which is no win.
    changes = {case: round(after[case] - before[case], 12) for case in before}
    values = np.array([changes[case] for case in sorted(changes)])
    baseline_mean, mean = fsum(before.values()) / len(before), fsum(after.values()) / len(after)
    p = randomisation_test(values, baseline.seed)
    by_size = sorted(changes, key=lambda case: -abs(changes[case]))
    return Difference(
        system=system.name,
        group=group,
        measure=name,
        n=len(changes),
        baseline_mean=baseline_mean,
        mean=mean,
        difference=mean - baseline_mean,
        interval=bootstrap_intervals(values[:, None], baseline.seed)[0],
        p=p,
        p_holm=p,
        won=tuple(case for case in by_size if changes[case] > 0),
        lost=tuple(case for case in by_size if changes[case] < 0),
    )


def _notes(evaluations: Sequence[Evaluation]) -> tuple[str, ...]:
    shared = [note for note in evaluations[0].notes if all(note in other.notes for other in evaluations)]
    own = [f"{one.name}: {note}" for one in evaluations for note in one.notes if note not in shared]
    lengths = [evaluation.mean_length for evaluation in evaluations]
    if max(lengths) > 1.1 * min(lengths):
        shared.append("The lists differ in length, and @all rewards the longer; compare at a fixed depth too.")
    return (*shared, *own)
