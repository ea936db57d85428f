"""All that a search may read."""

from dataclasses import dataclass, field

from esbench.errors import InputError
from esbench.patents.claims import ClaimSet
from esbench.patents.law import CriticalDates
from esbench.patents.publication import Publication
from esbench.search.filters import Filters
from esbench.search.ranking import Ranking

MAX_TOP = 2000
MAX_EXCLUDED = 10_000


@dataclass(frozen=True)
class Request:
    """Of `target`, the patent under attack, only numbers and dates are used: never its description."""

    claims: ClaimSet
    dates: CriticalDates
    ranking: Ranking
    filters: Filters = field(default_factory=Filters)
    target: Publication | None = None
    exclude: tuple[str, ...] = ()
    like: tuple[Publication, ...] = ()
    top: int = 20
    glossary: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= self.top <= MAX_TOP:
            raise InputError(f"A search lists 1 to {MAX_TOP:,} hits, not {self.top}; change --top.")
        if len(self.exclude) > MAX_EXCLUDED:
            raise InputError(f"A search can exclude up to {MAX_EXCLUDED:,} numbers; use a filter instead.")
