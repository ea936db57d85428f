"""The passage of a hit that holds most of the query's words, for hits that no vector found."""

import math
import re
from collections.abc import Mapping

from esbench.patents.passages import Passage, split_text
from esbench.patents.publication import Publication, TextField
from esbench.patents.text import fold

_FIELDS: tuple[TextField, ...] = ("abstract", "claims", "description")
_TOKEN = re.compile(r"[A-Za-z]{1,20}|\S")
_TOKENS = 150


def best_passage(publication: Publication, terms: Mapping[str, float]) -> Passage | None:
    """`terms` are the server's stems and Chinese words, with their weights. The title serves if it is all there is."""
    # Porter's stems are the beginnings of their words, but for a final "i" that stands for "y".
    beginnings = {term.removesuffix("i") or term: weight for term, weight in terms.items()}

    def score(passage: Passage) -> float:
        text = fold(passage.quote(publication)).lower()
        return sum(weight for term, weight in beginnings.items() if term in text) / math.log(len(text) + 100)

    passages = [
        Passage(name, start, end)
        for name in _FIELDS
        if (text := publication.text(name))
        for start, end in split_text(text, [token.end() for token in _TOKEN.finditer(text)], _TOKENS)
    ]
    title = Passage("title", 0, len(publication.title)) if publication.title else None
    return max(passages, key=score, default=title)
