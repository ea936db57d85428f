"""Cells of a bibliographic export as dates, numbers, authors, institutions and ISSNs."""

import math
import re
import unicodedata
from contextlib import suppress

from esbench.errors import InputError
from esbench.formats import cells
from esbench.patents.dates import AmbiguousDateError, DateOrder
from esbench.patents.names_institutions import is_organisation
from esbench.patents.paper import PaperDate

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_YEAR_AND_MONTH = re.compile(r"(?P<year>\d{4}) ?[-/.年]? ?(?P<month>\d\d|(?<=\D)\d)月?(?:[-/]00)?")
_ISSN = re.compile(r"(?<![\d-])(\d{4})-?(\d{3}[\dX])(?![\d-])")
_NAME_AND_INITIALS = re.compile(r"\w\w.* (?:[A-Z]\.-?)+|(?:[A-Z]\.[ -]?)+\w\w.*|[\u3400-\u9fff]{2,4}")
_DEPARTMENT = re.compile(r"(?:the )?(?:dep(?:t|artment)|sch(?:ool)?|fac(?:ulty)?|div(?:ision)?)\b", re.IGNORECASE)


def is_empty(value: object) -> bool:
    """Whether a cell says nothing. Unlike in a column of text or dates, 0 is a value."""
    return cells.is_blank(value) and str(value).strip() not in ("0", "0.0")


def as_number(value: object) -> float:
    """A number that is never in the thousands, so that a comma in it is a decimal point."""
    with suppress(ValueError):
        text = unicodedata.normalize("NFKC", cells.as_text(value)).strip("'<%分 ")
        if math.isfinite(number := float(text.replace(",", ".").replace("−", "-"))):
            return number
    raise InputError(f"{str(value)[:40]!r} is not a number")


def as_count(value: object) -> int:
    text = re.sub(r"[,.' ](?=\d{3}\b)", "", unicodedata.normalize("NFKC", cells.as_text(value)))
    if (number := as_number(text)) < 0 or not number.is_integer() or number > 1e9:
        raise InputError(f"{str(value)[:40]!r} is not a count")
    return int(number)


def as_paper_date(value: object, order: DateOrder | None = None) -> PaperDate:
    """As much of a date as is certain: `24-27 Sept. 2019` is a month, and `Jan.-Feb. 2019` a year.

    Raises `AmbiguousDateError` for `01/02/2019`, unless it is given the order.
    """
    text = unicodedata.normalize("NFKC", cells.as_text(value)).strip("/ ").lower()
    if (match := _YEAR_AND_MONTH.fullmatch(text)) and _YEAR.match(match["year"]) and 1 <= int(match["month"]) <= 12:
        return PaperDate(int(match["year"]), int(match["month"]))
    try:
        day = min(cells.as_dates(value if not isinstance(value, str) else text, order))
        return PaperDate(day.year, day.month, day.day)
    except AmbiguousDateError:
        raise
    except (InputError, ValueError):
        return as_rough_date(text)


def as_rough_date(text: str) -> PaperDate:
    """The year in a text, and its month if it names one."""
    if len(years := set(_YEAR.findall(text))) != 1:
        raise InputError(f"{text[:40]!r} is not a date with a year")
    months = [number for number, name in enumerate(_MONTHS, 1) if re.search(rf"\b{name}", text.lower())]
    return PaperDate(int(years.pop()), months[0] if len(months) == 1 else None)


def as_issns(value: object) -> list[str]:
    return [f"{first}-{last}" for first, last in _ISSN.findall(cells.as_text(value).upper())]


def as_authors(value: object) -> list[str]:
    """Names, less Scopus's author ids. A comma parts two authors only where it cannot be the one after a surname."""
    names = [re.sub(r" ?\(\d+\)$", "", name) for name in cells.as_list(value)]
    parts = re.split(r" ?[,，、] ?| and ", names[0]) if len(names) == 1 else []
    if parts and (all(map(_NAME_AND_INITIALS.fullmatch, parts)) or (parts[2:] and all(" " in part for part in parts))):
        return parts
    return names


def as_institutions(value: object) -> list[str]:
    """The institutions in a list of addresses, without departments, streets and e-mail addresses."""
    names = []
    for address in cells.as_list(re.sub(r"\[[^\[\]']*\] ", "", value) if isinstance(value, str) else value):
        parts = [part.strip(" .") for part in re.split("[,，]", address) if part.strip(" .") and "@" not in part]
        bodies = [part for part in parts if is_organisation(part) and not _DEPARTMENT.match(part)]
        names += bodies or parts[:1]
    return names


def as_impact(value: object) -> float:
    if (impact := as_number(value)) < 0:
        raise InputError(f"{impact:g} is not an impact factor")
    return impact
