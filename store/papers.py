"""The papers of a named index."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from esbench import mappings
from esbench.errors import StoreError
from esbench.patents.names import person_identity, person_keys
from esbench.patents.names_institutions import institution_keys
from esbench.patents.paper import Paper, doi_in
from esbench.patents.text import fold
from esbench.store import bulk, catalogue
from esbench.store.catalogue import Part
from esbench.store.collection import Layout, spread
from esbench.store.connection import Client
from esbench.store.documents import searched_fields

_LONGEST_KEY = 200


@dataclass(frozen=True)
class PaperStore:
    client: Client
    part: Part

    @classmethod
    def open(cls, client: Client, name: str) -> Self:
        name = catalogue.checked_name(name)
        if not (part := catalogue.parts(client, name).get("papers")):
            raise StoreError(f"There are no papers in an index named {name}; run `esbench ingest --papers` first.")
        return cls(client, part)

    @classmethod
    def open_or_create(cls, client: Client, name: str, layout: Layout) -> Self:
        if "papers" not in catalogue.parts(client, name):
            create_papers(client, Part(name, "papers", 1, layout.as_meta()))
        store = cls.open(client, name)
        layout.check(store.part)
        return store

    def size(self, query: bulk.Json | None = None) -> int:
        return bulk.count(self.client, self.part.index, query or {"match_all": {}})

    def get(self, ids: Sequence[str]) -> dict[str, Paper]:
        found = bulk.get(self.client, self.part.alias, ids)
        return {key: Paper.from_record(document["_source"]["record"]) for key, document in found.items()}

    def find(self, name: str) -> Paper | None:
        """By its id, or by its DOI in any spelling."""
        return next(iter(self.get([doi_in(name) or name.strip() or "-"]).values()), None)

    def ranked(self, query: bulk.Json, size: int) -> list[str]:
        return bulk.ranked(self.client, self.part.alias, query, size)

    def citations_of(self, authors: Sequence[str]) -> dict[str, float]:
        """For each `person_identity`, the citations of all its papers here."""
        if not authors:
            return {}
        each = {"field": "authors", "include": list(authors), "size": len(authors)}
        aggregations = {"authors": {"terms": each, "aggs": {"cited": {"sum": {"field": "citations"}}}}}
        body = {"query": {"terms": {"authors": list(authors)}}, "size": 0, "aggs": aggregations}
        buckets = bulk.search(self.client, self.part.alias, body)["aggregations"]["authors"]["buckets"]
        return {bucket["key"]: bucket["cited"]["value"] for bucket in buckets}

    def pages(self) -> Iterator[list[Paper]]:
        for hits in bulk.scan(self.client, self.part.alias, {"track_total_hits": False}, 500):
            yield [Paper.from_record(hit["_source"]["record"]) for hit in hits]


def create_papers(client: Client, part: Part) -> None:
    settings = mappings.text_settings(part.meta["analyzer"]) | spread(part)
    catalogue.create(client, part, settings, mappings.load("papers"))


def paper_document(paper: Paper) -> bulk.Json:
    texts = searched_fields([fold(text) for text in paper.text.split("\n") if text])
    keys = {
        "people": {key for author in paper.authors for key in person_keys(author)},
        "authors": set(map(person_identity, paper.authors)),
        "institutions": {key for name in paper.institutions for key in institution_keys(name)},
    }
    return {
        "record": paper.to_record(),
        "id": paper.id,
        **{field: sorted(key for key in found if 0 < len(key) <= _LONGEST_KEY) for field, found in keys.items()},
        "citations": paper.citations,
        "earliest": paper.published and paper.published.earliest,
        **{field: text for field, text in texts.items() if field != "characters"},
    }
