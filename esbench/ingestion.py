"""Patent files into an index: first their text, which is then searchable, and then their vectors."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from esbench.arguments import PathLike, path_list
from esbench.errors import InputError
from esbench.formats.items import DateOrder, Notice, ReadOptions, Rejected
from esbench.formats.journals import Journals, read_journals
from esbench.formats.papers import FoundPaper, read_papers
from esbench.formats.reading import read_paths
from esbench.formats.rejects import RejectsFile
from esbench.index import Index
from esbench.ingest.papers import store_papers
from esbench.ingest.text import ingest_text
from esbench.mappings import Analyzer
from esbench.settings import Settings
from esbench.store.collection import Collection, Layout
from esbench.store.papers import PaperStore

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
    listed, opened = path_list(paths), Index(index, settings=settings)
    items = read_paths(listed, ReadOptions(columns or {}, encoding, date_order))
    with RejectsFile(Path(rejects or f"{opened.name}-rejects.jsonl")) as rejects_file:
        tally, conflicts = _Tally(rejects_file, progress), 0
        collection = Collection.open_or_create(opened.client, opened.name, Layout(analyzer, shards, replicas))
        for outcome in ingest_text(collection, items, replace=replace):
            if isinstance(outcome, Notice | Rejected):
                tally.left(outcome)
                continue
            tally.stored(outcome.change, outcome.is_undated)
            if outcome.conflicts and (conflicts := conflicts + 1) <= _SHOWN:
                tally.notes.append(
                    f"{outcome.record.publication.label}: its records disagree on a date. The earliest is used, "
                    f"not {', '.join(outcome.conflicts)}; correct it with --replace."
                )
    if conflicts > _SHOWN:
        more = conflicts - _SHOWN
        tally.notes.append(f"{more:,} more records disagree on a date; each is marked when a search finds it.")
    return tally.report("patent record", listed)


def ingest_papers(
    paths: PathLike | Iterable[PathLike],
    index: str,
    *,
    journals: PathLike | None = None,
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
    """As `ingest_files`, for tables and exports of papers. `journals` is a table that gives each its impact."""
    listed, opened = path_list(paths), Index(index, settings=settings)
    table = read_journals(Path(journals), encoding) if journals else Journals({}, [])
    items = (
        FoundPaper(table.with_impact(item.paper), item.file, item.place) if isinstance(item, FoundPaper) else item
        for item in read_papers(listed, ReadOptions(columns or {}, encoding, date_order))
    )
    with RejectsFile(Path(rejects or f"{opened.name}-rejects.jsonl")) as rejects_file:
        tally, without_impact = _Tally(rejects_file, progress), 0
        store = PaperStore.open_or_create(opened.client, opened.name, Layout(analyzer, shards, replicas))
        for outcome in chain(table.left, store_papers(store, items, replace=replace)):
            if isinstance(outcome, Notice | Rejected):
                tally.left(outcome)
            else:
                tally.stored(outcome[0], not outcome[1].published)
                without_impact += outcome[1].impact is None
    if journals and without_impact:
        tally.notes.append(f"{without_impact:,} paper(s) have no journal that {journals} lists, and so no impact.")
    return tally.report("paper", listed)


class _Tally:
    def __init__(self, rejects: RejectsFile, progress: Callable[[int], None] | None) -> None:
        self.notes: list[str] = []
        self._rejects = rejects
        self._progress = progress
        self._counts: Counter[str] = Counter()
        self._undated = 0

    def stored(self, change: str, is_undated: bool) -> None:
        self._counts[change] += 1
        self._undated += is_undated
        if self._progress:
            self._progress(self._counts.total())

    def left(self, item: Notice | Rejected) -> None:
        if isinstance(item, Notice):
            if len(self.notes) < 1000:
                self.notes.append(f"{item.file}: {item.message}")
            return
        self._rejects.add(item)
        self._counts["rejected"] += 1
        if self._rejects.count <= _SHOWN:
            self.notes.append(f"Rejected {item.where}: {item.cause}")

    def report(self, kind: str, paths: list[Path]) -> IngestReport:
        notes, undated = self.notes, self._undated
        if undated:
            notes.append(f"{undated:,} record(s) have no publication date; a search admits them only with --undated.")
        if not self._counts:
            where = ", ".join(map(str, paths))
            raise InputError(f"No {kind} was found in {where}; check the path. {' '.join(notes)}".strip())
        return IngestReport(**self._counts, undated=undated, notes=tuple(notes), rejects_file=self._rejects.path)
