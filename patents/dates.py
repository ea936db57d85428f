"""Dates as patent files and their users spell them."""

import re
import unicodedata
from datetime import date
from typing import Literal

from esbench.errors import InputError

DateOrder = Literal["day-first", "month-first"]

_TIME = re.compile(
    r"(?:T|,? |(?<=日))(?:[上下]午)?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[AP]M)?"
    r" ?(?:Z|UTC|GMT)? ?(?:[+-]\d\d(?::?\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*\.?,? | ?(?:星期|周)[一二三四五六日天]$")
_YEAR_FIRST = re.compile(r"(\d{4})(?:(\d\d)(\d\d)| ?[-/._ 年년] ?(\d\d?) ?[-/._ 月월] ?(\d\d?) ?[.日号일]?)")
_YEAR_LAST = re.compile(r"(\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(\d{4})\.?")
_SHORT_YEAR = re.compile(r"\d\d?[-/. ](?:\d\d?|[A-Z]{3,9})[-/. ]\d\d")
_NAMED = re.compile(
    r"(\d*)(?:ST|ND|RD|TH|ER)?(?: OF)?[-/., ]*([^\W\d_]{3,9})[-/., ]*(\d+)(?:ST|ND|RD|TH)?[-/., ]*(\d*)"
)
_ERA = re.compile(r"^(昭和|平成|令和|民國|民国) ?(\d{1,3}|元)(?= ?年)")
_ERAS = {"昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911, "民国": 1911}
_CHARACTERS = str.maketrans("〇○零一二三四五六七八九‐‑‒–—−", "000123456789------")
_TENS = re.compile(r"(\d?)十(\d?)")
# The three languages of the EPO. A name may be cut short, as long as only one month starts that way.
_MONTHS = (
    "JANUARY JANUAR JANVIER",
    "FEBRUARY FEBRUAR FÉVRIER",
    "MARCH MÄRZ MRZ MARS",
    "APRIL AVRIL",
    "MAY MAI",
    "JUNE JUNI JUIN",
    "JULY JULI JUILLET",
    "AUGUST AOÛT",
    "SEPTEMBER SEPTEMBRE",
    "OCTOBER OKTOBER OCTOBRE",
    "NOVEMBER NOVEMBRE",
    "DECEMBER DEZEMBER DÉCEMBRE",
)


class AmbiguousDateError(InputError):
    """A date such as 01/02/2020, which names two days until its order is known."""


def parse_date(text: str, order: DateOrder | None = None) -> date:
    """Read a whole date. One that could mean two days is refused unless `order` says which, and never guessed."""
    spelled = _plain(text)
    if match := _YEAR_LAST.fullmatch(spelled):
        first, second, year = map(int, match.groups())
        order = date_order(text) or order
        if not order and first != second and 1 <= first <= 12 and 1 <= second <= 12:
            raise AmbiguousDateError(f"{text[:40]!r} could be day-first or month-first; write it as YYYY-MM-DD.")
        parts = [year, first, second] if order == "month-first" else [year, second, first]
    elif match := _YEAR_FIRST.fullmatch(spelled):
        parts = [int(part) for part in match.groups() if part]
    else:
        parts = _with_month_name(spelled)
    try:
        if parts and parts[0] >= 1400:
            return date(*parts)
    except ValueError:
        pass
    # Patents span three centuries, so two digits do not tell the year.
    fault = "has a year of two digits" if _SHORT_YEAR.fullmatch(spelled) else "is not a date with year, month and day"
    raise InputError(f"{text[:40]!r} {fault}; write it as YYYY-MM-DD.")


def date_order(text: str) -> DateOrder | None:
    """The order that a date proves by itself, as 24/08/2001 does."""
    if match := _YEAR_LAST.fullmatch(_plain(text)):
        first, second = int(match[1]), int(match[2])
        if 1 <= second <= 12 < first <= 31:
            return "day-first"
        if 1 <= first <= 12 < second <= 31:
            return "month-first"
    return None


def _plain(text: str) -> str:
    if len(text) > 80 and len(text := text.strip()) > 80:
        return ""
    spelled = _WEEKDAY.sub("", " ".join(unicodedata.normalize("NFKC", text).upper().split()))
    if not spelled.isascii():
        spelled = _TENS.sub(lambda ten: (ten[1] or "1") + (ten[2] or "0"), spelled.translate(_CHARACTERS))
        spelled = _ERA.sub(lambda era: str(_ERAS[era[1]] + int(era[2].replace("元", "1"))), spelled)
    return _TIME.sub("", spelled)


def _with_month_name(spelled: str) -> list[int]:
    if not (match := _NAMED.fullmatch(spelled)):
        return []
    months = [n for n, names in enumerate(_MONTHS, 1) if any(name.startswith(match[2]) for name in names.split())]
    numbers = sorted(filter(None, match.group(1, 3, 4)), key=len)
    if len(months) == 1 and list(map(len, numbers)) in ([1, 4], [2, 4]):
        return [int(numbers[1]), months[0], int(numbers[0])]
    return []
