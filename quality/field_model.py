"""All that is learned for one field: word vectors, the two networks, and the controls that they are held against."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Self, TypeVar

import numpy as np

from esbench.patents.paper_portfolio import RatedPatent
from esbench.quality.indicators import IndicatorModels
from esbench.quality.own_text import TextModel
from esbench.quality.paper_networks import HIGHEST, LOWEST, PaperNetworks
from esbench.quality.results import PaperScore, PatentScore
from esbench.quality.similar import Library, Likeness, Similar
from esbench.quality.vectors import WordVectors, train_vectors
from esbench.quality.wmd import Scale

_Item = TypeVar("_Item")
_FEWEST_WITH_INDICATORS = 5


@dataclass(frozen=True)
class FieldModel:
    """`with_papers` of the `patents` that it was trained on kept a paper."""

    vectors: WordVectors
    scale: Scale
    networks: PaperNetworks
    shuffled: PaperNetworks
    median: float
    own_text: TextModel
    indicators: IndicatorModels | None
    patents: int
    with_papers: int

    @classmethod
    def train(
        cls,
        patents: Sequence[RatedPatent],
        library: Library,
        threshold: float,
        weights: Sequence[float],
        seed: int,
        step: Callable[[], None],
    ) -> Self:
        """The field's texts are its patents and their candidate papers. `step` is called for each patent searched."""
        scores = np.array([patent.score for patent in patents], dtype=float)
        texts = [library.splitter.words(patent.text) for patent in patents]
        candidates = []
        for patent in patents:
            candidates.append(library.candidates(patent))
            step()
        papers = sorted(set().union(*candidates))
        vectors = train_vectors([*texts, *map(library.words, papers)], seed)
        likeness = Likeness(library, vectors)
        worded = [likeness.of_patent(patent) for patent, text in zip(patents, texts, strict=True) if text]
        scale = Scale.measure(worded, list(map(likeness.of_paper, papers)) or worded, seed)
        kept = [likeness.kept(patent, ids, scale, threshold) for patent, ids in zip(patents, candidates, strict=True)]
        sets, targets = [each for each in kept if each], scores[[bool(each) for each in kept]].tolist()
        rated = {at: patent.indicators for at, patent in enumerate(patents) if patent.indicators}
        indicators = None
        if len(rated) >= _FEWEST_WITH_INDICATORS:
            indicators = IndicatorModels.train(list(rated.values()), scores[list(rated)], weights, seed)
        real, shuffled = (PaperNetworks.train(each, targets, seed) for each in (sets, _shuffled(sets, seed)))
        own_text = TextModel.train(texts, scores)
        return cls(
            vectors, scale, real, shuffled, median(scores.tolist()), own_text, indicators, len(patents), len(sets)
        )

    def score(
        self, patents: Sequence[RatedPatent], library: Library, threshold: float, seed: int, step: Callable[[], None]
    ) -> list[PatentScore]:
        """Each patent's score from its papers, with what every control gives it."""
        likeness = Likeness(library, self.vectors)
        kept: list[tuple[Similar, ...]] = []
        for patent in patents:
            kept.append(likeness.kept(patent, library.candidates(patent), self.scale, threshold))
            step()
        strangers = iter(_shuffled([each for each in kept if each], seed))
        scored = []
        for patent, papers in zip(patents, kept, strict=True):
            controls = {"median": self.median, "own_text": self.own_text.predict(library.splitter.words(patent.text))}
            if predictions := self.networks.predict(papers):
                controls["shuffled"] = fmean(self.shuffled.predict(next(strangers)))
            if self.indicators and patent.indicators:
                controls |= self.indicators.predict(patent.indicators)
            behind = tuple(
                PaperScore(one.paper, one.similarity, one.match, one.is_own, prediction)
                for one, prediction in zip(papers, predictions, strict=False)
            )
            held = {name: min(max(value, LOWEST), HIGHEST) for name, value in controls.items()}
            cause = "" if behind else _UNTRAINED if papers else f"No paper is more similar than {threshold:g}."
            scored.append(PatentScore(patent, behind, held, cause))
        return scored


_UNTRAINED = "No patent kept a paper in training, so the field has no network; train with a lower --threshold."


def _shuffled(items: Sequence[_Item], seed: int) -> list[_Item]:
    return [items[at] for at in np.random.default_rng(seed).permutation(len(items))]
