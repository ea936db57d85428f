"""Passages and their vectors, for every publication whose text or filter fields have changed."""

from collections.abc import Iterator
from dataclasses import dataclass

from esbench.embed.encoder import Encoder
from esbench.errors import InputError
from esbench.ingest.pipeline import overlapped
from esbench.patents.passages import Passage, passages_of
from esbench.patents.publication import Publication
from esbench.store import bulk
from esbench.store.catalogue import Part
from esbench.store.connection import Client
from esbench.store.documents import BUCKETS, filter_fields

_SCAN = 1000
_FETCH = 50
_BATCH_PASSAGES = 256


@dataclass(frozen=True)
class Share:
    """One of `of` disjoint shares of an index. Numbers wrap, so workers may count from 0 or from 1."""

    number: int = 1
    of: int = 1

    def __post_init__(self) -> None:
        if not 0 <= self.number <= self.of or not 1 <= self.of <= BUCKETS:
            raise InputError(
                f"{self.number}/{self.of} is not a slice; give I/N, with I from 1 to N and N up to {BUCKETS}."
            )

    @property
    def query(self) -> bulk.Json:
        first = self.number % self.of
        return {"range": {"bucket": {"gte": first * BUCKETS // self.of, "lt": (first + 1) * BUCKETS // self.of}}}


@dataclass(frozen=True)
class Step:
    """Publications checked and found done, and publications and passages written."""

    current: int = 0
    embedded: int = 0
    passages: int = 0


@dataclass(frozen=True)
class _Split:
    publication: Publication
    version: int
    passages: list[tuple[Passage, str]]
    whole: bool


@dataclass(frozen=True)
class Embedder:
    """Brings `passages` up to date with `publications`. `limit` bounds the passages of one publication.

    It reads the passages by their numbered name, and so stops if a reindex has put another model's in their place.
    """

    client: Client
    publications: str
    passages: Part
    encoder: Encoder
    limit: int | None = None

    def run(self, share: Share) -> Iterator[Step]:
        bulk.refresh(self.client, self.publications)
        bulk.refresh(self.client, self.passages.index)
        # While one batch is being sent, the other has the model.
        yield from overlapped(self._write, self._batches(share), threads=2)
        bulk.refresh(self.client, self.passages.index)

    def _batches(self, share: Share) -> Iterator[tuple[int, list[_Split]]]:
        """Publications to embed, each batch with the number found done since the last."""
        for hits in bulk.scan(self.client, self.publications, {"query": share.query, **bulk.values("digest")}, _SCAN):
            stale = self._stale({hit["sort"][0]: hit["fields"]["digest"][0] for hit in hits})
            yield len(hits) - len(stale), []
            batch: list[_Split] = []
            size = 0
            for split in self._splits(stale):
                batch.append(split)
                if (size := size + len(split.passages)) >= _BATCH_PASSAGES:
                    yield 0, batch
                    batch, size = [], 0
            yield 0, batch

    def _stale(self, digests: dict[str, str]) -> list[str]:
        marks = bulk.get(self.client, self.passages.index, [f"{key}#0" for key in digests])

        def is_done(key: str) -> bool:
            mark = marks.get(f"{key}#0", {}).get("_source")
            enough = mark and (mark["whole"] or (self.limit and mark["count"] >= self.limit))
            return bool(mark and enough and mark["digest"] == digests[key])

        return [key for key in digests if not is_done(key)]

    def _splits(self, keys: list[str]) -> Iterator[_Split]:
        for start in range(0, len(keys), _FETCH):
            for document in bulk.get(self.client, self.publications, keys[start : start + _FETCH]).values():
                publication = Publication.from_record(document["_source"]["record"])
                passages = passages_of(publication, self.encoder.token_ends, self.encoder.max_tokens)
                whole = len(passages) <= (self.limit or len(passages))
                yield _Split(publication, document["_seq_no"], passages[: self.limit], whole)

    def _write(self, work: tuple[int, list[_Split]]) -> Step:
        current, batch = work
        step = Step(current, len(batch), sum(len(split.passages) for split in batch))
        while batch:
            self._store(batch)
            batch = self._changed(batch)
        return step

    def _changed(self, batch: list[_Split]) -> list[_Split]:
        """The publications that were rewritten meanwhile, whose newer passages this batch may have overwritten."""
        versions = {split.publication.id: split.version for split in batch}
        now = bulk.get(self.client, self.publications, list(versions), source=False)
        if changed := [key for key, document in now.items() if document["_seq_no"] != versions[key]]:
            bulk.refresh(self.client, self.passages.index)
        return list(self._splits(changed))

    def _store(self, batch: list[_Split]) -> None:
        texts = [text for split in batch for _, text in split.passages]
        vectors = iter(self.encoder.encode_documents(texts))
        marks: list[bulk.Action] = []
        others: list[bulk.Action] = []
        for split in batch:
            fields = filter_fields(split.publication)
            documents = [
                {"place": f"{fields['digest']}:{passage.field}:{passage.start}:{passage.end}", "vector": next(vectors)}
                for passage, _ in split.passages
            ] or [{}]
            documents[0] |= {"count": len(split.passages), "whole": split.whole}
            for ordinal, document in enumerate(documents):
                action = {"index": {"_id": f"{fields['id']}#{ordinal}"}}, fields | document | {"ordinal": ordinal}
                (others if ordinal else marks).append(action)
        # Passage 0 goes last: it marks the publication as embedded.
        self._send(others + self._surplus(batch))
        self._send(marks)

    def _surplus(self, batch: list[_Split]) -> list[bulk.Action]:
        """Deletions of the passages that a longer, earlier text had, whether or not it was embedded to its end."""
        counts = {split.publication.id: max(len(split.passages), 1) for split in batch}
        last = {"terms": {"field": "id", "size": len(counts)}, "aggs": {"last": {"max": {"field": "ordinal"}}}}
        body = {"query": {"terms": {"id": list(counts)}}, "size": 0, "aggs": {"known": last}}
        return [
            ({"delete": {"_id": f"{known['key']}#{ordinal}"}}, None)
            for known in bulk.search(self.client, self.passages.index, body)["aggregations"]["known"]["buckets"]
            for ordinal in range(counts[known["key"]], int(known["last"]["value"]) + 1)
        ]

    def _send(self, actions: list[bulk.Action]) -> None:
        if fault := next(filter(None, bulk.write(self.client, self.passages.alias, actions)), None):
            raise fault
