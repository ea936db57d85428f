"""Dates as patent files and their users spell them."""

import re
import unicodedata
from datetime import date

from esbench.errors import InputError

_YEAR_FIRST = re.compile(r"(\d{4})(?:(\d\d)(\d\d)|\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)日?)")


def parse_date(text: str) -> date:
    """Read a whole date. One that could mean two days is refused, never guessed."""
    match = _YEAR_FIRST.fullmatch(unicodedata.normalize("NFKC", text).strip())
    try:
        if match:
            return date(*(int(part) for part in match.groups() if part))
    except ValueError:
        pass
    raise InputError(f"{text[:40]!r} is not a date; write it as YYYY-MM-DD.")
