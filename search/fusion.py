"""Reciprocal rank fusion."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class RankedList:
    """What one retriever found: publication ids, best first.

    `places` gives a dense list's best passage for each id, and `query` says what was asked, for the search log.
    Lists of one `group` ask the same question, so a document counts only in the one that gives it most.
    """

    name: str
    weight: float
    ids: Sequence[str]
    places: Mapping[str, str] = field(default_factory=dict)
    terms: Mapping[str, float] = field(default_factory=dict)
    query: str = ""
    group: str = ""


def contributions(lists: Iterable[RankedList], k: float) -> dict[str, dict[str, float]]:
    """For each id, what each list adds to its score: weight / (k + rank)."""
    best: dict[str, dict[str, tuple[float, str]]] = defaultdict(dict)
    for ranked in lists:
        group = ranked.group or ranked.name
        for rank, key in enumerate(ranked.ids, 1):
            part = (ranked.weight / (k + rank), ranked.name)
            best[key][group] = max(part, best[key].get(group, part))
    return {key: {name: part for part, name in groups.values()} for key, groups in best.items()}


def fuse(lists: Iterable[RankedList], k: float) -> list[tuple[str, float]]:
    """Ids with the sum of their contributions, best first. Ties go by number.

    Fusion runs in the client because the server's `rrf` retriever needs a paid licence.
    """
    scores = ((key, sum(parts.values())) for key, parts in contributions(lists, k).items())
    return sorted(scores, key=lambda item: (-item[1], item[0]))
