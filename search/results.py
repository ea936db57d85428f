"""What a search returns: its hits, and the log of what was searched and what was left out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from esbench.patents.claims import ClaimSet
from esbench.patents.law import CriticalDates, Standing
from esbench.patents.message import Message
from esbench.patents.names import NameMatch
from esbench.patents.paper import Paper
from esbench.patents.passages import Passage
from esbench.patents.publication import Publication
from esbench.search.filters import Filters
from esbench.search.snippets import best_passage

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Member:
    """Another publication of a hit's family, without its text. It has no grounds if its dates do not qualify."""

    publication: Publication
    standing: Standing


@dataclass(frozen=True)
class Hit:
    """One family, under its best member whose dates qualify.

    `ranks` gives its place in each list that found it, and `shares` the part of `score` that came from each. `flags`
    say that it is a relative or a copy of the patent.
    """

    rank: int
    publication: Publication
    standing: Standing
    score: float
    ranks: Mapping[str, int]
    shares: Mapping[str, float]
    family: tuple[Member, ...] = ()
    flags: tuple[Message, ...] = ()
    nearest: Passage | None = field(default=None, repr=False)
    terms: Mapping[str, float] = field(default_factory=dict, repr=False)

    @cached_property
    def passage(self) -> Passage | None:
        """The passage nearest to the claims, or else the one with most of their words. None if there is no text."""
        return self.nearest or best_passage(self.publication, self.terms)

    def to_record(self) -> dict[str, Any]:
        publication, passage = self.publication, self.passage
        record = publication.to_record()
        return {
            "rank": self.rank,
            **standing_record(publication, self.standing),
            **{name: record[name] for name in ("filing_date", "priority_date", "title", "applicants", "ipc")},
            "score": round(self.score, 6),
            "ranks": dict(self.ranks),
            "shares": {name: round(share, 4) for name, share in self.shares.items()},
            "passage": passage
            and asdict(passage) | {"citation": passage.citation(publication), "quote": passage.quote(publication)},
            "flags": [str(flag) for flag in self.flags],
            "family": [standing_record(member.publication, member.standing) for member in self.family],
        }


@dataclass(frozen=True)
class PaperHit:
    """A paper as non-patent prior art. `inventor` is an author who may be one of the patent's inventors."""

    rank: int
    paper: Paper
    standing: Standing
    inventor: NameMatch | None = None

    @cached_property
    def publication(self) -> Publication:
        return self.paper.as_publication()

    def to_record(self) -> dict[str, Any]:
        standing = standing_record(self.publication, self.standing)
        return {
            "rank": self.rank,
            **self.paper.to_record(),
            **{name: standing[name] for name in ("category", "grounds", "reason", "conditions")},
            "conditional": self.standing.category == "undated",
            "inventor": self.inventor and asdict(self.inventor) | {"certainty": self.inventor.certainty.name.lower()},
        }


@dataclass(frozen=True)
class ListLog:
    """One retriever's part in a search: the weight that it had, what it asked, and how many documents it found."""

    name: str
    weight: float
    query: str
    found: int


@dataclass(frozen=True)
class SearchLog:
    """What was searched. `left_out` counts publications by cause, and `excluded` names those left out by number."""

    index: str
    publications: int
    embedded: int
    searched: int
    settings: Mapping[str, Any]
    lists: tuple[ListLog, ...]
    left_out: Mapping[str, int]
    excluded: tuple[str, ...]


@dataclass(frozen=True)
class SearchResult:
    """Show the user `notes`: they say what was left out. `target` is the patent under attack, if it is known."""

    claims: ClaimSet
    dates: CriticalDates
    filters: Filters
    hits: tuple[Hit, ...]
    notes: tuple[Message, ...]
    log: SearchLog
    target: Publication | None = None
    unfolded: tuple[str, ...] = field(default=(), repr=False)
    papers: tuple[PaperHit, ...] = ()

    def numbers(self, limit: int | None = None) -> list[str]:
        """The ranking with every family member in its own place, so that folding costs no benchmark hit."""
        return list(self.unfolded[: limit or len(self.hits)])

    def to_record(self) -> dict[str, Any]:
        """Plain JSON values."""
        return {
            "format_version": FORMAT_VERSION,
            "results": [hit.to_record() for hit in self.hits],
            "papers": [hit.to_record() for hit in self.papers],
            "notes": [str(note) for note in self.notes],
            "patent": self.target and self.target.label,
            "claims": [claim.number for claim in self.claims.asked],
            "dates": _plain(asdict(self.dates)),
            "filters": _plain(asdict(self.filters)),
            "log": asdict(self.log),
        }


def standing_record(publication: Publication, standing: Standing) -> dict[str, Any]:
    return {
        "publication_number": publication.label,
        "identified_by": publication.identified_by,
        "publication_date": publication.publication_date and publication.publication_date.isoformat(),
        "category": standing.category,
        "grounds": list(standing.grounds),
        "reason": str(standing.reason),
        "conditions": [str(condition) for condition in standing.conditions],
    }


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value.isoformat() if hasattr(value, "isoformat") else value for name, value in values.items()}
