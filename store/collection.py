"""A named index of patents: its publications, the source of truth, and its passages, which hold the vectors."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from esbench import mappings
from esbench.errors import InputError, StoreError
from esbench.patents.numbers import compact, parse_application_number, parse_number
from esbench.patents.publication import Publication
from esbench.store import bulk, catalogue
from esbench.store.catalogue import Part
from esbench.store.connection import Client
from esbench.store.documents import stored_keys


@dataclass(frozen=True)
class Layout:
    """How a new index is split and analysed. None leaves an existing index's own, or takes the default."""

    analyzer: mappings.Analyzer | None = None
    shards: int | None = None
    replicas: int | None = None

    def as_meta(self) -> dict[str, Any]:
        return {"analyzer": self.analyzer or "ik", "shards": self.shards or 1, "replicas": self.replicas}

    def check(self, part: Part) -> None:
        for option, wanted in vars(self).items():
            if wanted is not None and wanted != (built := part.meta[option]):
                raise StoreError(
                    f"The index {part.name} was built with --{option} {'unset' if built is None else built}; leave "
                    f"that option out, or change it with `esbench reindex --index {part.name} --{option} {wanted}`."
                )


@dataclass(frozen=True)
class Collection:
    client: Client
    publications: Part
    passages: Part | None

    @classmethod
    def open(cls, client: Client, name: str) -> Self:
        parts = catalogue.parts(client, name)
        if "papers" in parts and "publications" not in parts:
            raise StoreError(f"The index {name} holds papers, not patents; name it with --papers, or choose another.")
        if "publications" not in parts:
            raise catalogue.unknown(client, name)
        return cls(client, parts["publications"], parts.get("passages"))

    @classmethod
    def open_or_create(cls, client: Client, name: str, layout: Layout) -> Self:
        if "publications" not in catalogue.parts(client, name):
            create_publications(client, Part(name, "publications", 1, layout.as_meta()))
        collection = cls.open(client, name)
        layout.check(collection.publications)
        return collection

    @property
    def name(self) -> str:
        return self.publications.name

    def with_passages(self, model: dict[str, Any]) -> Self:
        """This collection with a passages part, made for `model` if it has none."""
        if self.passages:
            return self
        create_passages(self.client, Part(self.name, "passages", 1, {"model": model}), self.publications)
        return replace(self, passages=catalogue.parts(self.client, self.name)["passages"])

    def size(self, query: bulk.Json | None = None) -> int:
        return bulk.count(self.client, self.publications.index, query or {"match_all": {}})

    def undated(self) -> int:
        return self.size({"bool": {"must_not": {"exists": {"field": "published"}}}})

    def embedded(self) -> tuple[int, int]:
        """How many publications have vectors, and how many of those for only their first passages."""
        if not self.passages:
            return 0, 0
        body = {"query": {"term": {"ordinal": 0}}, "size": 0, "aggs": {"whole": {"terms": {"field": "whole"}}}}
        buckets = bulk.search(self.client, self.passages.index, body)["aggregations"]["whole"]["buckets"]
        counts = {bool(bucket["key"]): bucket["doc_count"] for bucket in buckets}
        return sum(counts.values()), counts.get(False, 0)

    def get(self, ids: Sequence[str]) -> dict[str, Publication]:
        documents = bulk.get(self.client, self.publications.alias, ids)
        return {key: Publication.from_record(document["_source"]["record"]) for key, document in documents.items()}

    def pages(self) -> Iterator[list[Publication]]:
        """Every publication, by id."""
        for hits in bulk.scan(self.client, self.publications.alias, {"track_total_hits": False}, 200):
            yield [Publication.from_record(hit["_source"]["record"]) for hit in hits]

    def lookup(self, numbers: Sequence[str]) -> dict[str, list[Publication]]:
        """For each number, every record of that application: the one so numbered first, then by date."""
        found: dict[str, list[Publication]] = {}
        for start in range(0, len(numbers), 100):
            keys = {number: lookup_keys(number) for number in numbers[start : start + 100]}
            query = {"terms": {"family": sorted(set().union(*keys.values()))}}
            pages = bulk.scan(self.client, self.publications.alias, {"query": query}, 200)
            records = [Publication.from_record(hit["_source"]["record"]) for hits in pages for hit in hits]
            known = [(record, stored_keys(record)) for record in records]
            for number, wanted in keys.items():
                found[number] = _ordered([record for record, own in known if own & wanted], number, wanted)
        return found


def lookup_keys(number: str) -> set[str]:
    """The keys under which what a user typed may be stored: as a number, an application number or a file's name."""
    keys = {number.strip(), f"FILE:{number.strip()}"}
    try:
        parsed = parse_number(number)
    except InputError:
        with suppress(InputError):
            keys.add(str(parse_application_number(number)))
        return keys
    return {parsed.document, str(parsed)} | {key for key in keys if key.startswith("FILE:")}


def _ordered(records: list[Publication], number: str, keys: set[str]) -> list[Publication]:
    def order(record: Publication) -> tuple[bool, bool, str]:
        return compact(record.label) != compact(number), record.id not in keys, str(record.publication_date or "9")

    return sorted(records, key=order)


def create_publications(client: Client, part: Part) -> None:
    settings = mappings.text_settings(part.meta["analyzer"]) | spread(part)
    catalogue.create(client, part, settings, mappings.with_filters("publications"))


def create_passages(client: Client, part: Part, publications: Part) -> None:
    mapping = mappings.with_filters("passages")
    mapping["properties"]["vector"]["dims"] = part.meta["model"]["dimensions"]
    catalogue.create(client, part, spread(publications), mapping)


def spread(part: Part) -> dict[str, Any]:
    replicas = part.meta["replicas"]
    copies = {"auto_expand_replicas": "0-1"} if replicas is None else {"number_of_replicas": replicas}
    return {"number_of_shards": part.meta["shards"], **copies}
