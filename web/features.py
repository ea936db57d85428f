"""The user's changes to a claim's features: reword, weigh, split and merge."""

import re
from collections.abc import Sequence
from dataclasses import replace

from esbench.patents.claims import ClaimSet, Feature
from esbench.patents.text import has_cjk
from esbench.web.words import Refusal

_EDGE = " \t\n,;，；、"


def reworded(claims: ClaimSet, row: str, text: str, weight: float, synonyms: str) -> ClaimSet:
    if not text.strip():
        raise Refusal("empty_feature")
    words = tuple(filter(None, (word.strip() for word in re.split(r"[,;，；、]", synonyms))))
    features, at = _find(claims, row)
    features[at] = replace(features[at], text=text.strip(), weight=weight, synonyms=words)
    return _with(claims, row, features)


def split(claims: ClaimSet, row: str, offset: int) -> ClaimSet:
    features, at = _find(claims, row)
    feature = features[at]
    halves = [half.strip(_EDGE) for half in (feature.text[:offset], feature.text[offset:])]
    if not all(halves):
        raise Refusal("split_where")
    features[at : at + 1] = [replace(feature, text=half) for half in halves]
    return _with(claims, row, features)


def merged_with_next(claims: ClaimSet, row: str) -> ClaimSet:
    features, at = _find(claims, row)
    if at + 1 == len(features):
        raise Refusal("no_cell")
    one, other = features[at : at + 2]
    text = f"{one.text}{'，' if has_cjk(one.text) else ', '}{other.text}"
    synonyms = tuple(dict.fromkeys(one.synonyms + other.synonyms))
    features[at : at + 2] = [replace(one, text=text, weight=max(one.weight, other.weight), synonyms=synonyms)]
    return _with(claims, row, features)


def _find(claims: ClaimSet, row: str) -> tuple[list[Feature], int]:
    for claim in claims.live:
        for at in range(len(claim.features)):
            if row == f"{claim.number}.{at + 1}":
                return list(claim.features), at
    raise Refusal("no_cell")


def _with(claims: ClaimSet, row: str, features: Sequence[Feature]) -> ClaimSet:
    number = int(row.partition(".")[0])
    changed = (replace(claim, features=tuple(features)) if claim.number == number else claim for claim in claims.claims)
    return replace(claims, claims=tuple(changed))
