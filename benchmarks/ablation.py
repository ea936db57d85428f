"""The default ranking against each variation, through `esbench.compare_results`.

Each list is retrieved once, and fused in many ways. `--reuse` takes the lists of the last run.
"""

import pickle
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

from figures import SETS, publish, ready, scratch_index

import esbench
from esbench.evaluate.queries import read_queries
from esbench.patents.law import CriticalDates
from esbench.patents.text import fold
from esbench.search import filters, terms
from esbench.search.fusion import RankedList, balanced, fuse
from esbench.search.query import query_of
from esbench.search.ranking import load_ranking
from esbench.search.request import Request
from esbench.search.retrievers import Scope, retrieve
from esbench.search.translation import Translator
from esbench.store import bulk
from esbench.store.collection import Collection

RANKING = load_ranking()
METRICS = ("all/hit@5", "all/recall@5", "all/recall@all")
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
DEPTH, UNITS, RERANKED = 200, 8, 10


def bm25(scope, found):
    if not found:
        return []
    query = terms.query(terms.chosen(found), scope.publications)
    return bulk.ranked(scope.collection.client, scope.collection.publications.alias, query, DEPTH)


def by_unit(scope, texts):
    """One query for each of the longest claims or features, fused."""
    client, part = scope.collection.client, scope.collection.publications
    longest = sorted(dict.fromkeys(texts), key=len, reverse=True)[:UNITS]
    found = ([term for term in terms.analyse(client, part, [(text, 1)]) if term.idf] for text in longest)
    return [key for key, _ in fuse([RankedList(str(at), 1, bm25(scope, each)) for at, each in enumerate(found)], 20)]


def scope_of(collection, encoder, query):
    claims, dates = query.challenged()[0], CriticalDates(query.before)
    admitted = [filters.admitted(dates)]
    return Scope(
        collection, query_of(Request(claims, dates, RANKING)), admitted, admitted, DEPTH, Translator(), lambda: encoder
    )


def retrieved(collection, encoder, query):
    scope = scope_of(collection, encoder, query)
    lists = {one.name: replace(retrieve(one, scope), places={}, query="") for one in RANKING.retrievers}
    found = terms.analyse(collection.client, collection.publications, scope.query.texts)
    more = {
        f"no {field}": bm25(scope, [term for term in found if term.field != field])
        for field in ("words", "bigrams")
        if any(term.field == field for term in found)
    }
    more["claims"] = by_unit(scope, scope.query.claims)
    more["features"] = by_unit(scope, [text for text, _ in scope.query.texts])
    return lists, more, scope.query


def with_smartcn(name, queries):
    """The BM25 list of each case, from the same text under the other analyzer."""
    with scratch_index("smartcn") as index:
        esbench.ingest_files(SETS[name][1], index.name, analyzer="smartcn")
        collection = Collection.open(index.client, index.name)
        return [retrieve(RANKING.retrievers[0], scope_of(collection, None, query)) for query in queries]


def fused(lists, *extra, k=RANKING.k):
    return [key for key, _ in fuse([*balanced(list(lists.values())), *extra], k)]


def without(lists, *names):
    return {name: one for name, one in lists.items() if name not in names}


def variations(lists, more, query, record):
    base = fused(lists)
    yield "default", base
    yield "No summary list", fused(without(lists, "summary"))
    yield "No passage list", fused(without(lists, "dense"))
    yield "No other-language lists", fused(without(lists, "translated", "foreign"))
    yield "Other languages always at full weight", [key for key, _ in fuse(lists.values(), RANKING.k)]
    yield "Equal weights, k = 60", fused({name: replace(one, weight=1) for name, one in lists.items()}, k=60)
    for field, label in (("words", "Bigrams alone"), ("bigrams", "IK words alone")):
        yield label, fused(lists | {"bm25": replace(lists["bm25"], ids=more.get(f"no {field}", lists["bm25"].ids))})
    yield "Plus a query for each claim", fused(lists, RankedList("claims", 0.5, more["claims"]))
    yield "Plus a query for each feature", fused(lists, RankedList("features", 0.5, more["features"]))
    top, weights = base[:50], lists["bm25"].terms

    def held(text):
        return {term for term in weights if term in text}

    fronts = {key: held(record(key)[1]) for key in top}
    by_front = sorted(top, key=lambda key: -sum(map(weights.get, fronts[key])))
    yield "More weight on title and abstract", fused(lists, RankedList("front", 0.3, by_front))
    whole = {key: held(record(key)[2]) for key in top[:20]}
    lacking = weights.keys() - set().union(*(whole[key] for key in top[:2]))
    covering = sorted(top[2:20], key=lambda key: -sum(map(weights.get, whole[key] & lacking)))
    yield "Promote what the top two lack", list(dict.fromkeys([*top[:2], *covering[:1], *base]))
    classes = Counter(symbol[:4] for key in base[:10] for symbol in record(key)[0].ipc[:1])
    usual = {symbol for symbol, _ in classes.most_common(2)}
    same = [key for key in top if usual & {symbol[:4] for symbol in record(key)[0].ipc}]
    yield "Boost the top hits' IPC subclasses", fused(lists, RankedList("ipc", 0.3, same))


def reranked(model, query, base, record):
    top = base[:RERANKED]
    scores = model.predict([(query.claims[0][:300], record(key)[1] or record(key)[2][:600]) for key in top])
    order = [key for _, key in sorted(zip(-scores, top, strict=True))]
    return [key for key, _ in fuse([RankedList("base", 1, base), RankedList("reranked", 0.5, order)], RANKING.k)]


def compare(name, model):
    index, queries = ready(name), read_queries(SETS[name][2])
    collection, encoder = Collection.open(index.client, index.name), index.encoder()
    if (
        not (kept := index.settings.home / "cache" / f"ablation-{index.name}.pickle").exists()
        or "--reuse" not in sys.argv
    ):
        with ThreadPoolExecutor(3) as pool:
            kept.write_bytes(pickle.dumps(list(pool.map(lambda query: retrieved(collection, encoder, query), queries))))
    records = {}

    @cache
    def record(key):
        one = records[key]
        front = fold(f"{one.title} {one.abstract}").lower().strip()
        return one, front, front + fold(f" {one.claims} {one.description}").lower()

    systems = {}
    smartcn = iter(with_smartcn(name, queries) if name == "zh decisions" and model else ())
    for case, (lists, more, query) in zip(queries, pickle.loads(kept.read_bytes()), strict=True):
        lists = {one.name: replace(lists[one.name], weight=one.weight) for one in RANKING.retrievers}
        base = fused(lists)
        records |= collection.get([key for key in base[:50] if key not in records])
        rankings = dict(variations(lists, more, query, record))
        if other := next(smartcn, None):
            rankings["smartcn in place of IK"] = fused(lists | {"bm25": other})
        if model and name != "zh citations":
            rankings["A cross-encoder on the top 10"] = reranked(model, query, base, record)
        for label, ids in rankings.items():
            systems.setdefault(label, {})[case.id] = ids[:100]
    differences = esbench.compare_results(systems, SETS[name][2], metrics=METRICS).differences
    yield [f"**{name}**, default", *(f"{row.baseline_mean:.3f}" for row in differences[:3])]
    for rows in zip(*[iter(differences)] * 3, strict=True):
        if any(row.won or row.lost for row in rows):
            cells = (
                "{:+.3f} ({:+.3f}, {:+.3f})".format(row.difference, *row.interval) + " *" * row.significant
                for row in rows
            )
            yield [rows[0].system, *cells]


def main():
    model = None
    if "--quick" not in sys.argv:
        from sentence_transformers import CrossEncoder

        model = CrossEncoder(RERANKER, max_length=128)
    rows = [print(row, flush=True) or row for name in SETS for row in compare(name, model)]
    publish("ablation", ["Variation", "Hit@5", "Recall@5", "Recall@100"], rows)


if __name__ == "__main__":
    main()
