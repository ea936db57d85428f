"""One system's lists against the evidence: each case's ranks, then the macro averages."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import fsum

import numpy as np

from esbench.errors import InputError
from esbench.evaluate.cases import Case
from esbench.evaluate.matching import Matcher, country_of
from esbench.evaluate.metrics import measure
from esbench.evaluate.uncertainty import Interval, bootstrap_intervals

GROUPS = ("core", "all", "新颖性", "创造性", "secondary", "domestic", "foreign")
UNKNOWN = "(none)"


@dataclass(frozen=True)
class Reference:
    """One document of a case's evidence, and its rank in the list once duplicates are gone."""

    number: str
    key: str
    groups: tuple[str, ...]
    rank: int | None


@dataclass(frozen=True)
class CaseScore:
    """`metrics` has only the groups in which the case has evidence. `length` counts distinct documents."""

    case: Case
    length: int
    references: tuple[Reference, ...]
    metrics: Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class Averages:
    """The macro averages over the `n` cases that have evidence in a group, and their 95% intervals. None if n is 0."""

    n: int
    means: Mapping[str, float | None]
    intervals: Mapping[str, Interval | None]


def score_case(case: Case, numbers: Sequence[str], matcher: Matcher, depths: Sequence[int]) -> CaseScore:
    ranking = dict.fromkeys(matcher.keys(numbers))
    ranks = dict(zip(ranking, range(1, len(ranking) + 1), strict=True))
    spellings: dict[str, str] = {}
    groups: dict[str, dict[str, None]] = {}
    for group, evidence in evidence_groups(case).items():
        for number, key in zip(evidence, matcher.keys(evidence), strict=True):
            spellings.setdefault(key, number)
            groups.setdefault(key, {})[group] = None
    references = tuple(Reference(number, key, tuple(groups[key]), ranks.get(key)) for key, number in spellings.items())
    metrics = {}
    for group in GROUPS:
        if members := [reference for reference in references if group in reference.groups]:
            found = sorted(member.rank for member in members if member.rank)
            metrics[group] = measure_group(group, found, len(members), depths)
    return CaseScore(case, len(ranks), references, metrics)


def measure_group(group: str, ranks: Sequence[int], relevant: int, depths: Sequence[int]) -> dict[str, float]:
    return measure(ranks, relevant, depths, combination=group == "创造性")


def average(scores: Iterable[CaseScore], depths: Sequence[int], seed: int) -> dict[str, Averages]:
    # Sorted, so that the order of a file's rows does not change an interval.
    ordered = sorted(scores, key=lambda score: score.case.id)
    averages = {}
    for group in GROUPS:
        names = list(measure_group(group, [], 1, depths))
        rows = [list(score.metrics[group].values()) for score in ordered if group in score.metrics]
        values = np.array(rows, dtype=np.float64).reshape(len(rows), len(names))
        means = [fsum(column) / len(rows) if rows else None for column in values.T.tolist()]
        intervals = bootstrap_intervals(values, seed)
        averages[group] = Averages(
            len(rows), dict(zip(names, means, strict=True)), dict(zip(names, intervals, strict=True))
        )
    return averages


def recall_curve(scores: Iterable[CaseScore], group: str) -> list[tuple[int, float]]:
    """The group's mean recall at each depth where it rises."""
    cases = [[one for one in score.references if group in one.groups] for score in scores if group in score.metrics]
    gains: dict[int, float] = defaultdict(float)
    for references in cases:
        for reference in references:
            if reference.rank:
                gains[reference.rank] += 1 / len(references) / len(cases)
    depths = sorted(gains)
    return list(zip(depths, accumulate(gains[depth] for depth in depths), strict=True))


def slice_by(scores: Sequence[CaseScore], column: str) -> dict[str, list[CaseScore]]:
    columns = dict.fromkeys(name for score in scores for name in score.case.attributes)
    if column not in columns:
        raise InputError(f"The cases have no column {column} to slice by; choose from {', '.join(columns)}.")
    slices: dict[str, list[CaseScore]] = {}
    for score in scores:
        slices.setdefault(score.case.attributes.get(column) or UNKNOWN, []).append(score)
    return dict(sorted(slices.items(), key=lambda item: (item[0] == UNKNOWN, item[0])))


def checked_depths(depths: Iterable[int]) -> tuple[int, ...]:
    """The benchmark's own cut, 5, is always among them."""
    chosen = tuple(sorted({5, *depths}))
    if chosen[0] < 1:
        raise InputError(f"A depth of {chosen[0]} cuts every result; use 1 or more.")
    return chosen


def evidence_groups(case: Case) -> dict[str, Sequence[str]]:
    """The labelled groups, and all evidence split by whether the case's own office published it."""
    origins: dict[str, list[str]] = {"domestic": [], "foreign": []}
    for number in case.evidence.get("all", ()):
        if case.country and (country := country_of(number)):
            origins["domestic" if country == case.country else "foreign"].append(number)
    return {**case.evidence, **origins}
