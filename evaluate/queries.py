"""What a search system may know of a case."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from esbench.errors import InputError
from esbench.evaluate.case_rows import CaseRow, read_rows
from esbench.patents.claims import ClaimSet, format_claim_numbers, parse_claims
from esbench.patents.law import Law

_LAWS: dict[str, Law] = {"CN": "cn", "US": "us", "EP": "ep"}


@dataclass(frozen=True, slots=True)
class Query:
    """A case without its labels. Empty `challenged_claims` means all; `publication_number` is the patent's own."""

    id: str
    claims: str
    before: date
    country: str = ""
    challenged_claims: tuple[int, ...] = ()
    publication_number: str = ""

    def challenged(self) -> tuple[ClaimSet, tuple[str, ...]]:
        """The claims to search, and a note if they are all of them because a challenged one is not in the text."""
        claims = parse_claims(self.claims)
        if lacking := sorted(set(self.challenged_claims) - {claim.number for claim in claims.live}):
            return claims, (
                f"The text lacks challenged claim(s) {format_claim_numbers(lacking)}, so all were searched.",
            )
        return claims.select(self.challenged_claims), ()


@dataclass(frozen=True, slots=True)
class UnusableCase:
    """A case that cannot be searched. It fails alone, and the run goes on."""

    id: str
    cause: str


def read_queries(source: str | Path) -> list[Query | UnusableCase]:
    return [_query(row) for row in read_rows(source, ("claims", "apdt"))]


def law_of(country: str) -> Law:
    return _LAWS.get(country, "none")


def _query(row: CaseRow) -> Query | UnusableCase:
    try:
        return Query(
            id=row.id,
            claims=_claims(row),
            before=row.filing_date(),
            country=row.text("country").upper(),
            challenged_claims=_challenged_claims(row),
            publication_number=row.text("publication_number"),
        )
    except InputError as error:
        return UnusableCase(row.id, str(error))


def _claims(row: CaseRow) -> str:
    claims = row.values.get("claims")
    if not isinstance(claims, str) or not claims.strip():
        raise InputError("The case has no text in claims; add it.")
    return claims


def _challenged_claims(row: CaseRow) -> tuple[int, ...]:
    listed = row.items("patent_info", "challenged_claims") or row.items("challenged_claims")
    numbers = [str(number).strip().removesuffix(".0") for number in listed]
    if not all(number.isdecimal() for number in numbers):
        raise InputError(f"challenged_claims is {str(listed)[:60]}; list whole claim numbers there.")
    return tuple(map(int, numbers))
