"""The arguments that the API's functions share, as the domain's values."""

import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from esbench.errors import InputError
from esbench.patents.claims import ClaimSet, parse_claims
from esbench.patents.dates import parse_date
from esbench.patents.law import CriticalDates, Law
from esbench.patents.publication import Publication

PathLike = str | os.PathLike[str]


def path_list(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def critical_dates(
    patent: Publication | None, before: date | str | None, priority: date | str | None, law: Law, undated: bool
) -> CriticalDates:
    """The dates given, and the patent's own for those that are not."""
    filing, claimed = (parse_date(day) if isinstance(day, str) else day for day in (before, priority))
    if patent:
        filing = filing or patent.filing_date
        if not claimed and filing and patent.priority_date and patent.priority_date < filing:
            claimed = patent.priority_date
    return CriticalDates(filing, claimed, law, undated)


def claim_set(
    claims: str | ClaimSet | None,
    target: Publication | None,
    examples: tuple[Publication, ...],
    numbers: str | Iterable[int],
) -> ClaimSet:
    if claims is None and target and not (claims := target.claims.strip()):
        raise InputError(f"The record of {target.label} has no claims; give them with --claims.")
    parsed = claims if isinstance(claims, ClaimSet) else parse_claims(claims or "")
    if not parsed.live and not (examples and claims is None):
        raise InputError("There are no claims to search for; give them with --claims, or a number with --patent.")
    return parsed.select(numbers)


def glossary_terms(path: PathLike | None) -> tuple[tuple[str, str], ...]:
    if not path:
        return ()
    from esbench.formats.glossary import read_glossary

    return read_glossary(Path(path))
