"""The three models that score a patent from its own four indicators: AHP, a BP network, a hesitant fuzzy soft set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Self

import numpy as np

from esbench.patents.paper_portfolio import Indicators
from esbench.quality.hesitant import hesitant_score
from esbench.quality.network import Network, train_network
from esbench.quality.vectors import Floats

_HIDDEN = (9,)
# A degree of 1 on any indicator would make the hesitant average 1 whatever the others are.
_DEGREES = (0.05, 0.95)


@dataclass(frozen=True)
class IndicatorModels:
    """`ranges` holds each indicator's least and greatest value in training.

    AHP and the soft set give an index, not a score. `lines` holds the slope and intercept that best turn each into
    the training scores, so that neither loses merely for its scale.
    """

    weights: Sequence[float]
    ranges: Sequence[Sequence[float]]
    lines: Mapping[str, Sequence[float]]
    network: Network

    @classmethod
    def train(cls, patents: Sequence[Indicators], scores: Floats, weights: Sequence[float], seed: int) -> Self:
        ranges = [(min(map(min, cells)), max(map(max, cells))) for cells in zip(*patents, strict=True)]
        indices = [_indices(patent, ranges, weights) for patent in patents]
        lines = {name: _line(np.array([index[name] for index in indices]), scores) for name in indices[0]}
        return cls(weights, ranges, lines, train_network(_means(patents), scores, range(len(scores)), _HIDDEN, seed))

    def predict(self, patent: Indicators) -> dict[str, float]:
        indices = _indices(patent, self.ranges, self.weights)
        scores = {name: slope * indices[name] + intercept for name, (slope, intercept) in self.lines.items()}
        return scores | {"bp_network": float(self.network.predict(_means([patent]))[0])}

    def to_record(self) -> dict[str, Any]:
        return vars(self) | {"network": self.network.to_record()}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        return cls(record["weights"], record["ranges"], record["lines"], Network.from_record(record["network"]))


def _indices(patent: Indicators, ranges: Sequence[Sequence[float]], weights: Sequence[float]) -> dict[str, float]:
    degrees = [np.interp(values, ends, _DEGREES).tolist() for values, ends in zip(patent, ranges, strict=True)]
    return {"ahp": fmean(map(fmean, degrees), weights), "hesitant_fuzzy": hesitant_score(degrees, weights)}


def _means(patents: Sequence[Indicators]) -> Floats:
    return np.array([list(map(fmean, patent)) for patent in patents])


def _line(index: Floats, scores: Floats) -> tuple[float, float]:
    slope = float(np.cov(index, scores, bias=True)[0, 1] / index.var()) if np.ptp(index) else 0.0
    return slope, float(scores.mean() - slope * index.mean())
