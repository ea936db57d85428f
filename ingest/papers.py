"""Papers into an index, merged with what is already there."""

from collections.abc import Iterable, Iterator
from itertools import islice

from esbench.errors import InputError
from esbench.formats.items import Notice, Rejected
from esbench.formats.papers import FoundPaper, PaperItem
from esbench.ingest.guarded import Change, Plan, write_guarded
from esbench.patents.paper import Paper, merge_papers
from esbench.store import bulk
from esbench.store.papers import PaperStore, paper_document

Outcome = tuple[Change, Paper] | Rejected | Notice

_BATCH = 500


def store_papers(store: PaperStore, items: Iterable[PaperItem], *, replace: bool = False) -> Iterator[Outcome]:
    """With `replace`, this run's records take the place of stored ones, and merge only with each other."""
    written: set[str] | None = set() if replace else None
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield from (item for item in batch if not isinstance(item, FoundPaper))
        yield from _write(store, [item for item in batch if isinstance(item, FoundPaper)], written)
    bulk.refresh(store.client, store.part.alias)


def _write(store: PaperStore, batch: list[FoundPaper], written: set[str] | None) -> Iterator[Outcome]:
    records: dict[str, list[FoundPaper]] = {}
    for item in batch:
        records.setdefault(item.paper.id, []).append(item)

    def plan(sources: dict[str, bulk.Json | None]) -> dict[str, Plan[Outcome]]:
        return {
            key: _plan(source, records[key], replaces=written is not None and key not in written)
            for key, source in sources.items()
        }

    for key, result in write_guarded(store.client, store.part.alias, records, plan):
        if isinstance(result, str):
            yield from (Rejected(one.file, one.place, result, one.paper.to_record()) for one in records[key])
            continue
        yield from result
        if written is not None:
            written.add(key)


def _plan(source: bulk.Json | None, records: list[FoundPaper], replaces: bool) -> Plan[Outcome]:
    current = old = Paper.from_record(source["record"]) if source else None
    outcomes: list[Outcome] = []
    for position, one in enumerate(records):
        try:
            paper = merge_papers(current, one.paper) if current and (position or not replaces) else one.paper
        except InputError as error:
            outcomes.append(Rejected(one.file, one.place, str(error), one.paper.to_record()))
        else:
            outcomes.append(("new" if not current else "unchanged" if paper == current else "updated", paper))
            current = paper
    return Plan(paper_document(current) if current and current != old else None, outcomes)
