"""The analytic hierarchy process (Saaty): weights from judgements of criteria, a pair at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from esbench.errors import InputError

ACCEPTED_RATIO = 0.1
# Saaty's mean consistency index of random judgements, by the number of criteria.
_RANDOM_INDEX = {3: 0.58, 4: 0.90}


@dataclass(frozen=True)
class Priorities:
    """`weights` add up to 1. Judgements with a `consistency_ratio` over 0.1 contradict each other too much to trust."""

    weights: tuple[float, ...]
    consistency_ratio: float


def priorities(judgements: Sequence[float], criteria: int) -> Priorities:
    """The principal eigenvector of the matrix whose upper triangle, row by row, is `judgements`."""
    above = np.triu_indices(criteria, 1)
    # 0.11 lets one ninth be written as a decimal.
    if len(judgements) != len(above[0]) or not all(0.11 <= judgement <= 9 for judgement in judgements):
        raise InputError(f"AHP needs {len(above[0])} judgements, each from 1/9 to 9; give one for each pair.")
    matrix = np.ones((criteria, criteria))
    matrix[above] = judgements
    matrix[above[::-1]] = 1 / np.array(judgements)
    values, vectors = np.linalg.eig(matrix)
    principal = values.real.argmax()
    weights = vectors[:, principal].real / vectors[:, principal].real.sum()
    index = max(0.0, float(values[principal].real) - criteria) / (criteria - 1)
    return Priorities(tuple(weights.tolist()), index / _RANDOM_INDEX[criteria])
