"""One row of a patent table as a publication."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from esbench.errors import InputError
from esbench.formats import cells
from esbench.formats.columns import Layout
from esbench.formats.row_numbers import Listed, Spelled, choose, derwent_dates, spell_application, spell_number
from esbench.patents.classes import parse_classes
from esbench.patents.dates import AmbiguousDateError, DateOrder, parse_date
from esbench.patents.publication import Publication

_T = TypeVar("_T")
_STAGES = [(f"{stage}_number", f"{stage}_date") for stage in ("publication", "laid_open", "grant")]
_UNLISTED = Listed()
_NUMBERED = re.compile(r"(?<![\d.])1\s*[.、．:：)）\]】](?!\d)|^1\s*[.、．]")
_NEXT_CLAIM = re.compile(r" \| (?=\d{1,3} ?[.、])")
# Espacenet puts a country after a name, and Derwent its own code.
_AFTER_NAME = re.compile(r"(?:\s*\[[A-Z]{2}\]|\s\([A-Z\d]{2,4}-(?:C|N|Non-standard|Individual|Soviet Institute)\)|,)$")
_BETWEEN_CHINESE_NAMES = re.compile(r"(?<=[一-鿿])[,，、]\s*(?=[一-鿿])")
_BETWEEN_GOOGLE_NAMES = re.compile(
    r", (?!(?:Inc|Incorporated|Ltd|Limited|LLC|L\.L\.C|LLP|LP|L\.P|Co|Corp"
    r"|S\.?A|N\.?V|B\.?V|AG|GmbH|PLC|Jr|Sr|II|III|IV)\b)",
    re.IGNORECASE,
)
_PRIORITY_DATE = r"((?:1[89]|20)\d\d[-./]?[01]\d[-./]?[0-3]\d|0{8})"
_DATED_PRIORITY = re.compile(rf"(.*\d.*?)\s+{_PRIORITY_DATE}(?:\s+[A-Z]{{2}})?")
_DATE_THEN_PRIORITY = re.compile(rf"{_PRIORITY_DATE}\s+([A-Z]{{2}}\b.*\d.*)")


@dataclass
class RowReader:
    """Reads one row. `order_of` gives a column's date order, and `left` gathers what the row held and lost."""

    values: Mapping[str, object]
    layout: Layout
    typed: bool
    order_of: Callable[[str], DateOrder]
    left: list[tuple[str, str]] = field(default_factory=list)

    def publication(self) -> Publication:
        """Raises `InputError` if the row has no number, or a number or date that cannot be read."""
        spelled, published, application = self._identity()
        number = spelled.text if spelled else ""
        priorities, priority_dates = self._priorities()
        publication = Publication(
            publication_number=number,
            title=self._text("title") if self._is_exact else re.sub(r"\s*\n\s*", " ", self._text("title")),
            abstract=self._text("abstract"),
            claims=self._claims(),
            description=self._text("description"),
            publication_date=published,
            filing_date=self._filing_date(number),
            priority_date=min(self._dates("priority_date") or priority_dates, default=None),
            ipc=self._classes("ipc"),
            applicants=self._names("applicants"),
            inventors=self._names("inventors"),
            family_id=self._text("family_id"),
            language=self._text("language"),
            application_number=application,
            cpc=self._classes("cpc"),
            priority_numbers=priorities,
            file_name=self._text("file_name"),
            conflicting_dates=tuple(self._first("conflicting_dates", cells.as_list) or ()),
        )
        if not number and not publication.number and not publication.file_name:
            raise InputError("It has no publication or application number; add one.")
        return publication

    @property
    def _is_exact(self) -> bool:
        return self.typed and self.layout.own

    def _first(self, name: str, convert: Callable[[object], _T]) -> _T | None:
        """The value of the field's best column that has one."""
        for header in self.layout.headers.get(name, ()):
            if not cells.is_blank(value := self.values[header]):
                try:
                    try:
                        converted = convert(value)
                    except AmbiguousDateError:
                        converted = convert(value, self.order_of(header))  # type: ignore[call-arg]
                except InputError as error:
                    raise InputError(f"In column {header!r}, {error}") from None
                if converted:
                    return converted
        return None

    def _text(self, name: str) -> str:
        if not (headers := self.layout.headers.get(name)):
            return ""
        if self._is_exact and isinstance(value := self.values[headers[0]], str):
            return value
        text = self._first(name, cells.as_text) or ""
        return text if self.layout.own else cells.tidy(text)

    def _dates(self, name: str) -> list[date]:
        return self._first(name, cells.as_dates) or []

    def _derwent_dates(self, name: str, number: str = "") -> list[date]:
        return self._first(name, lambda value: list(map(parse_date, derwent_dates(cells.as_text(value), number)))) or []

    def _identity(self) -> tuple[Spelled | None, date | None, str]:
        country, kind = self._code("country", r"[A-Z]{2}"), self._code("kind", r"[A-Z]\d?")
        pairs, applications = [], []
        for number_field, date_field in _STAGES:
            if number_field not in self.layout.headers and date_field not in self.layout.headers:
                pairs.append(_UNLISTED)
                continue
            numbers = self._first(
                number_field, lambda value: [spell_number(text, country, kind) for text in cells.as_numbers(value)]
            )
            applications += [spelled for spelled in numbers or () if spelled.number.is_application]
            publications = [spelled for spelled in numbers or () if not spelled.number.is_application]
            pairs.append(Listed(publications, self._dates(date_field)))
        general, laid_open, grant = pairs
        spelled, published = choose(general, laid_open, grant, first_date_only=self.layout.vendor == "espacenet")
        if spelled:
            published = published or min(self._derwent_dates("patent_details", spelled.text), default=None)
            others = [other.text for pair in pairs for other in pair.numbers if other.number != spelled.number]
            if others:
                self.left.append(("numbers", f"took {spelled.text}, not {', '.join(dict.fromkeys(others))}"))
            if not published and any(pair.dates for pair in pairs):
                self.left.append(("date", spelled.text))
        application = self._application(spelled.number.country if spelled else country, needed=not spelled)
        return spelled, published, application or (applications[0].text if applications else "")

    def _code(self, name: str, pattern: str) -> str:
        code = self._text(name).upper()
        return code if code and re.fullmatch(pattern, code) else ""

    def _application(self, country: str, needed: bool) -> str:
        try:
            numbers = self._first("application_number", cells.as_numbers)
        except InputError as error:
            if needed:
                raise
            self.left.append(("application", str(error).partition(";")[0]))
            return ""
        if not numbers:
            return ""
        if len(set(numbers)) > 1:
            self.left.append(("numbers", f"took application {numbers[0]}, not {', '.join(numbers[1:])}"))
        return spell_application(numbers[0], country, not self.layout.headers["application_number"][0].isascii())

    def _filing_date(self, number: str) -> date | None:
        dates = self._dates("filing_date") or (self._derwent_dates("application_details", number) if number else [])
        if len(set(dates)) > 1:
            self.left.append(("filing date", number))
            return None
        return dates[0] if dates else None

    def _claims(self) -> str:
        if claims := self._text("claims"):
            return claims if self.layout.own else _NEXT_CLAIM.sub("\n", claims)
        claim = self._text("main_claim")
        if not claim or _NUMBERED.search(claim[:30]):
            return claim
        return "1. " + re.sub(r"^1\s*(?=一)", "", claim)

    def _classes(self, name: str) -> tuple[str, ...]:
        symbols: list[str] = []
        for header in self.layout.headers.get(name, ()):
            if not cells.is_blank(value := self.values[header]):
                for item in cells.as_list(value):
                    symbols += parse_classes(item) or ([item] if self.layout.own else [])
        return tuple(dict.fromkeys(symbols))

    def _names(self, name: str) -> tuple[str, ...]:
        headers = self.layout.headers.get(name)
        if self._is_exact and headers and isinstance(value := self.values[headers[0]], list):
            return tuple(item if isinstance(item, str) else cells.as_text(item) for item in value if item)
        names: Iterable[str] = self._first(name, cells.as_list) or ()
        if not self.layout.own:
            between = _BETWEEN_GOOGLE_NAMES if self.layout.vendor == "google" else _BETWEEN_CHINESE_NAMES
            names = (_AFTER_NAME.sub("", " ".join(part.split())) for item in names for part in between.split(item))
        return tuple(dict.fromkeys(filter(None, names)))

    def _priorities(self) -> tuple[tuple[str, ...], list[date]]:
        """The priority numbers, and the dates that Espacenet, CNIPR and others write beside them."""
        numbers, dates = [], self._derwent_dates("priority_details")
        for number, days in self._first("priority_numbers", _priority_entries) or ():
            numbers.append(number)
            dates += days
        return tuple(dict.fromkeys(numbers)), dates


def _priority_entries(value: object) -> list[tuple[str, list[date]]]:
    entries = []
    for entry in cells.as_list(value):
        day = ""
        if match := _DATE_THEN_PRIORITY.fullmatch(entry[:100]):
            day, entry = match.groups()
        elif match := _DATED_PRIORITY.fullmatch(entry[:100]):
            entry, day = match.groups()
        entries.append(("".join(entry.split()), cells.as_dates(day)))
    return entries
