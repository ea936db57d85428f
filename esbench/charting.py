"""Claim charts and candidate grounds, from named references, files or a search."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from esbench.arguments import PathLike, claim_set, critical_dates, glossary_terms
from esbench.chart.builder import Finder, build_chart
from esbench.chart.matcher import Matcher
from esbench.chart.meaning import Meaning
from esbench.chart.results import Chart, Edit, Reference
from esbench.errors import InputError, StoreError
from esbench.formats.items import Found, ReadOptions, Rejected
from esbench.index import Index
from esbench.patents.claims import ClaimSet, Feature
from esbench.patents.law import INVENTIVE_STEP, CriticalDates, Law, standing_of
from esbench.patents.publication import Publication
from esbench.search.results import SearchResult
from esbench.search.translation import Translator
from esbench.store.papers import PaperStore

if TYPE_CHECKING:
    from esbench.embed.encoder import Encoder

# A number in the index or a paper's id, a file, or a record.
Named = PathLike | Publication | Reference

_READ_PER_SEARCH = 3
_CHARTED_HITS = 5
_CHARTED_PAPERS = 2
_MOST_IN_A_FILE = 50


def chart_claims(
    claims: str | ClaimSet | None,
    references: Iterable[Named],
    *,
    index: Index | None = None,
    patent: str | Publication | None = None,
    before: date | str | None = None,
    priority: date | str | None = None,
    law: Law = "none",
    undated: bool = False,
    claim_numbers: str | Iterable[int] = (),
    papers: str | None = None,
    second_search: bool = False,
    words_only: bool = False,
    glossary: PathLike | None = None,
) -> Chart:
    """Chart claims against the given references. A string is a number in `index`, or an id in the index `papers`.

    Files and records need no server. `second_search` looks in `index` for the features that they lack, and
    `words_only` does without the model. The other arguments are those of `Index.search`.
    """
    index = index or Index()
    named = [references] if isinstance(references, str) else list(references)
    target = index.patent(patent) if isinstance(patent, str) else patent
    parsed, dates = claim_set(claims, target, (), claim_numbers), critical_dates(target, before, priority, law, undated)
    listed = [reference for each in named for reference in _references(each, index, papers, dates)]
    uses_index = second_search or any(isinstance(each, str) for each in named)
    matcher = _matcher(None if words_only else lambda: _encoder(index, uses_index), glossary)
    find = _finder(index, dates, target, None, words_only, glossary) if second_search else None
    return build_chart(parsed, dates, listed, matcher, find=find)


def chart_search(
    result: SearchResult,
    index: Index,
    *,
    top: int = _CHARTED_HITS,
    references: Iterable[Named] = (),
    edits: Iterable[Edit] = (),
    second_search: bool = True,
    words_only: bool = False,
    glossary: PathLike | None = None,
) -> Chart:
    """Chart a search's first `top` hits and best papers, after any `references`. `edits` are the user's corrections."""
    papers = result.log.settings.get("papers")
    listed = [reference for each in references for reference in _references(each, index, papers, result.dates)]
    found = [Reference(hit.publication, hit.standing, "search") for hit in result.hits[:top]]
    found += [Reference(hit.publication, hit.standing, "search") for hit in result.papers[: min(top, _CHARTED_PAPERS)]]
    matcher = _matcher(None if words_only else lambda: _encoder(index, uses_index=True), glossary)
    find = _finder(index, result.dates, result.target, result, words_only, glossary) if second_search else None
    return build_chart(result.claims, result.dates, listed + found, matcher, edits=edits, find=find)


def chart_named_or_found(
    claims: str | ClaimSet | None,
    references: Sequence[Named],
    index: Index,
    *,
    top: int | None,
    second_search: bool | None,
    words_only: bool,
    glossary: PathLike | None = None,
    **target: Any,
) -> tuple[Chart, SearchResult | None]:
    """The named references alone; or, if none is named or `top` is given, a search's hits too, with that search."""
    options: dict[str, Any] = {"words_only": words_only, "glossary": glossary}
    if references and not top:
        return chart_claims(
            claims, references, index=index, second_search=bool(second_search), **options, **target
        ), None
    top = top or _CHARTED_HITS
    result = index.search(claims, top=top, mode="bm25" if words_only else "hybrid", glossary=glossary, **target)
    again = second_search is not False
    return chart_search(result, index, top=top, references=references, second_search=again, **options), result


def _matcher(encoder: "Callable[[], Encoder] | None", glossary: PathLike | None) -> Matcher:
    return Matcher(Translator(glossary_terms(glossary)), Meaning(encoder) if encoder else None)


def _encoder(index: Index, uses_index: bool) -> "Encoder":
    from esbench.index import query_encoder

    has_patents = uses_index and index.holds_patents()
    return index.encoder() if has_patents else query_encoder(index.name, None, index.settings)


def _references(named: Named, index: Index, papers: str | None, dates: CriticalDates) -> Iterator[Reference]:
    if isinstance(named, Reference):
        yield named
        return
    if isinstance(named, str):
        if papers and (paper := PaperStore.open(index.client, papers).find(named)):
            yield Reference(paper.as_publication(), paper.standing(dates))
            return
        records = [index.publication(named)]
    else:
        records = [named] if isinstance(named, Publication) else _read(Path(named))
    yield from (Reference(record, standing_of(record, dates)) for record in records)


def _read(path: Path) -> list[Publication]:
    from esbench.formats.reading import read_paths

    records = []
    for item in read_paths([path], ReadOptions()):
        if isinstance(item, Rejected):
            raise InputError(f"{item.where} cannot be charted: {item.cause}")
        if isinstance(item, Found):
            records.append(item.publication)
        if len(records) > _MOST_IN_A_FILE:
            raise InputError(f"{path} holds over {_MOST_IN_A_FILE} documents; ingest it, and name those to chart.")
    if not records:
        raise InputError(f"{path} holds no patent; give a patent's file, or a number that is in the index.")
    return records


def _finder(
    index: Index,
    dates: CriticalDates,
    target: Publication | None,
    first: SearchResult | None,
    words_only: bool,
    glossary: PathLike | None,
) -> Finder:
    """The second search keeps the first one's dates, filters and exclusions."""
    if not index.holds_patents():
        raise StoreError(f"A second search needs patents in the index {index.name}; ingest some, or leave it out.")

    def find(features: Sequence[Feature], charted: Sequence[Reference]) -> list[Reference]:
        result = index.search(
            ClaimSet.of_features(features),
            # A record with no number stands for the patent, so that these few words are not taken for one's claims.
            patent=replace(target or Publication(), priority_date=None),
            before=dates.filing,
            priority=dates.priority,
            law=dates.law,
            undated=dates.undated,
            filters=first.filters if first else None,
            exclude=[*(each.label for each in charted), *(first.log.excluded if first else ())],
            top=4 * _READ_PER_SEARCH,
            mode="bm25" if words_only else "hybrid",
            glossary=glossary,
        )
        usable = [hit for hit in result.hits if INVENTIVE_STEP in hit.standing.grounds]
        return [Reference(hit.publication, hit.standing) for hit in usable[:_READ_PER_SEARCH]]

    return find
