"""Telling the patent under attack, its copies and its relatives from the prior art."""

import re
from collections.abc import Sequence
from datetime import date

from esbench.patents.claims import ClaimSet
from esbench.patents.family import application_keys
from esbench.patents.publication import Publication
from esbench.patents.text import fold

_TOKEN = re.compile(r"[a-z]+|[^\W\da-z_]")
_SHINGLE = 4
# Fewer tokens than this can be the same in unrelated patents.
_SHORTEST = 20
_SAME_TEXT = 0.85
_COMPARED = 20_000


def likeness(claims: ClaimSet, publication: Publication) -> float:
    """How much of the first claim's wording is in the publication's claims or abstract, or 0 if not nearly all."""
    first = _shingles(claims.claims[0].text[:_COMPARED])
    if len(first) < _SHORTEST:
        return 0
    texts = (publication.claims[:_COMPARED], publication.abstract[:_COMPARED])
    share = max(len(first & _shingles(text)) / len(first) for text in texts)
    return share if share >= _SAME_TEXT else 0


def recognise(copies: Sequence[tuple[float, Publication]], filing: date | None) -> Publication | None:
    """Which of the publications with the claims' text, each with its likeness, is the patent itself.

    Never one published or filed before the patent's filing date: that is prior art, and the best there can be.
    """

    def may_be_own(publication: Publication) -> bool:
        if not filing:
            return True
        filed = publication.filing_date
        return not is_published_before(publication, filing) and (not filed or filed >= filing)

    def order(copy: tuple[float, Publication]) -> tuple[bool, float, date]:
        share, publication = copy
        return (
            publication.filing_date == filing,
            share,
            publication.filing_date or publication.publication_date or date.min,
        )

    return max((copy for copy in copies if may_be_own(copy[1])), key=order, default=(0, None))[1]


def is_own(publication: Publication, target: Publication, is_copy: bool) -> bool:
    """Whether this is the target's application or grant: by number, or else by the same office, day and text."""
    same_filing = target.filing_date and (publication.country, publication.filing_date) == (
        target.country,
        target.filing_date,
    )
    return bool(_keys(publication) & _keys(target) or (is_copy and same_filing))


def is_published_before(publication: Publication, filing: date | None) -> bool:
    return bool(filing and publication.publication_date and publication.publication_date < filing)


def _keys(publication: Publication) -> set[str]:
    return application_keys(publication) if publication.label else set()


def _shingles(text: str) -> set[tuple[str, ...]]:
    tokens = _TOKEN.findall(fold(text).lower())
    return set(zip(*(tokens[offset:] for offset in range(_SHINGLE)), strict=False))
