"""A patent to be scored from papers, with what the user knows of it."""

from dataclasses import dataclass
from typing import Literal

from esbench.patents.publication import Publication

INDICATORS = ("technology", "technology_market", "cost", "product_market")

Indicators = tuple[tuple[float, ...], ...]
"""For each of `INDICATORS` its value, or several where the judges differ. Higher is better."""


@dataclass(frozen=True)
class RatedPatent:
    """`score` is the user's label, above 0 and up to 100. `field` chooses the model, and may be empty."""

    publication: Publication
    score: float | None = None
    split: Literal["train", "test"] | None = None
    field: str = ""
    indicators: Indicators | None = None

    @property
    def text(self) -> str:
        """What is compared with papers: the title and abstract, or for want of an abstract the claims."""
        patent = self.publication
        return f"{patent.title}\n{patent.abstract or patent.claims or patent.description}"

    @property
    def family(self) -> str:
        """What it shares with its relatives, which must not be on both sides of a split."""
        patent = self.publication
        return patent.family_id or patent.application_number or patent.id
