"""Records into the publications part, merged with what is already there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from esbench.formats.items import Found, Item, Notice, Rejected
from esbench.ingest.guarded import Change, Plan, Run, write_guarded
from esbench.ingest.pipeline import overlapped
from esbench.patents.merging import merge
from esbench.patents.publication import TEXT_FIELDS, Publication
from esbench.store import bulk, catalogue
from esbench.store.collection import Collection
from esbench.store.documents import filter_fields, publication_document

_BATCH_RECORDS = 500
_BATCH_CHARACTERS = 2_000_000
_THREADS = 3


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
    writer = _Writer(collection, Run(replace))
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


@dataclass
class _Writer:
    collection: Collection
    run: Run
    _last_were_new: bool = False

    def write(self, items: list[Item]) -> list[Outcome]:
        outcomes: list[Outcome] = [item for item in items if not isinstance(item, Found)]
        records: dict[str, list[Found]] = defaultdict(list)
        for item in items:
            if isinstance(item, Found):
                records[item.publication.id].append(item)
        outdated: set[str] = set()

        def plan(sources: dict[str, bulk.Json | None]) -> dict[str, Plan[Stored]]:
            self._last_were_new = not any(sources.values())
            plans = {key: self._plan(records[key], source) for key, source in sources.items()}
            outdated.update(key for key, source in sources.items() if _outdates(source, plans[key].document))
            self._unmark(outdated)
            return plans

        client, alias = self.collection.client, self.collection.publications.alias
        for key, result in write_guarded(client, alias, records, plan, expect_new=self._last_were_new):
            if isinstance(result, str):
                outcomes += [Rejected(one.file, one.place, result, one.publication.to_record()) for one in records[key]]
            else:
                outcomes += result
        self._unmark(outdated)
        return outcomes

    def _plan(self, records: list[Found], source: bulk.Json | None) -> Plan[Stored]:
        old = Publication.from_record(source["record"]) if source else None
        replaces = self.run.replaces(source)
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
            return Plan(None, outcomes)
        return Plan(self.run.signed(publication_document(current), source), outcomes)

    def _unmark(self, keys: set[str]) -> None:
        """Delete passage 0, the mark of an embedded publication.

        Before the change, so that a kill between loses nothing; and after it, as an embed may have come between.
        """
        client = self.collection.client
        if keys and (passages := catalogue.parts(client, self.collection.name).get("passages")):
            bulk.write(client, passages.alias, [({"delete": {"_id": f"{key}#0"}}, None) for key in keys])
            bulk.refresh(client, passages.alias)


def _outdates(source: bulk.Json | None, document: bulk.Json | None) -> bool:
    """Whether the passages of what is stored will not fit the new document."""
    if not source or not document:
        return False
    return bool(filter_fields(Publication.from_record(source["record"]))["digest"] != document["digest"])
