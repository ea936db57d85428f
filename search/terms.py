"""Weighted text to a BM25 query, split into terms by the server's own analyzers."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import Stemmer

from esbench.errors import ServerError
from esbench.search.translation import Translator
from esbench.store.bulk import Json
from esbench.store.catalogue import Part, routings
from esbench.store.connection import Client
from esbench.store.documents import searched_fields

Texts = Sequence[tuple[str, float]]

# The server allows at least 1,024 clauses a query, and filters need some of them.
MAX_TERMS = 700
_USUAL_IDF = 5
# How strongly a word's weight goes to those of its renderings that the index uses most.
_USAGE = 0.75


@dataclass(frozen=True)
class _Rule:
    """A term that occurs n times weighs (saturation + 1) n / (saturation + n), times its idf to the power `rarity`.

    A field keeps its `most` telling terms.
    """

    saturation: float
    rarity: float
    most: int


_ENGLISH = _Rule(8, 0, 300)
# Chinese has no stop list here, and its claims repeat every noun.
_CHINESE = _Rule(3, 1, 80)
# A paper's abstract shares the rare words of the claims, and none of their repeated jargon.
_ENGLISH_PAPERS = _Rule(2, 0.5, 300)


@dataclass(frozen=True)
class Term:
    """`count` is the weighted count in the query. `documents` hold it; with none, `idf` is 0."""

    field: str
    text: str
    count: float
    documents: int
    idf: float
    in_papers: bool = False

    @property
    def rule(self) -> _Rule:
        return _CHINESE if self.field != "english" else _ENGLISH_PAPERS if self.in_papers else _ENGLISH

    @property
    def weight(self) -> float:
        rule = self.rule
        repeats = (rule.saturation + 1) * self.count / (rule.saturation + self.count)
        return repeats * math.pow(self.idf / _USUAL_IDF or 1, rule.rarity)


def analyse(client: Client, part: Part, texts: Texts) -> list[Term]:
    """The terms of folded texts.

    Term vectors give terms and their statistics in one request, and unlike `_analyze` take text of any length.
    The statistics are one shard's, so each shard is asked.
    """
    by_weight: dict[float, list[str]] = defaultdict(list)
    for text, weight in texts:
        if weight > 0:
            by_weight[weight].append(text)
    if not by_weight or not (fields := fields_for(texts)):
        return []
    options = {"term_statistics": True, "positions": False, "offsets": False, "payloads": False}
    shards = routings(client, part)
    documents = [
        {"doc": dict.fromkeys(fields, "\n".join(group)), "routing": routing, **options}
        for group in by_weight.values()
        for routing in shards
    ]
    answers = client.mtermvectors(index=part.index, docs=documents, preference="esbench")["docs"]
    if any("error" in answer for answer in answers):
        raise ServerError("Part of the index did not answer, so documents could be missed; check the server.")
    terms: dict[tuple[str, str], Term] = {}
    for position, weight in enumerate(by_weight):
        vectors = [answer["term_vectors"] for answer in answers[position * len(shards) : (position + 1) * len(shards)]]
        for field in fields:
            for term in _terms(field, [each[field] for each in vectors if field in each], weight):
                known = terms.get(key := (field, term.text))
                terms[key] = replace(term, count=term.count + known.count) if known else term
    return list(terms.values())


def _terms(field: str, shards: list[Json], weight: float) -> Iterator[Term]:
    """From the term vector that each shard gave for one text."""
    size = sum(shard.get("field_statistics", {}).get("doc_count", 0) for shard in shards)
    for text, term in shards[0]["terms"].items() if shards else ():
        seen = sum(shard["terms"][text].get("doc_freq", 0) for shard in shards)
        idf = math.log(1 + (size - seen + 0.5) / (seen + 0.5)) if seen else 0
        yield Term(field, text, weight * term["term_freq"], seen, idf)


def fields_for(texts: Texts) -> list[str]:
    """The fields that analyse the texts' languages. Single characters serve only a query that is one."""
    whole = " ".join(text for text, _ in texts)
    return [field for field in searched_fields([whole]) if field != "characters" or len(whole) == 1]


def translated(client: Client, part: Part, texts: Texts, translator: Translator, *, to_chinese: bool) -> list[Term]:
    """The terms of the texts in the other language. A dictionary's rare senses get little, as the index lacks them."""
    translate = translator.to_chinese if to_chinese else translator.to_english
    renderings = [(rendering.targets, weight) for text, weight in texts for rendering in translate(text)]
    targets = dict.fromkeys(target for each, _ in renderings for target in each)
    known = {(term.field, term.text): term for term in analyse(client, part, [(target, 1) for target in targets])}
    stemmer = Stemmer.Stemmer("porter")
    keys = {target: [key for key in _keys(target, stemmer, to_chinese) if key in known] for target in targets}
    counts: dict[tuple[str, str], float] = defaultdict(float)
    for each, weight in renderings:
        usage = {one: (min(known[key].documents for key in keys[one]) + 0.1) ** _USAGE for one in each if keys[one]}
        for target, share in usage.items():
            for key in keys[target]:
                counts[key] += weight * share / sum(usage.values())
    return [replace(known[key], count=count) for key, count in counts.items()]


def chosen(terms: Iterable[Term]) -> list[Term]:
    """Each field's most telling terms, and as many unseen ones as fit, so that the log shows them."""
    seen, unseen = [], []
    taken: dict[str, int] = defaultdict(int)
    for term in sorted(terms, key=lambda term: (-term.weight * term.idf, -term.weight, term.field, term.text)):
        if not term.idf:
            unseen.append(term)
        elif taken[term.field] < term.rule.most:
            taken[term.field] += 1
            seen.append(term)
    return (seen + unseen)[:MAX_TERMS]


def query(terms: Iterable[Term], filters: list[Json]) -> Json:
    should = [{"term": {term.field: {"value": term.text, "boost": round(term.weight, 6)}}} for term in terms]
    return {"bool": {"should": should, "minimum_should_match": 1, "filter": filters}}


def describe(terms: Iterable[Term]) -> str:
    """The query as Lucene writes one: each field with its terms and their weights."""
    by_field: dict[str, list[str]] = defaultdict(list)
    for term in terms:
        by_field[term.field].append(f"{term.text}^{term.weight:.2g}".removesuffix("^1"))
    return " ".join(f"{field}:({' '.join(words)})" for field, words in by_field.items())


def _keys(target: str, stemmer: Stemmer.Stemmer, is_chinese: bool) -> list[tuple[str, str]]:
    """The terms that the server's analyzers make of one rendering."""
    words = re.findall(r"[^\W_]+", target.lower())
    if not is_chinese:
        return [("english", stem) for stem in stemmer.stemWords(words)]
    pairs = [word if word.isascii() else one + other for word in words for one, other in pairwise(word)]
    return [*(("words", word) for word in words), *(("bigrams", pair) for pair in dict.fromkeys(pairs))]
