"""What a claim chart (特征对比表) holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from esbench.patents.claims import ClaimSet, Feature
from esbench.patents.law import CriticalDates, Standing
from esbench.patents.message import Message
from esbench.patents.passages import CHINESE_FIELDS, Passage
from esbench.patents.publication import Publication
from esbench.patents.quantities import Relation

Verdict = Literal["strong", "partial", "not_found"]
Origin = Literal["named", "search", "second_search"]
Span = tuple[int, int]


@dataclass(frozen=True)
class Row:
    """One feature of one claim. `position` counts from 1 within the claim."""

    claim: int
    position: int
    feature: Feature
    weight: float = 1.0

    @property
    def id(self) -> str:
        return f"{self.claim}.{self.position}"


@dataclass(frozen=True)
class Reference:
    """A document to chart and what its dates allow. `link` leads to the original, and is empty if none is known."""

    publication: Publication
    standing: Standing
    origin: Origin = "named"
    link: str = ""

    @property
    def id(self) -> str:
        return self.publication.id

    @property
    def label(self) -> str:
        return self.publication.label


@dataclass(frozen=True)
class Quote:
    """A reference's own characters: `text` is `passage.quote(publication)`, and `marks` are spans of `text`.

    `number` is that of the paragraph or claim, if any; `counted` says that the source prints none and lines were
    counted. `embodiment` is the heading that the passage stands under, such as "Example 2", if any.
    """

    passage: Passage
    text: str
    marks: tuple[Span, ...] = ()
    number: str = ""
    counted: bool = False
    embodiment: str = ""

    @property
    def citation(self) -> Message:
        """The place as an attorney cites it."""
        field = self.passage.field
        if field == "description" and self.counted:
            return Message(f"description, paragraph {self.number} (counted)", f"说明书第{self.number}段（自行计数）")
        if field == "description" and self.number:
            return Message(f"[{self.number}]", f"说明书第[{self.number}]段")
        if field == "claims" and self.number:
            return Message(f"claim {self.number}", f"权利要求{self.number}")
        return Message(field, CHINESE_FIELDS[field])


@dataclass(frozen=True)
class ValueCheck:
    """A claimed value against the quote's, each in its own words. With none in the quote, `relation` is None.

    `wider` says that the reference's range holds the whole claimed one and shares no end with it.
    """

    claimed: str
    found: str = ""
    relation: Relation | None = None
    wider: bool = False


@dataclass(frozen=True)
class Cell:
    """One feature against one reference. `score` runs from 0 to 1, and is esbench's own whatever the user decides.

    `quote` is the best passage, so under "not_found" only the nearest; it is None for a reference with no text.
    `others` are the next best. `alternative` is the reading of an "or" feature that was matched, and `missing` holds
    the feature's words that the quote lacks. `by_meaning` says that the model chose it, as the words were not found.
    """

    verdict: Verdict
    score: float
    quote: Quote | None = None
    others: tuple[Quote, ...] = ()
    values: tuple[ValueCheck, ...] = ()
    alternative: str = ""
    missing: tuple[str, ...] = ()
    verdict_by_user: bool = False
    quote_by_user: bool = False
    comment: str = ""
    by_meaning: bool = False


@dataclass(frozen=True)
class Edit:
    """The user's word on a cell, named by `Row.id` and `Reference.id`. What is None stays as esbench has it."""

    row: str
    reference: str
    verdict: Verdict | None = None
    passage: Passage | None = None
    comment: str = ""


@dataclass(frozen=True)
class NoveltyCandidate:
    """One reference that covers every feature.

    `to_check` are the rows that it covers only in part. `embodiments` is filled when its quotes come from several.
    """

    reference: str
    coverage: float
    to_check: tuple[str, ...] = ()
    embodiments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Addition:
    """A secondary reference, and the distinguishing rows that it supplies."""

    reference: str
    rows: tuple[str, ...]


@dataclass(frozen=True)
class InventiveCandidate:
    """A closest reference and the rows that distinguish the claim from it.

    Those that no addition supplies are left to `common_knowledge` (公知常识), which is yet to be proved.
    """

    closest: str
    coverage: float
    distinguishing: tuple[str, ...]
    additions: tuple[Addition, ...] = ()
    common_knowledge: tuple[str, ...] = ()


@dataclass(frozen=True)
class Grounds:
    """The candidates against one branch of one claim, best first.

    `chain` runs from the independent claim to this one. `uncovered` are the rows that no prior art touches, and
    `weak` those that it covers only in part.
    """

    chain: tuple[int, ...]
    novelty: tuple[NoveltyCandidate, ...]
    inventive_step: tuple[InventiveCandidate, ...]
    uncovered: tuple[str, ...]
    weak: tuple[str, ...] = ()

    @property
    def claim(self) -> int:
        return self.chain[-1]


@dataclass(frozen=True)
class SecondSearch:
    """A search on distinguishing rows, and the labels of the documents that it gave to be read."""

    rows: tuple[str, ...]
    found: tuple[str, ...]


@dataclass(frozen=True)
class Chart:
    """Every row against every reference. `cells` is keyed by row id and reference id.

    `model` is empty if words alone were matched. `notes` are for the user to read.
    """

    claims: ClaimSet
    dates: CriticalDates
    rows: tuple[Row, ...]
    references: tuple[Reference, ...]
    cells: Mapping[tuple[str, str], Cell]
    grounds: tuple[Grounds, ...] = ()
    second_searches: tuple[SecondSearch, ...] = ()
    model: str = ""
    notes: tuple[Message, ...] = ()

    def to_record(self) -> dict[str, Any]:
        """Plain JSON values."""
        from esbench.chart.records import chart_record

        return chart_record(self)

    def row(self, row_id: str) -> Row:
        return self._rows[row_id]

    def reference(self, reference_id: str) -> Reference:
        return self._references[reference_id]

    @cached_property
    def _rows(self) -> dict[str, Row]:
        return {row.id: row for row in self.rows}

    @cached_property
    def _references(self) -> dict[str, Reference]:
        return {reference.id: reference for reference in self.references}


def rows_of(claims: ClaimSet) -> tuple[Row, ...]:
    return tuple(
        Row(claim.number, position, feature)
        for claim in claims.live
        for position, feature in enumerate(claim.features, 1)
    )
