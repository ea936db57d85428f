"""Papers as non-patent prior art."""

from dataclasses import replace

from esbench.patents.message import Message
from esbench.patents.names import best_person_match
from esbench.search import terms
from esbench.search.census import say
from esbench.search.filters import Filters, any_of, none_of
from esbench.search.fusion import RankedList, fuse
from esbench.search.query import query_of
from esbench.search.request import Request
from esbench.search.results import PaperHit
from esbench.search.translation import Translator
from esbench.store.bulk import Json
from esbench.store.papers import PaperStore

_TRANSLATED_WEIGHT = 0.8


def search_papers(store: PaperStore, request: Request) -> tuple[tuple[PaperHit, ...], list[Message]]:
    """The best papers that may have come out before the filing date, in either language, and what was left out."""
    query, dates = query_of(request), request.dates
    undated = none_of([{"exists": {"field": "earliest"}}])
    admitted: list[Json] = []
    notes = [say("papers_unfiltered")] * (request.filters != Filters())
    if dates.filing:
        admitted = [any_of([{"range": {"earliest": {"lt": dates.filing}}}, *([undated] if dates.undated else [])])]
        if not dates.undated and (count := store.size(undated)):
            notes.append(say("papers_undated", count=count))
    is_latin = query.script == "latin"
    in_chinese = {"exists": {"field": "words"}}
    other = in_chinese if is_latin else none_of([in_chinese])
    client, part = store.client, store.part
    asked = [("bm25", 1.0, terms.analyse(client, part, query.texts), admitted)]
    if store.size(other):
        translated = terms.translated(client, part, query.texts, Translator(request.glossary), to_chinese=is_latin)
        asked.append(("translated", _TRANSLATED_WEIGHT, translated, [*admitted, other]))
    lists = []
    for name, weight, found, clauses in asked:
        chosen = terms.chosen(replace(term, in_papers=True) for term in found)
        best = store.ranked(terms.query(chosen, clauses), request.top) if found else []
        lists.append(RankedList(name, weight, best, group="bm25"))
    ranked = fuse(lists, request.ranking.k)[: request.top]
    papers = store.get([key for key, _ in ranked])
    inventors = request.target.inventors if request.target else ()
    hits = (
        PaperHit(rank, papers[key], papers[key].standing(dates), best_person_match(inventors, papers[key].authors))
        for rank, (key, _) in enumerate(ranked, 1)
    )
    return tuple(hits), notes
