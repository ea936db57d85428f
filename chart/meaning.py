"""Likeness of meaning, from the embedding model: for other languages, and for other words."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from esbench.chart.reading import Reading, Scores
from esbench.chart.terms import UNRELATED

if TYPE_CHECKING:
    from esbench.embed.cache import Vectors
    from esbench.embed.encoder import Encoder

# How far from an unrelated sentence towards the same text a likeness starts to count, and counts in full.
_FROM, _FULL = 0.2, 0.7


class Meaning:
    """The model loads, and a reference is embedded, only when a feature needs it."""

    def __init__(self, encoder: Callable[[], "Encoder"]) -> None:
        self._open = encoder
        self._references: dict[Reading, Vectors] = {}
        self._features: dict[str, Vectors] = {}

    @property
    def model(self) -> str:
        return self._encoder.model.name if self._references else ""

    def scores(self, feature: str, reading: Reading) -> Scores:
        """From 0 to 1 for each passage. Cosines differ between models, so unrelated sentences set the zero."""
        if reading not in self._references:
            quotes = [passage.quote(reading.publication) for passage in reading.passages]
            self._references[reading] = self._encoder.encode_documents(quotes)
        if feature not in self._features:
            vector = self._encoder.encode_queries(self._encoder.pieces(feature) or [feature]).mean(axis=0)
            self._features[feature] = vector / np.linalg.norm(vector)
        vector = self._features[feature]
        floor = float(np.median(self._unrelated @ vector))
        likeness = (self._references[reading] @ vector - floor) / (1 - floor)
        scores: Scores = np.clip((likeness.astype(np.float64) - _FROM) / (_FULL - _FROM), 0, 1)
        return scores

    @cached_property
    def _encoder(self) -> "Encoder":
        return self._open()

    @cached_property
    def _unrelated(self) -> "Vectors":
        return self._encoder.encode_documents(UNRELATED)
