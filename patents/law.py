"""Whether a document's dates make it prior art, on which grounds, and on what condition."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, get_args

from esbench.errors import InputError
from esbench.patents.message import Message, catalogue
from esbench.patents.publication import Publication

Law = Literal["cn", "us", "ep", "none"]
Ground = Literal["新颖性", "创造性"]
# "P" and "E" are the letters of a search report: published in the priority year; filed earlier and published later.
Category = Literal["prior", "P", "E", "undated", "unchecked", "excluded"]

NOVELTY: Ground = "新颖性"
INVENTIVE_STEP: Ground = "创造性"
_BOTH = (NOVELTY, INVENTIVE_STEP)

_CN_AMENDMENT = date(2009, 10, 1)
_AIA = date(2013, 3, 16)
_AIPA = date(2000, 11, 29)

_say = catalogue("esbench.patents", "law.toml")


@dataclass(frozen=True)
class CriticalDates:
    """The dates of the patent under attack. `undated` admits documents that lack the date which would decide."""

    filing: date | None = None
    priority: date | None = None
    law: Law = "none"
    undated: bool = False

    def __post_init__(self) -> None:
        if self.law not in get_args(Law):
            raise InputError(f"{self.law!r} is not a law that esbench knows; choose cn, us, ep or none.")
        if not self.filing and (self.priority or self.law != "none"):
            raise InputError("A priority date or a law needs the patent's filing date too; give it with --before.")
        if self.filing and self.priority and self.priority > self.filing:
            raise InputError(
                f"The priority date {self.priority} is after the filing date {self.filing}; check --priority and "
                "--before."
            )

    @property
    def offices(self) -> tuple[str, ...]:
        """The offices whose earlier filings can count although they were published later."""
        return () if self.law == "none" else (self.law.upper(), "WO")


@dataclass(frozen=True)
class Standing:
    """What a document's dates allow. With no `grounds` it is not prior art; `conditions` are facts not in the data."""

    category: Category
    grounds: tuple[Ground, ...]
    reason: Message
    conditions: tuple[Message, ...] = ()


def standing_of(document: Publication, dates: CriticalDates) -> Standing:
    """Judge a document by its dates. Publication on the filing date itself is not before it."""
    published, filing = document.publication_date, dates.filing
    if not filing:
        return Standing("unchecked", _BOTH, _say("unchecked"), (_say("if_published_before"),))
    if not published:
        if document.filing_date and document.filing_date >= filing and not _may_be_earlier_filing(document, dates):
            return Standing("excluded", (), _say("filed_later", filed=document.filing_date, filing=filing))
        return Standing("undated", _BOTH if dates.undated else (), _say("undated"), (_say("if_published_before"),))
    doubts = (_say("if_earliest_date", others=", ".join(document.conflicting_dates)),) * bool(
        document.conflicting_dates
    )
    if published >= filing:
        return _published_later(document, dates, filing, doubts)
    facts = {"published": published, "filing": filing, "priority": dates.priority}
    if dates.law == "us" and filing < _AIA and published < _months_before(filing, 12):
        return Standing("prior", _BOTH, _say("statutory_bar", **facts), doubts)
    conditions = (*_grace_period(published, dates, filing), *doubts)
    if not dates.priority or published < dates.priority:
        return Standing("prior", _BOTH, _say("before_priority" if dates.priority else "before", **facts), conditions)
    as_filing = _filing_date_that_counts(document, dates, filing)
    if as_filing and as_filing < dates.priority:
        priority = _say("if_priority_fails_else_filing" if dates.law == "us" else "if_priority_fails_else_novelty")
        return Standing("P", _BOTH, _say("P", **facts), (priority, *_provisos(document, dates, filing), *doubts))
    return Standing("P", _BOTH, _say("P", **facts), (_say("if_priority_fails"), *conditions))


def standing_within(period: str, first: date, last: date, dates: CriticalDates) -> Standing:
    """Judge a paper that is dated only to a year or a month, which runs from `first` to `last`."""
    standing = standing_of(Publication(publication_date=last), dates)
    if not dates.filing:
        return standing
    facts = {"period": period, "filing": dates.filing}
    if last < dates.filing:
        return replace(standing, reason=_say("period_before", **facts))
    if first >= dates.filing:
        return replace(standing, reason=_say("period_later", **facts))
    priority = (_say("if_priority_fails"),) * bool(dates.priority and first >= dates.priority)
    return Standing("undated", _BOTH, _say("period_holds_filing", **facts), (_say("if_published_before"), *priority))


def earliest_filing(document: Publication) -> date | None:
    return min(filter(None, (document.priority_date, document.filing_date)), default=None)


def _may_be_earlier_filing(document: Publication, dates: CriticalDates) -> bool:
    filed = earliest_filing(document)
    return document.country in dates.offices and bool(filed and dates.filing and filed < dates.filing)


def _published_later(
    document: Publication, dates: CriticalDates, filing: date, doubts: tuple[Message, ...]
) -> Standing:
    facts = {"published": document.publication_date, "filing": filing}
    grounds = _BOTH if dates.law == "us" else (NOVELTY,)
    if document.country in dates.offices and not earliest_filing(document):
        conditions = (_say("if_filed_before"), *_provisos(document, dates, filing))
        return Standing("undated", grounds if dates.undated else (), _say("no_filing_date", **facts), conditions)
    filed = _filing_date_that_counts(document, dates, filing)
    if not filed or filed >= filing:
        return Standing("excluded", (), _say("later", **facts))
    rule = "us_before_aia" if dates.law == "us" and filing < _AIA else dates.law
    priority = (_say("if_priority_fails"),) if dates.priority and filed >= dates.priority else ()
    conditions = (*priority, *_provisos(document, dates, filing), *doubts)
    return Standing("E", grounds, _say(f"earlier_filing_{rule}", filed=filed, **facts), conditions)


def _filing_date_that_counts(document: Publication, dates: CriticalDates, filing: date) -> date | None:
    """The date from which the document counts as an earlier filing under this law, or None if it cannot."""
    if document.country not in dates.offices:
        return None
    if dates.law != "us" or filing >= _AIA:
        return earliest_filing(document)
    if document.country == "WO":
        too_old = document.filing_date and document.filing_date < _AIPA
        if too_old or (document.language and not document.language.lower().startswith("en")):
            return None
    # A number with no country may be a provisional's.
    domestic = [number for number in document.priority_numbers if not number[:2].isalpha() or number[:2] in _US_ROUTES]
    return document.filing_date if document.priority_numbers and not domestic else earliest_filing(document)


_US_ROUTES = ("US", "WO", "PC")


def _provisos(document: Publication, dates: CriticalDates, filing: date) -> Iterator[Message]:
    """The facts, not in the data, on which an earlier filing depends."""
    before_aia = dates.law == "us" and filing < _AIA
    filed, effective = earliest_filing(document), dates.priority or filing
    own_date_suffices = document.filing_date and document.filing_date < effective
    if filed and filed != document.filing_date and not own_date_suffices:
        yield _say("if_us_priority" if before_aia else "if_its_priority_holds", date=filed)
    if document.country == "WO":
        yield _say("if_wo_us_before_aia" if before_aia else f"if_wo_{dates.law}")
    if dates.law == "cn" and filing < _CN_AMENDMENT:
        yield _say("if_another_applicant")
    if dates.law == "us":
        yield _say("if_by_another_before_aia" if before_aia else "if_another_entity")
        if not before_aia and effective < _AIA:
            yield _say("if_aia_applies")


def _grace_period(published: date, dates: CriticalDates, filing: date) -> Iterator[Message]:
    effective = dates.priority or filing
    if dates.law == "us" and published >= _months_before(effective, 12):
        yield _say("grace_us_before_aia" if filing < _AIA else "grace_us")
    elif dates.law == "cn" and published >= _months_before(effective, 6):
        yield _say("grace_cn")
    elif dates.law == "ep" and published >= _months_before(filing, 6):
        yield _say("grace_ep")


def _months_before(day: date, months: int) -> date:
    """The same day of the month, or the last day of a month that is too short."""
    year, month = divmod(day.year * 12 + day.month - months, 12)
    last = date(year, month + 1, 1) - timedelta(days=1)
    return last.replace(day=min(day.day, last.day))
