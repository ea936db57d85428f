"""What an office's document says, in its own spelling, and the publication that this comes to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import PurePath

from esbench.errors import InputError
from esbench.formats.items import Found, Item, Notice, Rejected
from esbench.patents.classes import parse_classes
from esbench.patents.dates import parse_date
from esbench.patents.numbers import compact
from esbench.patents.publication import Publication

_FIXED_WIDTH_IPC = re.compile(r"([A-H]\d\d[A-Z])(?:([ \d]{2}\d)(\d{2,6})| ?(\d)(\d\d))")


@dataclass(frozen=True, slots=True)
class Reference:
    """A publication or an application, as a document names it."""

    country: str = ""
    number: str = ""
    kind: str = ""
    date: str = ""


@dataclass
class Draft:
    """`earlier` holds each filing whose date the document claims: foreign, provisional, parent or international."""

    publication: Reference = Reference()
    application: Reference = Reference()
    earlier: list[Reference] = field(default_factory=list)
    title: str = ""
    abstract: str = ""
    claims: str = ""
    description: str = ""
    ipc: list[str] = field(default_factory=list)
    cpc: list[str] = field(default_factory=list)
    applicants: list[str] = field(default_factory=list)
    inventors: list[str] = field(default_factory=list)
    family_id: str = ""
    language: str = ""

    @property
    def is_empty(self) -> bool:
        numbers = self.publication.number or self.application.number
        return not (numbers or self.title or self.abstract or self.claims or self.description)


def items_of(draft: Draft, file: str, place: str) -> Iterator[Item]:
    """The record, after a notice for each date that is none: an office's slip should not cost the document."""
    if draft.is_empty:
        yield Rejected(file, place, "The document has no number and no text; download it again.")
        return
    number, application = _publication_number(draft.publication), _filing_number(draft.application)
    faults: list[str] = []
    filed = _date(draft.application.date, "filing", faults)
    claimed = filter(None, (_date(each.date, "priority", faults) for each in draft.earlier))
    publication = Publication(
        publication_number=number,
        title=draft.title,
        abstract=draft.abstract,
        claims=draft.claims,
        description=draft.description,
        publication_date=_date(draft.publication.date, "publication", faults),
        filing_date=filed,
        priority_date=min((day for day in claimed if not filed or day <= filed), default=None),
        ipc=_classes(draft.ipc),
        cpc=_classes(draft.cpc),
        applicants=_distinct(draft.applicants),
        inventors=_distinct(draft.inventors),
        family_id=draft.family_id,
        language=draft.language,
        application_number=application,
        priority_numbers=_distinct(map(_filing_number, draft.earlier)),
        file_name="" if number or application else PurePath(file).name,
    )
    for fault in faults:
        yield Notice(file, f"{publication.label[:40]} is kept without {fault}, which is no date.")
    yield Found(publication, file, place)


def _publication_number(reference: Reference) -> str:
    country, kind = reference.country.upper(), compact(reference.kind)
    serial = compact(reference.number).removeprefix(country)
    if not serial:
        return ""
    if country == "US":
        serial = re.sub(r"^([A-Z]*)0+(?=\d)", r"\1", serial)
    return country + (serial.removesuffix(kind) + kind if kind[:1].isalpha() else serial)


def _filing_number(reference: Reference) -> str:
    number = "".join(reference.number.split())
    country = reference.country.upper()
    return number if not number or number.startswith((country, "PCT")) else country + number


def _date(text: str, name: str, faults: list[str]) -> date | None:
    if not text.strip("0 "):
        return None
    try:
        return parse_date(text)
    except InputError:
        faults.append(f"the {name} date {text[:20]!r}")
        return None


def _classes(symbols: Iterable[str]) -> tuple[str, ...]:
    return _distinct(found for symbol in symbols for found in parse_classes(_with_slash(symbol)))


def _with_slash(symbol: str) -> str:
    """The USPTO wrote G06F 15/16 as `G06F 1516`, with three places for the group."""
    match = _FIXED_WIDTH_IPC.fullmatch(symbol.strip())
    return f"{match[1]}{match[2] or match[4]}/{match[3] or match[5]}" if match else symbol


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))
