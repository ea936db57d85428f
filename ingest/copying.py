"""The records of an index, analysed again into a new part."""

from collections.abc import Iterable, Iterator

from esbench.errors import StoreError
from esbench.ingest.pipeline import overlapped
from esbench.store import bulk
from esbench.store.catalogue import Part
from esbench.store.connection import Client


def copy_documents(client: Client, pages: Iterable[list[bulk.Json]], target: Part) -> Iterator[int]:
    """Yields the size of each page as it is stored. One refused record stops the copy."""

    def write(page: list[bulk.Json]) -> int:
        actions: list[bulk.Action] = [({"index": {"_id": document["id"]}}, document) for document in page]
        for document, fault in zip(page, bulk.write(client, target.alias, actions), strict=True):
            if fault:
                raise StoreError(f"Elasticsearch refused {document['id']} ({fault.reason}); try another --analyzer.")
        return len(page)

    yield from overlapped(write, pages, threads=2)
    bulk.refresh(client, target.index)
