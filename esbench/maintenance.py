"""Getting the records out of an index, and rebuilding it with other settings."""

import os
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path

from esbench.errors import InputError, StoreError
from esbench.formats.record_files import checked_output, replacing_file
from esbench.index import Index, IndexStatus
from esbench.ingest.copying import copy_publications
from esbench.mappings import Analyzer
from esbench.patents.publication import Publication
from esbench.settings import Settings
from esbench.store import swap
from esbench.store.catalogue import Part
from esbench.store.collection import Collection, Layout, create_passages, create_publications

Progress = Callable[[int, int], None]


def export_index(
    index: str, output: str | os.PathLike[str], *, settings: Settings | None = None, progress: Progress | None = None
) -> int:
    """Write every stored record to a `.parquet` or `.jsonl` file that ingests to the same index, and count them."""
    path = checked_output(Path(output))
    opened = Index(index, settings=settings)
    collection = Collection.open(opened.client, opened.name)
    # A killed ingest leaves its last records stored but not yet visible.
    opened.client.indices.refresh(index=collection.publications.alias)
    total, count = collection.size(), 0

    def records() -> Iterator[Publication]:
        nonlocal count
        for count, publication in enumerate(collection.scan(), 1):
            yield publication
            if progress:
                progress(count, total)

    with replacing_file(path) as (_, write):
        write(records())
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

    Searches go on meanwhile, and writes are refused. Only `model` and `shards` make the vectors again.
    """
    opened = Index(index, settings=settings)
    client = opened.client
    old = Collection.open(client, opened.name)
    if model and not old.passages:
        raise InputError(f"The index {old.name} has no vectors to change; run `esbench embed --model {model}`.")
    changes = {name: value for name, value in asdict(Layout(analyzer, shards, replicas)).items() if value is not None}
    text = swap.successor(client, old.publications, changes) if changes or not model else None
    embed = _embedding(opened, old, model, passages) if model or changes.keys() & {"shards", "replicas"} else None
    new = [part for part in (text, embed and embed[0]) if part]
    with swap.replacing(client, [part for part in (old.publications, old.passages) if part], new):
        total = old.size()
        if text:
            create_publications(client, text, aliased=False)
            _follow(copy_publications(old, text), total, progress)
        if embed:
            create_passages(client, embed[0], text or old.publications, aliased=False)
            _follow(embed[1](), total, progress)
        built = Collection(client, text or old.publications, embed[0] if embed else None)
        if built.size() != total or (embed and built.embedded()[0] != total):
            raise StoreError(f"The copy of the index {old.name} is incomplete, so it was discarded; run this again.")
    return opened.status()


def cancel_reindex(index: str, *, settings: Settings | None = None) -> None:
    """Allow writes again after a reindex was killed, and delete its unfinished copy."""
    opened = Index(index, settings=settings)
    swap.tidy(opened.client, opened.name)


def _embedding(
    index: Index, old: Collection, model: str | None, limit: int | None
) -> tuple[Part, Callable[[], Iterator[int]]] | None:
    """The new passages part, and the work that fills it."""
    if not old.passages:
        return None
    from esbench.embed.choice import model_for
    from esbench.embed.encoder import Encoder
    from esbench.embed.model import Model
    from esbench.ingest.vectors import Embedder, Share

    chosen = model_for(old.name, None if model else Model(**old.passages.meta["model"]), model, index.settings)
    part = swap.successor(old.client, old.passages, {"model": asdict(chosen)})
    encoder = Encoder(chosen, index.settings.home, bulk=True)
    embedder = Embedder(old.client, old.publications.index, part.index, encoder, limit, aliased=False)
    return part, lambda: (step.current + step.embedded for step in embedder.run(Share()))


def _follow(steps: Iterator[int], total: int, progress: Progress | None) -> None:
    done = 0
    for step in steps:
        done += step
        if progress:
            progress(done, total)
