"""The publications of an index, analysed again into a new part."""

from collections.abc import Iterator

from esbench.errors import StoreError
from esbench.ingest.pipeline import overlapped
from esbench.patents.publication import Publication
from esbench.store import bulk
from esbench.store.catalogue import Part
from esbench.store.collection import Collection
from esbench.store.documents import publication_document


def copy_publications(source: Collection, target: Part) -> Iterator[int]:
    """Yields the size of each batch as it is stored. One refused record stops the copy."""

    def write(batch: list[Publication]) -> int:
        actions: list[bulk.Action] = [({"index": {"_id": one.id}}, publication_document(one)) for one in batch]
        for one, fault in zip(batch, bulk.write(source.client, target.index, actions, alias=False), strict=True):
            if fault:
                raise StoreError(f"Elasticsearch refused {one.label} ({fault.reason}); try another --analyzer.")
        return len(batch)

    yield from overlapped(write, source.pages(), threads=2)
    bulk.refresh(source.client, target.index)
