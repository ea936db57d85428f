"""Patent files into an index: first their text, which is then searchable, and then their vectors."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from esbench.errors import InputError
from esbench.formats.items import DateOrder, Notice, ReadOptions, Rejected
from esbench.formats.reading import read_paths
from esbench.formats.rejects import RejectsFile
from esbench.index import Index
from esbench.ingest.text import ingest_text
from esbench.mappings import Analyzer
from esbench.settings import Settings
from esbench.store.collection import Collection, Layout

PathLike = str | os.PathLike[str]
_SHOWN = 10


@dataclass(frozen=True)
class IngestReport:
    """Counts of records. `updated` ones added to or replaced a stored record; `undated` ones have no publication date.

    `notes` name unused columns, encodings, conflicting dates and the first rejects, all of which `rejects_file` has.
    """

    new: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: int = 0
    undated: int = 0
    notes: tuple[str, ...] = ()
    rejects_file: Path | None = None

    @property
    def stored(self) -> int:
        return self.new + self.updated + self.unchanged


def ingest_files(
    paths: PathLike | Iterable[PathLike],
    index: str,
    *,
    analyzer: Analyzer | None = None,
    shards: int | None = None,
    replicas: int | None = None,
    replace: bool = False,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
    rejects: PathLike | None = None,
    settings: Settings | None = None,
    progress: Callable[[int], None] | None = None,
) -> IngestReport:
    """Store the text of files, folders and archives, making the index if need be. `Index.embed` then adds vectors.

    Records of one publication merge, unless `replace`. `progress` is given the number of records handled so far.
    """
    listed = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    items = read_paths(listed, ReadOptions(columns or {}, encoding, date_order))
    opened = Index(index, settings=settings)
    counts: Counter[str] = Counter()
    notes: list[str] = []
    conflicts = undated = 0
    with RejectsFile(Path(rejects or f"{opened.name}-rejects.jsonl")) as rejects_file:
        collection = Collection.open_or_create(opened.client, opened.name, Layout(analyzer, shards, replicas))
        for outcome in ingest_text(collection, items, replace=replace):
            if isinstance(outcome, Notice):
                if len(notes) < 1000:
                    notes.append(f"{outcome.file}: {outcome.message}")
                continue
            if isinstance(outcome, Rejected):
                rejects_file.add(outcome)
                counts["rejected"] += 1
                if rejects_file.count <= _SHOWN:
                    notes.append(f"Rejected {', '.join(filter(None, (outcome.file, outcome.place)))}: {outcome.cause}")
            else:
                counts[outcome.change] += 1
                undated += outcome.is_undated
                if outcome.conflicts and (conflicts := conflicts + 1) <= _SHOWN:
                    notes.append(
                        f"{outcome.record.publication.label}: its records disagree on a date. The earliest is used, "
                        f"not {', '.join(outcome.conflicts)}; correct it with --replace."
                    )
            if progress:
                progress(counts.total())
    if conflicts > _SHOWN:
        notes.append(f"{conflicts - _SHOWN:,} more records disagree on a date; each is marked when a search finds it.")
    if undated:
        notes.append(f"{undated:,} record(s) have no publication date; a search admits them only with --undated.")
    if not counts:
        raise InputError(
            f"No patent record was found in {', '.join(map(str, listed))}; check the path. {' '.join(notes)}".strip()
        )
    return IngestReport(**counts, undated=undated, notes=tuple(notes), rejects_file=rejects_file.path)
