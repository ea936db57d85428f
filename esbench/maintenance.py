"""Getting the records out of an index, and rebuilding it with other settings."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from esbench.arguments import PathLike
from esbench.errors import InputError, StoreError
from esbench.formats.record_files import checked_output, replacing_file
from esbench.index import Index, IndexStatus
from esbench.ingest.copying import copy_documents
from esbench.mappings import Analyzer
from esbench.patents.paper import Paper
from esbench.patents.publication import Publication
from esbench.settings import Settings
from esbench.store import bulk, catalogue, swap
from esbench.store.catalogue import Part
from esbench.store.collection import Collection, Layout, create_passages, create_publications
from esbench.store.connection import Client
from esbench.store.documents import publication_document
from esbench.store.papers import PaperStore, create_papers, paper_document

if TYPE_CHECKING:
    from esbench.embed.encoder import Encoder

Progress = Callable[[int, int], None]


def export_index(
    index: str,
    output: PathLike,
    *,
    papers: bool = False,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> int:
    """Write every stored record to a `.parquet` or `.jsonl` file that ingests to the same index, and count them.

    With `papers`, or if the index holds nothing else, its papers are written instead of its patents.
    """
    path = checked_output(Path(output))
    opened = Index(index, settings=settings)
    client = opened.client
    parts = catalogue.parts(client, opened.name)
    of_papers = papers or set(parts) == {"papers"}
    source = PaperStore.open(client, opened.name) if of_papers else Collection.open(client, opened.name)
    # A killed ingest leaves its last records stored but not yet visible.
    client.indices.refresh(index=[part.index for part in parts.values()])
    total, count = source.size(), 0

    def records() -> Iterator[Publication | Paper]:
        nonlocal count
        for page in source.pages():
            yield from page
            count += len(page)
            if progress:
                progress(count, total)

    with replacing_file(path) as (_, write):
        write(records())
    if "papers" in parts and not of_papers:
        logging.getLogger("esbench").warning("The index also holds papers; export them to another file with --papers.")
    return count


def reindex(
    index: str,
    *,
    analyzer: Analyzer | None = None,
    shards: int | None = None,
    replicas: int | None = None,
    model: str | None = None,
    passages: int | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> IndexStatus:
    """Rebuild an index in the current format, with whatever is given changed. It stays as it was if this fails.

    Searches go on meanwhile, and writes are refused. `model`, `passages` and `shards` make the vectors again.
    """
    opened = Index(index, settings=settings)
    client, old = opened.client, catalogue.parts(opened.client, opened.name)
    if not old:
        raise catalogue.unknown(client, opened.name)
    if (model or passages) and "passages" not in old:
        raise InputError(f"The index {opened.name} has no vectors to change; give that option to `esbench embed`.")
    changes = {name: value for name, value in asdict(Layout(analyzer, shards, replicas)).items() if value is not None}
    outdated = {part.kind for part in old.values() if part.meta["format_version"] < catalogue.FORMAT_VERSION}
    only_vectors = (model or passages) and not changes and not outdated
    texts = [part for part in old.values() if part.kind != "passages" and not only_vectors]
    new = {part.kind: swap.successor(client, part, changes) for part in texts}
    encoder = None
    if "passages" in old and (model or passages or shards or "passages" in outdated):
        encoder = _encoder(opened, old["passages"], model)
        new["passages"] = swap.successor(client, old["passages"], {"model": asdict(encoder.model)})
    with swap.replacing(client, list(old.values()), list(new.values())):
        for part in new.values():
            source = old["papers" if part.kind == "papers" else "publications"]
            if encoder and part.kind == "passages":
                create_passages(client, part, new.get("publications", source))
                steps = _embedded(client, source, part, encoder, passages)
            else:
                steps = _copied(client, source, part)
            _fill(client, source, part, steps, progress)
    if replicas is not None and "passages" in old:
        copies = {"auto_expand_replicas": False, "number_of_replicas": replicas}
        client.indices.put_settings(index=old["passages"].alias, settings=copies)
    return opened.status()


def cancel_reindex(index: str, *, settings: Settings | None = None) -> None:
    """Allow writes again after a reindex was killed, and delete its unfinished copy."""
    opened = Index(index, settings=settings)
    swap.tidy(opened.client, opened.name)


def _fill(client: Client, source: Part, target: Part, steps: Iterator[int], progress: Progress | None) -> None:
    total = bulk.count(client, source.index, {"match_all": {}})
    for done in accumulate(steps):
        if progress:
            progress(done, total)
    one_each: bulk.Json = {"term": {"ordinal": 0}} if target.kind == "passages" else {"match_all": {}}
    if bulk.count(client, target.index, one_each) != total:
        raise StoreError(f"The copy of {source.name} is incomplete, so it was discarded; run this again.")


def _copied(client: Client, source: Part, target: Part) -> Iterator[int]:
    if source.kind == "papers":
        create_papers(client, target)
        pages = (list(map(paper_document, page)) for page in PaperStore(client, source).pages())
    else:
        create_publications(client, target)
        pages = (list(map(publication_document, page)) for page in Collection(client, source, None).pages())
    return copy_documents(client, pages, target)


def _encoder(index: Index, passages: Part, model: str | None) -> "Encoder":
    from esbench.embed.choice import model_for
    from esbench.embed.encoder import Encoder
    from esbench.embed.model import Model

    chosen = model_for(index.name, None if model else Model(**passages.meta["model"]), model, index.settings)
    return Encoder(chosen, index.settings.home, bulk=True)


def _embedded(client: Client, source: Part, target: Part, encoder: "Encoder", limit: int | None) -> Iterator[int]:
    from esbench.ingest.vectors import Embedder, Share

    return (step.embedded for step in Embedder(client, source.index, target, encoder, limit).run(Share()))
