"""From fused ids to families of documents whose dates qualify."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from esbench.patents.family import family_keys
from esbench.patents.law import CriticalDates, Standing, standing_of
from esbench.patents.publication import Publication
from esbench.search.filters import all_of
from esbench.store import bulk
from esbench.store.bulk import Json
from esbench.store.collection import Collection
from esbench.store.documents import from_card

_MAX_MEMBERS = 5000
_FIRMNESS = {"prior": 0, "unchecked": 0, "P": 1, "E": 2, "undated": 3, "excluded": 4}


@dataclass(frozen=True)
class Candidate:
    """A publication known by its card, which has its numbers and dates but no text."""

    id: str
    card: Publication
    standing: Standing
    digest: str

    @property
    def keys(self) -> set[str]:
        return family_keys(self.card) if self.card.number else {self.id}


def find(collection: Collection, clauses: list[Json], dates: CriticalDates, size: int) -> dict[str, Candidate]:
    body = {"query": all_of(clauses), "size": size, **bulk.values("id", "card", "digest")}
    found = {}
    for hit in bulk.search(collection.client, collection.publications.alias, body)["hits"]["hits"]:
        key, card, digest = (hit["fields"][name][0] for name in ("id", "card", "digest"))
        publication = from_card(card)
        found[key] = Candidate(key, publication, standing_of(publication, dates), digest)
    return found


def with_keys(collection: Collection, keys: Iterable[str], dates: CriticalDates) -> list[Candidate]:
    """Every publication under any of these family or lookup keys, whatever its dates."""
    wanted = sorted(keys)
    return list(find(collection, [{"terms": {"family": wanted}}], dates, _MAX_MEMBERS).values()) if wanted else []


def fold_families(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    """Families in the order of their best members, each keeping its members' order."""
    first_with: dict[str, int] = {}
    leader = list(range(len(candidates)))

    def root(position: int) -> int:
        while leader[position] != position:
            position = leader[position]
        return position

    for position, candidate in enumerate(candidates):
        for key in candidate.keys:
            one, other = sorted((root(position), root(first_with.setdefault(key, position))))
            leader[other] = one
    families: dict[int, list[Candidate]] = {}
    for position, candidate in enumerate(candidates):
        families.setdefault(root(position), []).append(candidate)
    return list(families.values())


def head_of(family: Sequence[Candidate]) -> Candidate:
    """The best-ranked of the members whose dates are firmest."""
    return min(family, key=lambda member: _FIRMNESS[member.standing.category])
