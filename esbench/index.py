"""A named index: search it, read from it, and give it vectors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from esbench.arguments import PathLike, claim_set, critical_dates, glossary_terms
from esbench.errors import EsbenchError, InputError, ServerError, StoreError
from esbench.patents.claims import ClaimSet
from esbench.patents.law import Law
from esbench.patents.publication import Publication
from esbench.search.census import notes_on_dates
from esbench.search.filters import Filters
from esbench.search.papers import search_papers
from esbench.search.ranking import Mode, load_ranking
from esbench.search.request import Request
from esbench.search.results import SearchResult
from esbench.search.searcher import search
from esbench.settings import Settings
from esbench.store import catalogue
from esbench.store.collection import Collection
from esbench.store.connection import Client, connect
from esbench.store.papers import PaperStore

if TYPE_CHECKING:
    from esbench.embed.encoder import Encoder
    from esbench.embed.model import Model

_Parts = TypeVar("_Parts")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class IndexStatus:
    """`embedded` publications have current vectors; `partly_embedded` of them only for their first passages."""

    name: str
    publications: int
    embedded: int
    partly_embedded: int
    undated: int
    analyzer: str
    model: str | None
    model_revision: str | None
    format_version: int
    papers: int = 0


@dataclass(frozen=True)
class EmbedReport:
    """Publications given vectors, their passages, and publications whose vectors were already current."""

    embedded: int = 0
    passages: int = 0
    current: int = 0


class Index:
    """An index by name. The server is reached, and the local one started, only when a method needs it."""

    def __init__(self, name: str = "patents", *, settings: Settings | None = None) -> None:
        self.name = catalogue.checked_name(name)
        self.settings = settings or Settings.from_environment()

    @cached_property
    def client(self) -> Client:
        """The Elasticsearch client."""
        return connect(self.settings)

    def search(
        self,
        claims: str | ClaimSet | None = None,
        *,
        patent: str | Publication | None = None,
        before: date | str | None = None,
        priority: date | str | None = None,
        law: Law = "none",
        undated: bool = False,
        claim_numbers: str | Iterable[int] = (),
        filters: Filters | None = None,
        exclude: str | Iterable[str] = (),
        like: str | Iterable[str] = (),
        top: int = 20,
        mode: Mode = "hybrid",
        ranking: PathLike | None = None,
        glossary: PathLike | None = None,
        papers: str | None = None,
    ) -> SearchResult:
        """Find prior art against the claims, published before the filing date `before` or admitted by `law`.

        `patent`, a number in this index or a record, supplies whichever of claims and dates are not given, and is
        left out itself. `like` adds the text of indexed documents to the query. `ranking` is a settings file.
        `papers` names an index whose papers are listed too.
        """
        target = self.patent(patent) if isinstance(patent, str) else patent
        examples = tuple(self.publication(number) for number in _listed(like))
        request = Request(
            claims=claim_set(claims, target, examples, claim_numbers),
            dates=critical_dates(target, before, priority, law, undated),
            ranking=load_ranking(Path(ranking) if ranking else None).only(mode),
            filters=filters or Filters(),
            target=target,
            exclude=_listed(exclude),
            like=examples,
            top=top,
            glossary=glossary_terms(glossary),
        )
        result = _on_current(self._open, lambda parts: search(parts, request, partial(self._encoder, parts)))
        if target:
            result = replace(result, notes=(*notes_on_dates(target, request.dates, before), *result.notes))
        if not papers:
            return result
        hits, notes = _on_current(
            partial(PaperStore.open, self.client, papers), partial(search_papers, request=request)
        )
        log = replace(result.log, settings={**result.log.settings, "papers": papers})
        return replace(result, papers=hits, notes=(*result.notes, *notes), log=log)

    def publication(self, number: str) -> Publication:
        """The record of this number. Without a kind code, it is the application's earliest publication."""
        return self._records(number)[0]

    def patent(self, number: str) -> Publication:
        """The record to attack: without a kind code the last with claims, and with dates from any of its records."""
        records = self._records(number)
        chosen = records[0]
        if not _has_kind(number):
            chosen = max(records, key=lambda record: (bool(record.claims), record.publication_date or date.min))
        filed = (record.filing_date for record in (chosen, *records) if record.filing_date)
        claimed = (record.priority_date for record in (chosen, *records) if record.priority_date)
        return replace(chosen, filing_date=next(filed, None), priority_date=next(claimed, None))

    def lookup(self, numbers: Sequence[str]) -> dict[str, list[Publication]]:
        """For each number, every record of that application, the exact one first. An absent one has an empty list."""
        return self._open().lookup(list(numbers))

    def status(self) -> IndexStatus:
        parts = catalogue.parts(self.client, self.name)
        part = parts.get("papers")
        papers = PaperStore(self.client, part).size() if part else 0
        if part and "publications" not in parts:
            return IndexStatus(
                self.name, 0, 0, 0, 0, part.meta["analyzer"], None, None, part.meta["format_version"], papers
            )
        collection = self._open()
        model = collection.passages.meta["model"] if collection.passages else {}
        meta = collection.publications.meta
        return IndexStatus(
            self.name,
            collection.size(),
            *collection.embedded(),
            undated=collection.undated(),
            analyzer=meta["analyzer"],
            model=model.get("name"),
            model_revision=model.get("revision"),
            format_version=meta["format_version"],
            papers=papers,
        )

    def holds_patents(self) -> bool:
        """Whether the index exists, with more than papers."""
        return "publications" in catalogue.parts(self.client, self.name)

    def embed(
        self,
        *,
        model: str | None = None,
        passages: int | None = None,
        share: tuple[int, int] = (1, 1),
        progress: Callable[[int, int], None] | None = None,
    ) -> EmbedReport:
        """Embed whatever lacks current vectors; it can be stopped and run again.

        `passages` bounds the work for each publication. Workers given `share=(i, n)` each take one of n shares.
        `progress` is given the publications done and their total.
        """
        from esbench.embed.choice import model_for
        from esbench.embed.encoder import Encoder
        from esbench.ingest.vectors import Embedder, Share

        collection, part = self._open(), Share(*share)
        if passages is not None and passages < 1:
            raise InputError("--passages must be 1 or more; leave it out to embed them all.")
        chosen = model_for(self.name, _recorded(collection), model, self.settings)
        collection = collection.with_passages(asdict(chosen))
        assert collection.passages
        # Another process may have made the passages first, with its own model.
        chosen = model_for(self.name, _recorded(collection), model, self.settings, at_hand=chosen)
        encoder = Encoder(chosen, self.settings.home, bulk=True)
        embedder = Embedder(self.client, collection.publications.alias, collection.passages, encoder, passages)
        report, total = EmbedReport(), collection.size(part.query)
        for step in embedder.run(part):
            report = EmbedReport(*(getattr(report, name) + getattr(step, name) for name in vars(report)))
            if progress:
                progress(report.embedded + report.current, total)
        return report

    def delete(self) -> None:
        """Delete the index and all that it holds."""
        catalogue.delete(self.client, self.name)

    def encoder(self) -> "Encoder":
        """The index's model, or the default one if it has no vectors."""
        return self._encoder(self._open())

    def ranking_settings(self, mode: Mode = "hybrid", ranking: PathLike | None = None) -> dict[str, Any]:
        """The retrievers and weights that a search with these arguments uses."""
        return asdict(load_ranking(Path(ranking) if ranking else None).only(mode))

    def _open(self) -> Collection:
        return Collection.open(self.client, self.name)

    def _records(self, number: str) -> list[Publication]:
        if not (records := self.lookup([number])[number]):
            raise StoreError(f"{number[:60]} is not in the index {self.name}; check the number, or ingest its file.")
        return records

    def _encoder(self, collection: Collection) -> "Encoder":
        return query_encoder(self.name, _recorded(collection), self.settings)


def list_indices(settings: Settings | None = None) -> list[str]:
    """The names of the indices on the server."""
    return catalogue.names(connect(settings or Settings.from_environment()))


def index_statuses(settings: Settings | None = None) -> tuple[list[IndexStatus], list[str]]:
    """The status of each index, and a note for each that has none, such as one of a later format."""
    statuses, notes = [], []
    for name in list_indices(settings):
        try:
            statuses.append(Index(name, settings=settings).status())
        except EsbenchError as error:
            notes.append(f"{name}: {error}")
    return statuses, notes


def _on_current(opened: Callable[[], _Parts], work: Callable[[_Parts], _Result]) -> _Result:
    """Work that starts again if it fails because a reindex has replaced the parts under it."""
    while True:
        parts = opened()
        try:
            return work(parts)
        except ServerError:
            if opened() == parts:
                raise


def _listed(numbers: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, [numbers] if isinstance(numbers, str) else numbers))


def _has_kind(number: str) -> bool:
    from esbench.patents.numbers import parse_number

    try:
        return bool(parse_number(number).kind)
    except InputError:
        return False


def _recorded(collection: Collection) -> "Model | None":
    from esbench.embed.model import Model

    return Model(**collection.passages.meta["model"]) if collection.passages else None


@lru_cache(4)
def query_encoder(index: str, recorded: "Model | None", settings: Settings) -> "Encoder":
    from esbench.embed.choice import model_for
    from esbench.embed.encoder import Encoder

    return Encoder(model_for(index, recorded, None, settings), settings.home)
