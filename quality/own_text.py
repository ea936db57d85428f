"""A control: ridge regression on the TF-IDF of the patent's own words, with no paper."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from esbench.quality.vectors import Floats

_MOST_WORDS = 20_000
_PENALTY = 1.0


@dataclass(frozen=True)
class TextModel:
    """`words` gives each word's inverse document frequency and its coefficient."""

    words: Mapping[str, Sequence[float]]
    intercept: float

    @classmethod
    def train(cls, texts: Sequence[Sequence[str]], scores: Floats) -> Self:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import Ridge

        tfidf = TfidfVectorizer(analyzer=list, sublinear_tf=True, max_features=_MOST_WORDS)
        ridge = Ridge(alpha=_PENALTY).fit(tfidf.fit_transform(texts), scores)
        pairs = zip(tfidf.idf_.tolist(), ridge.coef_.tolist(), strict=True)
        return cls(dict(zip(tfidf.get_feature_names_out().tolist(), pairs, strict=True)), float(ridge.intercept_))

    def predict(self, text: Sequence[str]) -> float:
        counts = Counter(word for word in text if word in self.words)
        values = {word: (1 + math.log(count)) * self.words[word][0] for word, count in counts.items()}
        length = math.hypot(*values.values()) or 1.0
        return self.intercept + sum(value * self.words[word][1] for word, value in values.items()) / length
