"""Retrievers: each takes the same `Scope` and gives a `RankedList`."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING

from esbench.search import terms
from esbench.search.filters import all_of, none_of
from esbench.search.fusion import RankedList
from esbench.search.query import Query
from esbench.search.ranking import Retriever
from esbench.search.translation import Translator
from esbench.store import bulk
from esbench.store.bulk import Json
from esbench.store.collection import Collection

if TYPE_CHECKING:
    from esbench.embed.cache import Vectors
    from esbench.embed.encoder import Encoder

_MAX_K = 10_000
_CANDIDATES = 600
# The graph's 8-bit vectors find the neighbours but misplace some, so the full vectors put them in order.
_RESCORED = {"rescore_vector": {"oversample": 1}}


@dataclass
class Scope:
    """The query and where to look: clauses for each part of the index, and how many documents a list should hold."""

    collection: Collection
    query: Query
    publications: list[Json]
    passages: list[Json]
    depth: int
    translator: Translator
    encoder: Callable[[], "Encoder"]
    _vector: "Vectors | None" = field(default=None, init=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)

    @property
    def vector(self) -> "Vectors":
        """Worked out once, though the dense retrievers all ask at the same time."""
        with self._lock:
            if self._vector is None:
                encoder = self.encoder()
                self._vector = encoder.encode_queries(encoder.pieces("\n".join(self.query.claims))).mean(axis=0)
            return self._vector


def retrieve(retriever: Retriever, scope: Scope) -> RankedList:
    other = [none_of([{"term": {"script": scope.query.script}}])] if retriever.documents == "other-language" else []
    found = _bm25(retriever, scope, other) if retriever.method == "bm25" else _dense(retriever, scope, other)
    return replace(found, group=retriever.method, is_foreign=bool(other))


def nearest_passages(
    collection: Collection, vector: "Vectors", clauses: list[Json], depth: int, *, one_each: bool = False
) -> dict[str, tuple[str, float]]:
    """The nearest `depth` publications, each with its best passage's place and distance.

    One long patent can fill a list of passages, so k rises until there are enough publications. At the server's
    limit for k, the search goes on without those already found.
    """
    assert collection.passages
    k = min(depth * (1 if one_each else 3), _MAX_K)
    found: dict[str, tuple[str, float]] = {}
    rest: list[Json] = []
    while True:
        knn = {"field": "vector", "query_vector": vector.tolist(), "k": k, "num_candidates": max(k, _CANDIDATES)}
        body = {"knn": knn | _RESCORED | {"filter": all_of(clauses + rest)}, "size": k, **bulk.values("id", "place")}
        # Not the alias: after a reindex it may name the vectors of another model.
        hits = bulk.search(collection.client, collection.passages.index, body)["hits"]["hits"]
        for hit in hits:
            found.setdefault(hit["fields"]["id"][0], (hit["fields"]["place"][0], 1 - hit["_score"]))
        if len(found) >= depth or len(hits) < k:
            return dict(islice(found.items(), depth))
        if k == _MAX_K:
            rest = [none_of([{"terms": {"id": list(found)}}])]
        k = min(k * 4, _MAX_K)


def _bm25(retriever: Retriever, scope: Scope, other: list[Json]) -> RankedList:
    client, part, texts = scope.collection.client, scope.collection.publications, scope.query.texts
    if other:
        found = terms.translated(client, part, texts, scope.translator, to_chinese=scope.query.script == "latin")
    else:
        found = terms.analyse(client, part, texts)
    if not (chosen := terms.chosen(found)):
        return RankedList(retriever.name, retriever.weight, ())
    ids = bulk.ranked(client, part.index, terms.query(chosen, scope.publications + other), scope.depth)
    weights = {term.text: term.weight * term.idf for term in chosen if term.idf}
    return RankedList(retriever.name, retriever.weight, ids, terms=weights, query=terms.describe(chosen))


def _dense(retriever: Retriever, scope: Scope, other: list[Json]) -> RankedList:
    first: list[Json] = [{"term": {"ordinal": 0}}] if retriever.passages == "first" else []
    clauses = scope.passages + other + first
    found = nearest_passages(scope.collection, scope.vector, clauses, scope.depth, one_each=bool(first))
    return RankedList(
        retriever.name,
        retriever.weight,
        list(found),
        places={} if first else {key: place for key, (place, _) in found.items()},
        distances=[distance for _, distance in found.values()],
        query=" ".join(scope.query.claims),
    )
