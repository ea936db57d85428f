"""Weighted text to a BM25 query, split into terms by the server's own analyzers."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from esbench.errors import ServerError
from esbench.search.translation import Translator
from esbench.store.bulk import Json
from esbench.store.connection import Client
from esbench.store.documents import searched_fields

# The server allows at least 1,024 clauses a query, and filters need some of them.
MAX_TERMS = 700


@dataclass(frozen=True)
class Term:
    """`weight` is the query's own. `idf` is 0 for a term that the shard asked has never seen."""

    field: str
    text: str
    weight: float
    idf: float


def analyse(client: Client, index: str, texts: Iterable[tuple[str, float]], fields: Sequence[str]) -> list[Term]:
    """The terms of folded texts, the most telling first. One that occurs n times, by weight, weighs 9n / (8 + n).

    Term vectors give terms and their statistics in one request, and unlike `_analyze` take text of any length.
    """
    by_weight: dict[float, list[str]] = defaultdict(list)
    for text, weight in texts:
        if weight > 0:
            by_weight[weight].append(text)
    if not by_weight or not fields:
        return []
    options = {"term_statistics": True, "positions": False, "offsets": False, "payloads": False, "routing": "esbench"}
    documents = [{"doc": dict.fromkeys(fields, "\n".join(group)), **options} for group in by_weight.values()]
    response = client.mtermvectors(index=index, docs=documents, preference="esbench")
    counts: dict[tuple[str, str], float] = defaultdict(float)
    idfs = {}
    for weight, document in zip(by_weight, response["docs"], strict=True):
        if "error" in document:
            raise ServerError("Part of the index did not answer, so documents could be missed; check the server.")
        for field, vector in document["term_vectors"].items():
            size = vector.get("field_statistics", {}).get("doc_count", 0)
            for text, term in vector["terms"].items():
                counts[field, text] += weight * term["term_freq"]
                seen = term.get("doc_freq", 0)
                idfs[field, text] = math.log(1 + (size - seen + 0.5) / (seen + 0.5)) if seen else 0
    terms = [Term(*key, 9 * count / (8 + count), idfs[key]) for key, count in counts.items()]
    return sorted(terms, key=lambda term: (-term.weight * term.idf, -term.weight, term.field, term.text))


def fields_for(texts: Iterable[tuple[str, float]]) -> list[str]:
    """The fields that analyse the texts' languages. Single characters serve only a query that is one."""
    whole = " ".join(text for text, _ in texts)
    return [field for field in searched_fields([whole]) if field != "characters" or len(whole) == 1]


def translated(
    texts: Iterable[tuple[str, float]], translator: Translator, *, to_chinese: bool
) -> list[tuple[str, float]]:
    """Each word's renderings, which share its weight."""
    translate = translator.to_chinese if to_chinese else translator.to_english
    return [
        (target, round(weight / len(rendering.targets), 2))
        for text, weight in texts
        for rendering in translate(text)
        for target in rendering.targets
    ]


def chosen(terms: list[Term], limit: int) -> list[Term]:
    """The best `limit` terms, and as many unseen ones as fit, since another shard may hold them."""
    seen = [term for term in terms if term.idf][:limit]
    return (seen + [term for term in terms if not term.idf])[:MAX_TERMS]


def clauses(terms: Iterable[Term]) -> list[Json]:
    return [{"term": {term.field: {"value": term.text, "boost": round(term.weight, 4)}}} for term in terms]


def describe(terms: Iterable[Term]) -> str:
    """The query as Lucene writes one: each field with its terms and their weights."""
    by_field: dict[str, list[str]] = defaultdict(list)
    for term in terms:
        by_field[term.field].append(f"{term.text}^{term.weight:.2g}".removesuffix("^1"))
    return " ".join(f"{field}:({' '.join(words)})" for field, words in by_field.items())
