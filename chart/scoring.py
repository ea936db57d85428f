"""How well a reference discloses a feature, from 0 to 1, and the verdict that a score earns.

The thresholds are measured in docs/charts.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from esbench.chart.reading import Reading, Scores
from esbench.chart.results import ValueCheck, Verdict
from esbench.chart.terms import Term

STRONG = 0.75
PARTIAL = 0.35
CANDIDATE = 0.722
# A value with a unit says as much as two words.
VALUE_WEIGHT = 2.0
_VALUE_CREDIT = {"inside": 1.0, "overlaps": 0.8, "outside": 0.2, None: 0.0}


@dataclass(frozen=True)
class WordScores:
    """The share of a feature's words that each passage holds, and that the reference holds anywhere."""

    passages: Scores
    anywhere: float

    @property
    def combined(self) -> Scores:
        """A description spreads one feature over paragraphs, so the rest of it counts for half."""
        return (self.passages + self.anywhere) / 2 * (self.passages > 0)


def word_scores(reading: Reading, terms: Sequence[Term], synonyms: Sequence[Term]) -> WordScores:
    """A synonym stands in for words that a passage lacks, up to its own weight."""
    total = sum(term.weight for term in terms)
    held, anywhere = np.zeros(len(reading.passages)), 0.0
    for term in (*terms, *synonyms):
        credits = reading.credits(term) * term.weight
        held += credits
        # Two words that merely meet somewhere in a long text are no pair.
        anywhere += 0 if term.is_pair and credits.max() < term.weight else credits.max()
    return WordScores(np.minimum(held / (total or 1), 1), min(anywhere / (total or 1), 1))


def with_values(score: float, weight: float, values: Sequence[ValueCheck]) -> float:
    """The score of words that weigh `weight`, with the claimed values counted in. A wider range is half a hit.

    A value counts only as far as the words around it agree, or any length would answer a thickness.
    """
    credits = [0.5 if value.wider else _VALUE_CREDIT[value.relation] for value in values]
    agreement = min(1, score / STRONG) if weight else 1
    return (score * weight + VALUE_WEIGHT * agreement * sum(credits)) / (weight + VALUE_WEIGHT * len(values) or 1)


def verdict_of(score: float, values: Sequence[ValueCheck]) -> Verdict:
    """A feature with a value is strong only if the quote has one that meets it."""
    if round(score, 4) >= STRONG and all(
        value.relation in ("inside", "overlaps") and not value.wider for value in values
    ):
        return "strong"
    return "partial" if score >= PARTIAL else "not_found"
