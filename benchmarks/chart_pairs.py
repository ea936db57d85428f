"""Each patent of data/pairs with its own description and that of the most similar other patent."""

import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from esbench.patents.claims import ClaimSet, parse_claims
from esbench.patents.publication import Publication

_RUN = 5


@dataclass(frozen=True)
class Pair:
    claims: ClaimSet
    own: Publication
    other: Publication


def content_words(text: str) -> list[str]:
    return [word for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in ENGLISH_STOP_WORDS]


def read_pairs(data: Path, count: int) -> tuple[list[Pair], dict[str, float]]:
    """A seeded sample, and each word's idf. Both descriptions lose the paragraphs that repeat the claim's wording."""
    patents = pd.read_parquet(data / "pairs" / "patents.parquet").fillna({"abstract": "", "title": ""})
    patents = patents.dropna(subset=["claims", "description"]).reset_index(drop=True)
    vectoriser = TfidfVectorizer(analyzer=content_words, sublinear_tf=True)
    matrix = vectoriser.fit_transform(patents.description)
    pairs = []
    for row in random.Random(0).sample(range(len(patents)), len(patents)):
        claims = parse_claims(patents.claims[row])
        if not claims.is_claims or not claims.live:
            continue
        first = replace(claims, claims=claims.live[:1])
        likeness = (matrix @ matrix[row].T).toarray().ravel()
        likeness[row] = -1
        own, other = (_without(first.live[0].text, patents.iloc[each]) for each in (row, likeness.argmax()))
        pairs.append(Pair(first, own, other))
        if len(pairs) == count:
            break
    return pairs, dict(zip(vectoriser.get_feature_names_out(), vectoriser.idf_, strict=True))


def _without(claim: str, patent: pd.Series) -> Publication:
    runs = _runs(claim)
    kept = [line for line in patent.description.splitlines() if runs.isdisjoint(_runs(line))]
    return Publication(patent.publication_number, description="\n".join(kept))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = content_words(text)
    return {tuple(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1)}
