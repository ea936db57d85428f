"""Which publication a row is, when it names several, and which of its dates belongs to that one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from esbench.errors import InputError
from esbench.patents.numbers import PatentNumber, compact, parse_application_number, parse_number

_FOLLOWED_BY_DATE = re.compile(r"\d{5}.*\s(?:19|20)\d\d-?\d\d-?\d\d\b")
_DERWENT_DATE = r"(\d\d? [A-Za-z]{3} \d{4})\b"


@dataclass(frozen=True, slots=True)
class Spelled:
    """A number, and the text under which a record keeps it."""

    text: str
    number: PatentNumber


@dataclass(frozen=True, slots=True)
class Listed:
    """The numbers in one column of a row, and the dates in the column that goes with it."""

    numbers: Sequence[Spelled] = ()
    dates: Sequence[date] = ()


def spell_number(text: str, country: str = "", kind: str = "") -> Spelled:
    """Read a cell of a publication column, with the `country` and `kind` that other columns may give."""
    if not text.isalnum() and _FOLLOWED_BY_DATE.search(text):
        raise InputError(f"{text[:60]!r} is more than a patent number; leave only the number in the cell.")
    if country and not re.match(r"[A-Za-z]{2}", text.removeprefix("RE").removeprefix("PP")):
        text = country + text
    number = parse_number(text)
    if number.is_application:
        return Spelled("".join(text.split()), number)
    if kind and not number.kind:
        text = f"{text} {kind}"
        number = parse_number(text)
    short = text if text.isascii() and text.isalnum() and text.isupper() else compact(text)
    # Separators can carry meaning, as in JPH9-299017, where they end the year.
    return Spelled(short if short == text or parse_number(short) == number else str(number), number)


def spell_application(text: str, country: str, chinese: bool) -> str:
    """An application number with its country, if the row or the number's form tells it."""
    text = "".join(text.split())
    text = re.sub(r"^([A-Za-z]{2})-(\w+)-([A-Z]\d?)$", r"\1\2\3", text)
    if not text[:1].isdigit():
        return text
    if not country and chinese and re.fullmatch(r"(?:8[5-9]|9\d|0[0-3])[12389]\d{5}[\dX]?", text):
        country = "CN"
    try:
        return parse_application_number(text, country).country + text
    except InputError:
        return text


def choose(
    general: Listed, laid_open: Listed, grant: Listed, first_date_only: bool
) -> tuple[Spelled | None, date | None]:
    """The row's publication and its date, which is None where the row does not show which date is that one's.

    Each argument is a pair of columns: 公开(公告)号, 公开号 and 授权公告号, with their dates.
    `first_date_only` says that the vendor dates a cell of several numbers by its first publication.
    """
    listed = next((pair for pair in (general, laid_open, grant) if pair.numbers), None)
    if listed is None:
        return None, min((*general.dates, *laid_open.dates, *grant.dates), default=None)
    first = listed.numbers[0].number
    if len(listed.numbers) == 1 and grant.dates and _is_the_grant(first, grant):
        return _pair(listed.numbers, grant.dates, first_date_only)
    dates = listed.dates
    for other in (general, laid_open):
        is_anothers = any(spelled.number != first for spelled in other.numbers)
        is_before_grant = listed is grant and other is laid_open and first.kind[:1] not in ("U", "Y", "S")
        if not dates and not is_anothers and not is_before_grant:
            dates = other.dates
    return _pair(listed.numbers, dates, first_date_only)


def _is_the_grant(number: PatentNumber, grant: Listed) -> bool:
    if grant.numbers:
        return grant.numbers[0].number == number
    return number.country == "CN" and number.kind[:1] not in ("", "A")


def _pair(numbers: Sequence[Spelled], dates: Sequence[date], first_date_only: bool) -> tuple[Spelled, date | None]:
    if len(numbers) == 1:
        return numbers[0], dates[0] if len(set(dates)) == 1 else None
    in_step = len(numbers) == len(dates)
    # Espacenet sorts the numbers and the dates each by themselves, so dates in rising order prove no pairing.
    sorted_apart = list(dates) == sorted(dates) and (in_step or first_date_only)
    if dates and sorted_apart and (first := _published_first(numbers, len(dates))):
        return first, dates[0]
    if in_step and not (first_date_only and sorted_apart):
        return min(zip(numbers, dates, strict=True), key=lambda pair: pair[1])
    return numbers[0], None


def _published_first(numbers: Sequence[Spelled], dates: int) -> Spelled | None:
    """Of the publications of one application, the one that the kind codes show to be the first."""

    def stage(spelled: Spelled) -> tuple[int, str]:
        kind = spelled.number.kind
        # A US B1 had no publication before it. Espacenet's single date is still that of the A1 that followed.
        if spelled.number.country == "US" and kind == "B1" and dates > 1:
            return 0, ""
        return (1, kind[1:] or "1") if kind[:1] in ("A", "U") else (2, kind)

    first, second = sorted(numbers, key=stage)[:2]
    comparable = len({spelled.number.country for spelled in numbers}) == 1 and all(s.number.kind for s in numbers)
    return first if comparable and stage(first) != stage(second) else None


def derwent_dates(details: str, number: str = "") -> list[str]:
    """The dates in one of Derwent's detail fields, or with `number` only those of that publication's entries."""
    details = " ".join(details.split())
    # An entry is `CN109502914-A 22 Mar 2019 ...` in PD, and has an application's number before the date in AD.
    entries = re.findall(rf"\b([A-Z]{{2}}\w+-[A-Z]\d?) (?:\w+ )?{_DERWENT_DATE}", details)
    if number:
        return [day for publication, day in entries if compact(publication) == number]
    return re.findall(rf"\b{_DERWENT_DATE}", details)
