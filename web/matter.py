"""A matter: one patent under attack, with all the work done on it. Its fields are the stored format."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from esbench.chart.results import Edit, Reference, SecondSearch, Verdict, rows_of
from esbench.patents.claims import ClaimSet
from esbench.patents.law import Law
from esbench.patents.passages import Passage
from esbench.patents.publication import Publication
from esbench.search.filters import Filters
from esbench.search.results import SearchResult

Mark = Literal["", "X", "Y", "A", "irrelevant"]
SearchKind = Literal["claims", "like", "uncovered"]


@dataclass(frozen=True)
class SearchSettings:
    index: str = ""
    before: date | None = None
    priority: date | None = None
    law: Law = "none"
    undated: bool = False
    challenged: str = ""
    top: int = 20
    filters: Filters = field(default_factory=Filters)


@dataclass(frozen=True)
class PastSearch:
    """`subject` is the document or the features that a follow-up search was for."""

    time: datetime
    kind: SearchKind
    subject: str
    settings: SearchSettings
    hits: tuple[str, ...]


@dataclass(frozen=True)
class Assessment:
    """The user's word on a document."""

    label: str
    mark: Mark = ""
    note: str = ""


@dataclass(frozen=True)
class Correction:
    """The user's word on a cell. It names its feature by its words, and so outlives a change to the other features."""

    claim: int
    feature: str
    reference: str
    verdict: Verdict | None = None
    passage: Passage | None = None
    comment: str = ""


@dataclass
class Matter:
    """`result` is the last search, and `strips` its hits' verdicts, a row at a time.

    `references` are the charted documents, whole, so that the chart outlives a change to the index.
    """

    name: str
    settings: SearchSettings = field(default_factory=SearchSettings)
    claims: ClaimSet = field(default_factory=lambda: ClaimSet(()))
    patent: Publication | None = None
    searches: list[PastSearch] = field(default_factory=list)
    result: SearchResult | None = None
    strips: dict[str, list[Verdict]] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
    second_searches: list[SecondSearch] = field(default_factory=list)
    assessments: dict[str, Assessment] = field(default_factory=dict)
    corrections: list[Correction] = field(default_factory=list)

    def mark_of(self, reference: str) -> Mark:
        return self.assessments[reference].mark if reference in self.assessments else ""

    def is_pinned(self, reference: str) -> bool:
        """Whether the user's own work keeps this document in the chart."""
        mark = self.mark_of(reference)
        return mark in ("X", "Y") or (mark != "irrelevant" and any(c.reference == reference for c in self.corrections))

    def edits(self) -> list[Edit]:
        """The corrections, under the ids that their features have in the last search."""
        rows = rows_of(self.result.claims) if self.result else ()
        return [
            Edit(row.id, one.reference, one.verdict, one.passage, one.comment)
            for one in self.corrections
            for row in rows
            if (row.claim, row.feature.text) == (one.claim, one.feature)
        ]

    def orphans(self) -> list[Correction]:
        """Corrections of features that have since been reworded, split, merged or left unchallenged."""
        known = {(row.claim, row.feature.text) for row in rows_of(self.result.claims)} if self.result else set()
        return [one for one in self.corrections if (one.claim, one.feature) not in known]
