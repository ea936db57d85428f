"""Retrievers: each takes the same `Scope` and gives a `RankedList`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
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
_TERMS = 300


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

    @cached_property
    def vector(self) -> "Vectors":
        encoder = self.encoder()
        vector: Vectors = encoder.encode_queries(encoder.pieces("\n".join(self.query.claims))).mean(axis=0)
        return vector


def retrieve(retriever: Retriever, scope: Scope) -> RankedList:
    other = [none_of([{"term": {"script": scope.query.script}}])] if retriever.documents == "other-language" else []
    found = _bm25(retriever, scope, other) if retriever.method == "bm25" else _dense(retriever, scope, other)
    return replace(found, group=retriever.method)


def _bm25(retriever: Retriever, scope: Scope, other: list[Json]) -> RankedList:
    texts = list(scope.query.texts)
    if other:
        texts = terms.translated(texts, scope.translator, to_chinese=scope.query.script == "latin")
    client, index = scope.collection.client, scope.collection.publications.alias
    chosen = terms.chosen(terms.analyse(client, index, texts, terms.fields_for(texts)), _TERMS)
    if not chosen:
        return RankedList(retriever.name, retriever.weight, ())
    query = {"bool": {"should": terms.clauses(chosen), "minimum_should_match": 1, "filter": scope.publications + other}}
    hits = bulk.search(client, index, {"query": query, "size": scope.depth, **bulk.values("id")})["hits"]["hits"]
    found = sorted((-hit["_score"], hit["fields"]["id"][0]) for hit in hits)
    weights = {term.text: term.weight * term.idf for term in chosen if term.idf}
    return RankedList(
        retriever.name, retriever.weight, [key for _, key in found], terms=weights, query=terms.describe(chosen)
    )


def _dense(retriever: Retriever, scope: Scope, other: list[Json]) -> RankedList:
    assert scope.collection.passages
    k = min(scope.depth * 3, _MAX_K)
    while True:
        knn = {"field": "vector", "query_vector": scope.vector.tolist(), "k": k, "num_candidates": k}
        body = {"knn": knn | {"filter": all_of(scope.passages + other)}, "size": k, **bulk.values("id", "place")}
        # Not the alias: after a reindex it may name the vectors of another model.
        hits = bulk.search(scope.collection.client, scope.collection.passages.index, body)["hits"]["hits"]
        places: dict[str, str] = {}
        for hit in hits:
            places.setdefault(hit["fields"]["id"][0], hit["fields"]["place"][0])
        if len(places) >= scope.depth or len(hits) < k or k == _MAX_K:
            return RankedList(
                retriever.name,
                retriever.weight,
                list(places)[: scope.depth],
                places,
                query=" ".join(scope.query.claims),
            )
        k = min(k * 4, _MAX_K)
