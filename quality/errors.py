"""The errors of the method and of each control, on the same patents."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from esbench.quality.results import Errors, Interval, PatentScore
from esbench.quality.vectors import Floats

_RESAMPLES = 1000
# Fewer patents than this give an interval that means nothing.
_FEWEST_TO_BEAT = 10


def errors_of(patents: Sequence[PatentScore], seed: int) -> dict[str, Errors]:
    """Only patents that have a score count, for every model alike."""
    scored = [patent for patent in patents if patent.papers]
    predictions = [{"method": patent.score, **patent.controls} for patent in scored]
    errors = {}
    for name in dict.fromkeys(name for each in predictions for name in each):
        rows = [
            (patent.patent.score, each[name], each["method"])
            for patent, each in zip(scored, predictions, strict=True)
            if name in each
        ]
        errors[name] = _errors(*np.array(rows, dtype=float).T, seed=seed)
    return errors


def _errors(truth: Floats, predicted: Floats, method: Floats, *, seed: int) -> Errors:
    draws = np.random.default_rng(seed).integers(len(truth), size=(_RESAMPLES, len(truth)))
    absolute = np.abs(predicted - truth)
    gain = _interval((absolute - np.abs(method - truth))[draws].mean(axis=1))
    spearman, resampled = _spearman(truth[None], predicted[None]), _spearman(truth[draws], predicted[draws])
    return Errors(
        n=len(truth),
        mean=float(absolute.mean()),
        mean_interval=_interval(absolute[draws].mean(axis=1)),
        least=float(absolute.min()),
        greatest=float(absolute.max()),
        spearman=float(spearman[0]) if len(spearman) else None,
        spearman_interval=_interval(resampled) if len(resampled) else None,
        beaten=len(truth) >= _FEWEST_TO_BEAT and gain[0] > 0,
    )


def _spearman(one: Floats, other: Floats) -> Floats:
    """For each pair of rows in which neither is constant."""
    first, second = (rankdata(rows, axis=1) - (rows.shape[1] + 1) / 2 for rows in (one, other))
    spread = np.sqrt((first**2).sum(axis=1) * (second**2).sum(axis=1))
    correlations: Floats = (first * second).sum(axis=1)[spread > 0] / spread[spread > 0]
    return correlations


def _interval(values: Floats) -> Interval:
    low, high = np.percentile(values, (2.5, 97.5))
    return float(low), float(high)
