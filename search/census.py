"""How much of the index a search can see, and why the rest is left out."""

from collections.abc import Iterator
from dataclasses import dataclass

from esbench.patents.law import CriticalDates
from esbench.patents.message import Message, catalogue
from esbench.patents.publication import Publication
from esbench.search import filters
from esbench.search.filters import all_of, none_of
from esbench.search.request import Request
from esbench.store import bulk
from esbench.store.collection import Collection

say = catalogue("esbench.search", "notes.toml")


@dataclass(frozen=True)
class Census:
    """Counts of publications. `scripts` are those of the `searched` ones; `unknown` lack a filtered field."""

    publications: int
    embedded: int
    partly_embedded: int
    searched: int
    scripts: frozenset[str]
    left_out: dict[str, int]
    unknown: int


def take_census(collection: Collection, request: Request) -> Census:
    dates, chosen = request.dates, request.filters
    wanted = all_of(filters.shared_clauses(chosen) + filters.text_clauses(chosen))
    admitted = filters.admitted(dates)
    groups = {"all": {"match_all": {}}, "wanted": wanted}
    if dates.filing and not dates.undated:
        groups["undated"] = all_of([wanted, filters.undated(dates)])
        groups["no_filing_date"] = all_of([wanted, filters.without_filing_date(dates)])
    used = {
        "classes": chosen.classes,
        "applicants": chosen.applicants,
        "published": chosen.published_from or chosen.published_to,
    }
    if known := [{"exists": {"field": field}} for field, values in used.items() if values]:
        groups["unknown"] = all_of([admitted, none_of([all_of(known)])])
    aggregations = {name: {"filter": query} for name, query in groups.items()}
    aggregations["searched"] = {
        "filter": all_of([wanted, admitted]),
        "aggs": {"scripts": {"terms": {"field": "script"}}},
    }
    body = {"size": 0, "aggs": aggregations}
    found = bulk.search(collection.client, collection.publications.alias, body)["aggregations"]
    counts = {name: group["doc_count"] for name, group in found.items()}
    left_out = {name: counts.get(name, 0) for name in ("undated", "no_filing_date")}
    left_out["too_late"] = counts["wanted"] - counts["searched"] - sum(left_out.values())
    left_out["filtered"] = counts["all"] - counts["wanted"]
    return Census(
        counts["all"],
        *collection.embedded(),
        searched=counts["searched"],
        scripts=frozenset(bucket["key"] for bucket in found["searched"]["scripts"]["buckets"]),
        left_out={cause: count for cause, count in left_out.items() if count},
        unknown=counts.get("unknown", 0),
    )


def census_notes(census: Census, request: Request, index: str) -> Iterator[Message]:
    if not request.dates.filing:
        yield say("no_date")
    for cause in ("undated", "no_filing_date", "filtered"):
        if count := census.left_out.get(cause):
            yield say(cause, count=count)
    if census.unknown:
        yield say("unknown", count=census.unknown)
    if any(retriever.method == "dense" for retriever in request.ranking.retrievers):
        if census.embedded < census.publications:
            yield say("vectors_incomplete", embedded=census.embedded, total=census.publications, index=index)
        if census.partly_embedded:
            yield say("vectors_bounded", count=census.partly_embedded, index=index)


def notes_on_dates(patent: Publication, dates: CriticalDates, given: object) -> Iterator[Message]:
    """Say which dates were taken from the patent's record, unless a filing date was `given`."""
    if not given and dates.filing:
        yield say("dates_of", number=patent.label, filing=dates.filing, priority=dates.priority or "-")
