"""Records into the publications part, merged with what is already there."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from esbench.errors import ServerError
from esbench.formats.items import Found, Item, Notice, Rejected
from esbench.ingest.pipeline import overlapped
from esbench.patents.merging import merge
from esbench.patents.publication import TEXT_FIELDS, Publication
from esbench.store import bulk, catalogue
from esbench.store.collection import Collection
from esbench.store.documents import filter_fields, publication_document

Change = Literal["new", "updated", "unchanged"]

_BATCH_RECORDS = 500
_BATCH_CHARACTERS = 2_000_000
_THREADS = 3
_MAX_CONFLICTS = 50


@dataclass(frozen=True)
class Stored:
    """A record that is in the index. `conflicts` are dates on which it disagrees with another of its publication."""

    record: Found
    change: Change
    conflicts: tuple[str, ...]
    is_undated: bool


Outcome = Stored | Rejected | Notice


def ingest_text(collection: Collection, items: Iterable[Item], *, replace: bool = False) -> Iterator[Outcome]:
    """Store each record and say what became of it. With `replace`, this run's records take the place of stored ones."""
    writer = _Writer(collection, secrets.token_hex(8) if replace else None)
    for outcomes in overlapped(writer.write, _batches(items), _THREADS):
        yield from outcomes
    bulk.refresh(collection.client, collection.publications.alias)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    characters = 0
    for item in items:
        batch.append(item)
        if isinstance(item, Found):
            characters += sum(len(item.publication.text(name)) for name in TEXT_FIELDS)
        if len(batch) >= _BATCH_RECORDS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


@dataclass(frozen=True)
class _Plan:
    """What to do for the records of one publication. `outdates` says that its passages will no longer fit it."""

    outcomes: list[Stored]
    action: bulk.Action | None
    outdates: bool


@dataclass(frozen=True)
class _Writer:
    """`run` marks what a replacing run wrote, so that its later records of that publication merge with the first."""

    collection: Collection
    run: str | None

    def write(self, items: list[Item]) -> list[Outcome]:
        outcomes: list[Outcome] = [item for item in items if not isinstance(item, Found)]
        waiting: dict[str, list[Found]] = defaultdict(list)
        for item in items:
            if isinstance(item, Found):
                waiting[item.publication.id].append(item)
        for _ in range(_MAX_CONFLICTS):
            if not (waiting := self._attempt(waiting, outcomes)):
                return outcomes
        raise ServerError(f"Other writers keep changing {next(iter(waiting))}; let them end and run this again.")

    def _attempt(self, records: dict[str, list[Found]], outcomes: list[Outcome]) -> dict[str, list[Found]]:
        """Write what can be, and give back the records of publications that another writer changed meanwhile."""
        client, alias = self.collection.client, self.collection.publications.alias
        stored = bulk.get(client, alias, list(records))
        plans = {key: self._plan(key, found, stored.get(key)) for key, found in records.items()}
        self._unmark([key for key, plan in plans.items() if plan.outdates])
        actions = {key: plan.action for key, plan in plans.items() if plan.action}
        faults = dict(zip(actions, bulk.write(client, alias, list(actions.values())), strict=True))
        again = {}
        for key, plan in plans.items():
            if not (fault := faults.get(key)):
                outcomes += plan.outcomes
            elif fault.status == 409:
                again[key] = records[key]
            else:
                cause = f"Elasticsearch refused it ({fault.reason}); correct it, or try another --analyzer."
                outcomes += [Rejected(one.file, one.place, cause, one.publication.to_record()) for one in records[key]]
        return again

    def _plan(self, key: str, records: list[Found], stored: bulk.Json | None) -> _Plan:
        old = Publication.from_record(stored["_source"]["record"]) if stored else None
        replaces = bool(stored and self.run and stored["_source"].get("replaced_in") != self.run)
        outcomes, current = [], old
        for position, record in enumerate(records):
            base = None if replaces and not position else current
            merged = merge(base, record.publication) if base else record.publication
            change: Change = "new" if not current else "unchanged" if merged == current else "updated"
            conflicts = set(merged.conflicting_dates) - set(base.conflicting_dates) if base else ()
            outcomes.append(Stored(record, change, tuple(sorted(conflicts)), not merged.publication_date))
            current = merged
        assert current
        if current == old and not replaces:
            return _Plan(outcomes, None, outdates=False)
        document = publication_document(current) | ({"replaced_in": self.run} if self.run else {})
        if not stored or not old:
            return _Plan(outcomes, ({"create": {"_id": key}}, document), outdates=False)
        guard = {"_id": key, "if_seq_no": stored["_seq_no"], "if_primary_term": stored["_primary_term"]}
        return _Plan(outcomes, ({"index": guard}, document), filter_fields(old)["digest"] != document["digest"])

    def _unmark(self, keys: list[str]) -> None:
        """Delete passage 0, the mark of an embedded publication, before the change: a kill between loses nothing."""
        client = self.collection.client
        if keys and (passages := catalogue.parts(client, self.collection.name).get("passages")):
            bulk.write(client, passages.alias, [({"delete": {"_id": f"{key}#0"}}, None) for key in keys])
            bulk.refresh(client, passages.alias)
