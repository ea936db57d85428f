"""Intervals and tests over cases. All are seeded: the same input gives the same figure."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2_000
SIGN_FLIPS = 20_000
_BATCH = 200

Interval = tuple[float, float]


def bootstrap_intervals(values: NDArray[np.float64], seed: int) -> list[Interval | None]:
    """The 95% percentile interval of each column's mean, resampling the rows. One row has no interval."""
    cases, columns = values.shape
    if cases < 2:
        return [None] * columns
    generator = np.random.default_rng(seed)
    means = []
    for _ in range(RESAMPLES // _BATCH):
        draws = generator.integers(cases, size=(_BATCH, cases))
        counts = np.array([np.bincount(draw, minlength=cases) for draw in draws], dtype=np.float64)
        means.append(counts @ values / cases)
    # Rounded, since the order in which a matrix product adds differs between machines.
    lows, highs = np.quantile(np.concatenate(means), [0.025, 0.975], axis=0).round(12).tolist()
    return list(zip(lows, highs, strict=True))


def randomisation_test(differences: NDArray[np.float64], seed: int) -> float:
    """The two-sided p-value of paired differences: how often random signs give a sum as far from 0.

    It is exact when there are no more sign patterns than `SIGN_FLIPS`.
    """
    changed = differences[differences != 0]
    count = len(changed)
    threshold = abs(changed.sum()) - 1e-9

    def extreme(bits: NDArray[np.int64]) -> int:
        return int((abs((2 * bits - 1) @ changed) >= threshold).sum())

    if (patterns := 1 << count) <= SIGN_FLIPS:
        return extreme(np.arange(patterns)[:, None] >> np.arange(count) & 1) / patterns
    generator = np.random.default_rng(seed)
    found = sum(extreme(generator.integers(2, size=(_BATCH, count))) for _ in range(SIGN_FLIPS // _BATCH))
    return (found + 1) / (SIGN_FLIPS + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: the chance of any false finding among all the tests stays within the level."""
    corrected, floor = [1.0] * len(p_values), 0.0
    for step, test in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = corrected[test] = min(1.0, max(floor, (len(p_values) - step) * p_values[test]))
    return corrected
