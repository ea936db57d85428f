"""The two networks that predict a patent's score from one paper: by its own author or institution, or by others."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from esbench.quality.network import Network, train_network
from esbench.quality.similar import Similar

_HIDDEN = (16, 8)
_SETS = ("own", "others")
LOWEST, HIGHEST = 0.1, 100.0


@dataclass(frozen=True)
class PaperNetworks:
    """A set that had no paper in training has no network, and its papers go to the other set's."""

    networks: Mapping[str, Network]

    @classmethod
    def train(cls, papers: Sequence[Sequence[Similar]], scores: Sequence[float], seed: int) -> Self:
        """Each paper is trained towards the score of the patent that kept it."""
        networks = {}
        for name in _SETS:
            members = [(at, one) for at, kept in enumerate(papers) for one in kept if _set_of(one) == name]
            if members:
                rows = np.array([_inputs(one, name) for _, one in members])
                patents = [at for at, _ in members]
                networks[name] = train_network(rows, np.array(scores)[patents], patents, _HIDDEN, seed)
        return cls(networks)

    def predict(self, papers: Sequence[Similar]) -> list[float]:
        """A score for each paper. It is empty if no paper was kept in training."""
        if not self.networks:
            return []
        names = [name if (name := _set_of(one)) in self.networks else next(iter(self.networks)) for one in papers]
        return [
            float(np.clip(self.networks[name].predict(np.array([_inputs(one, name)]))[0], LOWEST, HIGHEST))
            for one, name in zip(papers, names, strict=True)
        ]

    def to_record(self) -> dict[str, Any]:
        return {name: network.to_record() for name, network in self.networks.items()}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        return cls({name: Network.from_record(record[name]) for name in _SETS if name in record})


def _set_of(similar: Similar) -> str:
    return "own" if similar.is_own else "others"


def _inputs(similar: Similar, name: str) -> list[float]:
    paper = similar.paper
    counts = [math.nan if value is None else math.log1p(value) for value in (paper.impact, paper.citations)]
    year = paper.published.year if paper.published else math.nan
    return [similar.similarity, year, *counts, *([similar.author_factor] if name == "others" else [])]
