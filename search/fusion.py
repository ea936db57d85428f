"""Reciprocal rank fusion."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class RankedList:
    """What one retriever found: publication ids, best first.

    `places` gives a dense list's best passage for each id, and `query` says what was asked, for the search log.
    """

    name: str
    weight: float
    ids: Sequence[str]
    scores: Sequence[float] = ()
    places: Mapping[str, str] = field(default_factory=dict)
    terms: Mapping[str, float] = field(default_factory=dict)
    query: str = ""


def fuse(lists: Iterable[RankedList], k: float) -> list[tuple[str, float]]:
    """Ids with their scores, best first: a document scores the sum of weight / (k + rank). Ties go by number.

    Fusion runs in the client because the server's `rrf` retriever needs a paid licence.
    """
    scores: dict[str, float] = defaultdict(float)
    for ranked in lists:
        for rank, key in enumerate(ranked.ids, 1):
            scores[key] += ranked.weight / (k + rank)
    return sorted(scores.items(), key=lambda item: (-item[1], item[0]))
