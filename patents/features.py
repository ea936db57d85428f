"""Technical features: the rows of a claim chart (特征对比表)."""

import re
from dataclasses import dataclass
from typing import Literal

Part = Literal["preamble", "characterising", "body"]


@dataclass(frozen=True)
class Feature:
    """One limitation of a claim, in the claim's own characters.

    `part` is `preamble` or `characterising` in a two-part claim; what a one-part claim recites is its `body`.
    """

    text: str
    part: Part = "body"
    weight: float = 1.0
    synonyms: tuple[str, ...] = ()


def split_features(text: str) -> tuple[Feature, ...]:
    return tuple(Feature(piece.strip()) for piece in re.split(r"[;；。]", text) if piece.strip())
