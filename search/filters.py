"""The searcher's filters and the critical dates, as clauses for the server."""

import re
from dataclasses import dataclass
from datetime import date

from esbench.errors import InputError
from esbench.patents.classes import parse_classes
from esbench.patents.law import CriticalDates
from esbench.patents.text import fold
from esbench.search.expression import parse_requirement
from esbench.store.bulk import Json


@dataclass(frozen=True)
class Filters:
    """Limits on what may be found. A document must meet every filter given, and any one value of each.

    `classes` are IPC or CPC symbols or their beginnings; `applicants` are words of a name; the dates of publication
    are inclusive; `require` is an expression over the text with AND, OR, NOT, "phrases" and NEAR/n.
    """

    countries: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    applicants: tuple[str, ...] = ()
    published_from: date | None = None
    published_to: date | None = None
    require: str = ""

    def __post_init__(self) -> None:
        for name in ("countries", "classes", "applicants"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        if self.published_from and self.published_to and self.published_from > self.published_to:
            raise InputError(f"The range {self.published_from} to {self.published_to} is empty; swap its ends.")
        shared_clauses(self)
        text_clauses(self)


def shared_clauses(filters: Filters) -> list[Json]:
    """Clauses that publications and passages both answer."""
    clauses: list[Json] = []
    if filters.countries:
        clauses.append({"terms": {"country": [_country(country) for country in filters.countries]}})
    if filters.classes:
        clauses.append(any_of([_class(symbol) for symbol in filters.classes]))
    if filters.published_from or filters.published_to:
        clauses.append({"range": {"published": {"gte": filters.published_from, "lte": filters.published_to}}})
    return clauses


def text_clauses(filters: Filters) -> list[Json]:
    """Clauses that only publications answer."""
    clauses = []
    if filters.applicants:
        clauses.append(any_of([{"match_phrase": {"applicants": fold(name)}} for name in filters.applicants]))
    if filters.require.strip():
        clauses.append(parse_requirement(filters.require).query)
    return clauses


def admitted(dates: CriticalDates) -> Json:
    """Every document that the dates may admit. `standing_of` has the last word, on facts that are not indexed."""
    if not dates.filing:
        return {"match_all": {}}
    routes = [{"range": {"published": {"lt": dates.filing}}}]
    if dates.offices:
        earlier = {"range": {"earliest_filed": {"lt": dates.filing}}}
        routes.append(all_of([{"terms": {"country": dates.offices}}, earlier, {"exists": {"field": "published"}}]))
    if dates.undated:
        routes += [undated(dates), without_filing_date(dates)]
    return any_of(routes)


def undated(dates: CriticalDates) -> Json:
    """Documents with no publication date, less those whose own filing was too late."""
    too_late = {"range": {"earliest_filed" if dates.offices else "filed": {"gte": dates.filing}}}
    return none_of([{"exists": {"field": "published"}}, too_late])


def without_filing_date(dates: CriticalDates) -> Json:
    """Later publications that would count under the law if they were filed earlier, which is unknown."""
    later = {"range": {"published": {"gte": dates.filing}}}
    return all_of([{"terms": {"country": dates.offices}}, later, none_of([{"exists": {"field": "earliest_filed"}}])])


def all_of(clauses: list[Json]) -> Json:
    return {"bool": {"filter": clauses}}


def any_of(clauses: list[Json]) -> Json:
    return {"bool": {"should": clauses, "minimum_should_match": 1}}


def none_of(clauses: list[Json]) -> Json:
    return {"bool": {"must_not": clauses}}


def _country(text: str) -> str:
    if not re.fullmatch("[A-Z]{2}", code := fold(text).strip().upper()):
        raise InputError(f"{text[:30]!r} is not a country; give its two letters, such as CN, US or WO.")
    return code


def _class(text: str) -> Json:
    """A section, class or subclass holds all under it, and so does a main group, written F24F12 or F24F12/00."""
    spelled = "".join(fold(text).upper().split()).rstrip("*")
    if re.fullmatch(r"[A-HY](\d\d[A-Z]?)?", spelled):
        return {"prefix": {"classes": spelled}}
    symbols = parse_classes(spelled if "/" in spelled.rstrip("/") else f"{spelled.rstrip('/')}/00")
    if len(symbols) != 1:
        raise InputError(f"{text[:30]!r} is not an IPC or CPC symbol; give one such as F24, F24F or F24F12/00.")
    return {"prefix": {"classes": re.sub("/00$", "/", symbols[0])}}
