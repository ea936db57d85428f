"""Reciprocal rank fusion."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

_BEST = 5
# Ratios of two distances, so that they hold for any model's scale.
_FAR, _NEAR = 0.3, 0.8
_LEAST_SHARE, _WITHOUT_VECTORS = 0.2, 0.8


@dataclass(frozen=True)
class RankedList:
    """What one retriever found: publication ids, best first.

    `places` gives a dense list's best passage for each id, and `distances` theirs. `query` is for the search log.
    Lists of one `group` ask the same question, so a document counts only in the one that gives it most.
    """

    name: str
    weight: float
    ids: Sequence[str]
    places: Mapping[str, str] = field(default_factory=dict)
    terms: Mapping[str, float] = field(default_factory=dict)
    query: str = ""
    group: str = ""
    is_foreign: bool = False
    distances: Sequence[float] = ()


def balanced(lists: Sequence[RankedList]) -> list[RankedList]:
    """The lists, with the other languages' weighted by how near their best documents are, against everyone's best.

    A list of other-language documents always has a first, even when none of them is on the subject.
    """
    near = {one.is_foreign: fmean(one.distances[:_BEST]) for one in reversed(lists) if one.distances}
    share = _WITHOUT_VECTORS
    if len(near) == 2:
        ratio = near[False] / near[True] if near[True] > 0 else 1
        share = min(max((ratio - _FAR) / (_NEAR - _FAR), _LEAST_SHARE), 1)
    return [replace(one, weight=one.weight * share) if one.is_foreign else one for one in lists]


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
