"""A search from end to end: count, retrieve, fuse, judge the dates, set the patent itself aside, fold families."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING

from esbench.errors import InputError, StoreError
from esbench.patents.family import application_keys, are_relatives
from esbench.patents.message import Message
from esbench.patents.passages import Passage
from esbench.patents.publication import Publication
from esbench.search import candidates, filters, target
from esbench.search.candidates import Candidate
from esbench.search.census import Census, census_notes, say, take_census
from esbench.search.fusion import RankedList, balanced, contributions, fuse
from esbench.search.query import query_of
from esbench.search.request import Request
from esbench.search.results import Hit, ListLog, Member, SearchLog, SearchResult
from esbench.search.retrievers import Scope, retrieve
from esbench.search.translation import Translator
from esbench.store import bulk
from esbench.store.bulk import Json
from esbench.store.collection import Collection, lookup_keys
from esbench.store.documents import stored_keys

if TYPE_CHECKING:
    from esbench.embed.encoder import Encoder

# Lists are this deep at least, so that the first hits are the same whatever --top is.
_DEPTH = 200
_WINDOW = 10_000
# A copy of the claims that is not among the first few candidates is no copy.
_CHECKED_FOR_COPIES = 10
_NAMED = 20


def search(collection: Collection, request: Request, encoder: Callable[[], "Encoder"]) -> SearchResult:
    return _Search(collection, request).run(encoder)


class _Search:
    def __init__(self, collection: Collection, request: Request) -> None:
        self._collection = collection
        self._request = request
        self._target = request.target
        self._notes: list[Message] = []
        self._excluded: dict[str, str] = {}
        self._records: dict[str, Publication] = {}
        self._copies: dict[str, float] = {}

    def run(self, encoder: Callable[[], "Encoder"]) -> SearchResult:
        request, collection = self._request, self._collection
        census = take_census(collection, request)
        self._notes += census_notes(census, request, collection.name)
        self._exclude_asked()
        scope = self._scope(encoder)
        lists = self._retrieve(scope, census)
        scores = dict(fuse(lists, request.ranking.k))
        ranked = self._without_own(self._qualifying(list(scores), scope.publications))
        log = SearchLog(
            index=collection.name,
            publications=census.publications,
            embedded=census.embedded,
            searched=census.searched,
            settings=self._settings(),
            lists=tuple(ListLog(one.name, one.weight, one.query, len(one.ids)) for one in lists),
            left_out=census.left_out,
            excluded=tuple(self._excluded.values()),
        )
        hits = self._hits(ranked, scores, lists)
        numbers = tuple(candidate.card.label for candidate in ranked)
        return SearchResult(
            request.claims, request.dates, request.filters, hits, tuple(self._notes), log, self._target, numbers
        )

    def _settings(self) -> Json:
        passages = self._collection.passages
        return {
            "analyzer": self._collection.publications.meta["analyzer"],
            "model": passages and passages.meta["model"]["name"],
            "glossary_terms": len(self._request.glossary),
            "like": [example.label for example in self._request.like],
            **asdict(self._request.ranking),
        }

    def _exclude_asked(self) -> None:
        request = self._request
        asked = {number: lookup_keys(number) for number in request.exclude}
        found = candidates.with_keys(self._collection, set().union(*asked.values()), request.dates)
        self._leave_out("excluded", found)
        known = set().union(*({one.id} | stored_keys(one.card) for one in found))
        if absent := [number for number, keys in asked.items() if not keys & known]:
            self._notes.append(say("not_indexed", numbers=_some(absent)))

    def _scope(self, encoder: Callable[[], "Encoder"]) -> Scope:
        request = self._request
        query = query_of(request)
        if not query.texts:
            raise InputError("Every feature has the weight 0, so there is nothing to search for; raise one.")
        shared = [filters.admitted(request.dates), *filters.shared_clauses(request.filters)]
        if self._excluded:
            shared.append(filters.none_of([{"terms": {"id": list(self._excluded)}}]))
        publications = shared + filters.text_clauses(request.filters)
        passages = shared + (self._by_id(publications) if len(publications) > len(shared) else [])
        depth = max(_DEPTH, 2 * request.top)
        return Scope(self._collection, query, publications, passages, depth, Translator(request.glossary), encoder)

    def _by_id(self, clauses: list[Json]) -> list[Json]:
        """Passages hold no text, so a condition on the text reaches them as the ids that meet it."""
        body = {"query": filters.all_of(clauses), "size": _WINDOW, **bulk.values("id")}
        hits = bulk.search(self._collection.client, self._collection.publications.alias, body)["hits"]["hits"]
        if len(hits) < _WINDOW:
            return [{"terms": {"id": [hit["fields"]["id"][0] for hit in hits]}}]
        self._notes.append(say("shallow"))
        return []

    def _retrieve(self, scope: Scope, census: Census) -> list[RankedList]:
        retrievers = [one for one in self._request.ranking.retrievers if census.embedded or one.method != "dense"]
        if not retrievers:
            name = self._collection.name
            raise StoreError(f"The index {name} has no vectors; run `esbench embed --index {name}`, or use BM25.")
        if census.scripts <= {scope.query.script}:
            retrievers = [one for one in retrievers if one.documents != "other-language"]
        with ThreadPoolExecutor(4) as pool:
            return balanced(list(pool.map(lambda retriever: retrieve(retriever, scope), retrievers)))

    def _qualifying(self, ids: list[str], clauses: list[Json]) -> list[Candidate]:
        """The first of the ids that pass on the publication itself, as a passage's copy of its dates may be stale."""
        request, ranked = self._request, []
        step = min(request.top + request.top // 2 + _CHECKED_FOR_COPIES, _WINDOW)
        for start in range(0, len(ids), step):
            page = ids[start : start + step]
            found = candidates.find(self._collection, [*clauses, {"terms": {"id": page}}], request.dates, step)
            ranked += [found[key] for key in page if key in found and found[key].standing.grounds]
            if len(candidates.fold_families(ranked)) >= request.top + _CHECKED_FOR_COPIES // 2:
                break
        return ranked

    def _without_own(self, ranked: list[Candidate]) -> list[Candidate]:
        request = self._request
        examples = set().union(*map(application_keys, request.like))
        self._leave_out("excluded", [one for one in ranked if one.keys & examples])
        if request.claims.claims:
            self._fetch(one.id for one in ranked[:_CHECKED_FOR_COPIES])
            likeness = {key: target.likeness(request.claims, record) for key, record in self._records.items()}
            self._copies = {key: share for key, share in likeness.items() if share}
        if not self._target:
            copies = [(share, self._records[key]) for key, share in self._copies.items()]
            if recognised := target.recognise(copies, request.dates.filing):
                self._notes.append(say("recognised", number=recognised.label))
            self._target = recognised
        if patent := self._target:
            filing = request.dates.filing or patent.filing_date
            records = [(one, self._records.get(one.id, one.card)) for one in ranked]
            own = [one for one, record in records if target.is_own(record, patent, one.id in self._copies)]
            self._leave_out("own", [one for one in own if not target.is_published_before(one.card, filing)])
        return [one for one in ranked if one.id not in self._excluded]

    def _hits(self, ranked: list[Candidate], scores: dict[str, float], lists: list[RankedList]) -> tuple[Hit, ...]:
        request = self._request
        families = candidates.fold_families(ranked)[: request.top]
        heads = [candidates.head_of(family) for family in families]
        self._fetch(head.id for head in heads)
        keys = [set().union(*(member.keys for member in family)) for family in families]
        relatives = [
            (one, one.keys) for one in candidates.with_keys(self._collection, set().union(*keys), request.dates)
        ]
        positions = [{key: rank for rank, key in enumerate(one.ids, 1)} for one in lists]
        parts = contributions(lists, request.ranking.k)
        terms = {term: weight for one in lists for term, weight in one.terms.items()}
        hits: list[Hit] = []
        for family, head, own_keys in zip(families, heads, keys, strict=True):
            best = family[0].id
            ranks = {one.name: at[best] for one, at in zip(lists, positions, strict=True) if best in at}
            others = [one for one, theirs in relatives if theirs & own_keys and one.id != head.id]
            others.sort(key=lambda one: (one.card.publication_date or date.max, one.id))
            hit = Hit(
                rank=len(hits) + 1,
                publication=self._records[head.id],
                standing=head.standing,
                score=scores[best],
                ranks=ranks,
                shares={name: parts[best].get(name, 0) / scores[best] for name in ranks},
                family=tuple(Member(one.card, one.standing) for one in others),
                flags=self._flags(family, self._records[head.id]),
                nearest=_nearest(head, lists),
                terms=terms,
            )
            hits.append(hit)
        return tuple(hits)

    def _flags(self, family: list[Candidate], head: Publication) -> tuple[Message, ...]:
        is_copy = any(member.id in self._copies for member in family)
        is_relative = bool(self._target and self._target.label and are_relatives(head, self._target))
        return (say("copy"),) * is_copy + (say("relative"),) * is_relative

    def _fetch(self, ids: Iterable[str]) -> None:
        self._records |= self._collection.get([key for key in ids if key not in self._records])

    def _leave_out(self, why: str, left: list[Candidate]) -> None:
        if left:
            self._excluded |= {one.id: one.card.label for one in left}
            self._notes.append(say(why, numbers=_some([one.card.label for one in left])))


def _nearest(candidate: Candidate, lists: list[RankedList]) -> Passage | None:
    """The passage that a dense list found, unless the text has changed since it was embedded."""
    for place in filter(None, (one.places.get(candidate.id) for one in lists)):
        digest, field, start, end = place.split(":")
        if digest == candidate.digest:
            return Passage(field, int(start), int(end))  # type: ignore[arg-type]
    return None


def _some(numbers: list[str]) -> str:
    return ", ".join(numbers[:_NAMED]) + (f" … (+{len(numbers) - _NAMED})" if len(numbers) > _NAMED else "")
