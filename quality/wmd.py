"""Word Mover's Distance between keyword distributions (Kusner et al., 2015), and the similarity made from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import ot

from esbench.quality.keywords import Keywords
from esbench.quality.vectors import Floats, WordVectors

# Chosen so that 0.8 parts papers on a patent's own invention from unrelated ones; see docs/quality.md.
_STEEPNESS = 5
_SAMPLED_PAIRS = 500
# Rounding must not let a bound pass the distance that it bounds.
_SLACK = 1e-6


@dataclass(frozen=True)
class Distribution:
    """A document as weights, which add up to 1, on the unit vectors of its keywords."""

    vectors: Floats
    weights: Floats
    centroid: Floats

    @classmethod
    def of(cls, keywords: Keywords, vectors: WordVectors) -> Self:
        points = vectors.of(list(keywords))
        weights = np.array(list(keywords.values()), dtype=np.float64) / sum(keywords.values())
        return cls(points, weights, weights @ points)


def distance(one: Distribution, other: Distribution) -> float:
    """The least cost of moving one's weights onto the other's, a move costing its Euclidean length."""
    return _transport(one, other, _costs(one, other))


def within(query: Distribution, others: Sequence[Distribution], limit: float) -> dict[int, float]:
    """The position and distance of each of `others` that is nearer than `limit`.

    Two lower bounds spare most of the exact solutions and never change the answer: the distance between centroids,
    and the cost when each word of one side moves whole to its nearest word of the other.
    """
    if not others:
        return {}
    apart = np.linalg.norm(np.array([other.centroid for other in others]) - query.centroid, axis=1)
    near = {}
    for position in np.flatnonzero(apart < limit + _SLACK).tolist():
        other = others[position]
        costs = _costs(query, other)
        relaxed = max(query.weights @ costs.min(axis=1), other.weights @ costs.min(axis=0))
        if relaxed < limit + _SLACK and (exact := _transport(query, other, costs)) < limit:
            near[position] = exact
    return near


@dataclass(frozen=True)
class Scale:
    """Similarity is 1 - (distance / unrelated)^5: 1 for the same keywords, 0 from the distance of a random pair on.

    Distances grow or shrink with the field's vectors, so only a ratio lets one threshold serve every field.
    """

    unrelated: float

    @classmethod
    def measure(cls, patents: Sequence[Distribution], papers: Sequence[Distribution], seed: int) -> Self:
        """From the median distance of patents and papers paired at random."""
        pairs = np.random.default_rng(seed).integers((len(patents), len(papers)), size=(_SAMPLED_PAIRS, 2))
        return cls(max(_SLACK, float(np.median([distance(patents[i], papers[j]) for i, j in pairs]))))

    def similarity(self, distance: float) -> float:
        return max(0.0, 1 - (distance / self.unrelated) ** _STEEPNESS)

    def limit(self, similarity: float) -> float:
        """The distance below which papers are more similar than this."""
        return float(self.unrelated * (1 - similarity) ** (1 / _STEEPNESS))


def _costs(one: Distribution, other: Distribution) -> Floats:
    costs: Floats = np.sqrt(np.maximum(2 - 2 * one.vectors @ other.vectors.T, 0))
    return costs


def _transport(one: Distribution, other: Distribution, costs: Floats) -> float:
    return float(ot.emd2(one.weights, other.weights, costs, check_marginals=False, center_dual=False))
