"""Papers into an index, merged with what is already there."""

from collections.abc import Iterable, Iterator
from itertools import islice

from esbench.errors import InputError, ServerError
from esbench.formats.items import Notice, Rejected
from esbench.formats.papers import FoundPaper, PaperItem
from esbench.ingest.text import Change
from esbench.patents.paper import Paper, merge_papers
from esbench.store import bulk
from esbench.store.papers import PaperStore, paper_document

Outcome = tuple[Change, Paper] | Rejected | Notice

_BATCH = 500
_MAX_CONFLICTS = 50


def store_papers(store: PaperStore, items: Iterable[PaperItem], *, replace: bool = False) -> Iterator[Outcome]:
    """With `replace`, this run's records take the place of stored ones, and merge only with each other."""
    written: set[str] | None = set() if replace else None
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield from (item for item in batch if not isinstance(item, FoundPaper))
        waiting: dict[str, list[FoundPaper]] = {}
        for item in batch:
            if isinstance(item, FoundPaper):
                waiting.setdefault(item.paper.id, []).append(item)
        for _ in range(_MAX_CONFLICTS):
            yield from _attempt(store, waiting, written)
            if not waiting:
                break
        else:
            raise ServerError(f"Other writers keep changing {next(iter(waiting))}; let them end and run this again.")
    bulk.refresh(store.client, store.part.alias)


def _attempt(store: PaperStore, waiting: dict[str, list[FoundPaper]], written: set[str] | None) -> Iterator[Outcome]:
    """Takes out of `waiting` all but the papers that another writer changed meanwhile."""
    stored = bulk.get(store.client, store.part.alias, list(waiting))
    outcomes: dict[str, list[Outcome]] = {}
    actions: dict[str, bulk.Action] = {}
    for key, records in waiting.items():
        old = Paper.from_record(stored[key]["_source"]["record"]) if key in stored else None
        paper, outcomes[key] = _merged(old, records, replaces=written is not None and key not in written)
        if paper and paper != old:
            guard = old and {"if_seq_no": stored[key]["_seq_no"], "if_primary_term": stored[key]["_primary_term"]}
            actions[key] = {"index" if old else "create": {"_id": key, **(guard or {})}}, paper_document(paper)
    faults = dict(zip(actions, bulk.write(store.client, store.part.alias, list(actions.values())), strict=True))
    for key, results in outcomes.items():
        if not (fault := faults.get(key)):
            del waiting[key]
            yield from results
            if written is not None:
                written.add(key)
        elif fault.status != 409:
            cause = f"Elasticsearch refused it ({fault.reason}); correct it, or try another --analyzer."
            yield from (Rejected(one.file, one.place, cause, one.paper.to_record()) for one in waiting.pop(key))


def _merged(current: Paper | None, records: list[FoundPaper], replaces: bool) -> tuple[Paper | None, list[Outcome]]:
    outcomes: list[Outcome] = []
    for position, one in enumerate(records):
        try:
            paper = merge_papers(current, one.paper) if current and (position or not replaces) else one.paper
        except InputError as error:
            outcomes.append(Rejected(one.file, one.place, str(error), one.paper.to_record()))
        else:
            outcomes.append(("new" if not current else "unchanged" if paper == current else "updated", paper))
            current = paper
    return current, outcomes
