"""Papers into an index, merged with what is already there."""

from collections.abc import Iterable, Iterator
from itertools import islice

from esbench.errors import InputError
from esbench.formats.items import Notice, Rejected
from esbench.formats.papers import FoundPaper, PaperItem
from esbench.ingest.guarded import Change, Plan, Run, write_guarded
from esbench.patents.paper import Paper, merge_papers
from esbench.store import bulk
from esbench.store.papers import PaperStore, paper_document

Outcome = tuple[Change, Paper] | Rejected | Notice

_BATCH = 500


def store_papers(store: PaperStore, items: Iterable[PaperItem], *, replace: bool = False) -> Iterator[Outcome]:
    """With `replace`, this run's records take the place of stored ones, and merge only with each other."""
    run, remaining = Run(replace), iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield from (item for item in batch if not isinstance(item, FoundPaper))
        yield from _write(store, [item for item in batch if isinstance(item, FoundPaper)], run)
    bulk.refresh(store.client, store.part.alias)


def _write(store: PaperStore, batch: list[FoundPaper], run: Run) -> Iterator[Outcome]:
    records: dict[str, list[FoundPaper]] = {}
    for item in batch:
        records.setdefault(item.paper.id, []).append(item)

    def plan(sources: dict[str, bulk.Json | None]) -> dict[str, Plan[Outcome]]:
        return {key: _plan(source, records[key], run) for key, source in sources.items()}

    for key, result in write_guarded(store.client, store.part.alias, records, plan):
        if isinstance(result, str):
            yield from (Rejected(one.file, one.place, result, one.paper.to_record()) for one in records[key])
        else:
            yield from result


def _plan(source: bulk.Json | None, records: list[FoundPaper], run: Run) -> Plan[Outcome]:
    replaces = run.replaces(source)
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
    if not current or (current == old and not replaces):
        return Plan(None, outcomes)
    return Plan(run.signed(paper_document(current), source), outcomes)
