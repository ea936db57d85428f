"""How well charts tell a disclosing document from a similar one, choose the closest reference, and how fast."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from chart_pairs import content_words, read_pairs
from figures import DATA, SETS, met, publish, records, scratch_index, seconds, without_cache
from scipy.stats import binomtest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score

import esbench
from esbench.chart.grounds import coverage
from esbench.chart.scoring import CANDIDATE
from esbench.evaluate.cases import read_cases
from esbench.evaluate.queries import read_queries
from esbench.patents.claims import parse_claims
from esbench.patents.numbers import document_key
from esbench.patents.passages import passages_of
from esbench.patents.publication import Publication

PAIRS = 1800
# How often plain BM25 puts the panel's closest reference first among a case's excerpts.
BM25_ORDER = 0.74


def separation(scores):
    """The threshold that 5% of the others pass in the first half; in the second, the AUC and the own share at 5%."""
    tuning, test = np.split(np.array(scores), 2)
    at_five = (test[:, 0] > np.quantile(test[:, 1], 0.95)).mean()
    return np.quantile(tuning[:, 1], 0.95), roc_auc_score([1, 0] * len(test), test.ravel()), at_five


def pairs():
    sample, idf = read_pairs(DATA, PAIRS)
    ours, candidates, plain, rarest = [], [], [], max(idf.values())
    for pair in sample:
        chart = esbench.chart_claims(pair.claims, [pair.own, pair.other], words_only=True)
        ours.append([coverage(chart, chart.rows, reference) for reference in chart.references])
        proposed = {candidate.reference for candidate in chart.grounds[0].novelty}
        candidates.append([reference.id in proposed for reference in chart.references])
        words = {word: idf.get(word, rarest) for word in content_words(pair.claims.live[0].text)}
        held = [set(content_words(each.description)) for each in (pair.own, pair.other)]
        plain.append([sum(words[word] for word in words if word in each) / sum(words.values()) for each in held])
    threshold, auc, at_five = separation(ours)
    yield [f"Pairs, n = {PAIRS // 2}: AUC of the claim's score", f"{auc:.3f}", "0.95", met(auc >= 0.95)]
    yield [
        "Own descriptions above the score that 5% of the others reach",
        f"{at_five:.1%}",
        "75%",
        met(at_five >= 0.75),
    ]
    yield ["Threshold from the first half; the product's", f"{threshold:.3f}; {CANDIDATE}", "", ""]
    own, other = np.mean(candidates[PAIRS // 2 :], axis=0)
    holds = own >= 0.75 and other <= 0.05
    yield ["Novelty candidates at that threshold: own, others", f"{own:.1%}, {other:.1%}", "75%, 5%", met(holds)]
    yield ["Idf-weighted word coverage alone: AUC, own at 5%", "{:.3f}, {:.1%}".format(*separation(plain)[1:]), "", ""]


def decisions():
    excerpts = {document_key(each.label): each for each in records(DATA / "zh" / "evidence-excerpts.parquet")}
    file = SETS["zh decisions"][2]
    closest, combined = [], []
    for case, query in zip(read_cases(file), read_queries(file), strict=True):
        cited, core, inventive = (
            {document_key(n) for n in case.evidence[group]} & excerpts.keys() for group in ("all", "core", "创造性")
        )
        if not core or len(cited) < 2:
            continue
        claims = parse_claims(query.claims)
        chart = esbench.chart_claims(claims, [excerpts[key] for key in sorted(cited)], words_only=True)
        best = next(iter(chart.grounds[0].inventive_step), None)
        chosen = [best.closest, *(each.reference for each in best.additions)] if best else []
        chosen = [document_key(chart.reference(each).label) for each in chosen]
        closest.append(bool(core & set(chosen[:1])))
        combined += [set(chosen) == inventive] if len(inventive) > 1 else []
    p = binomtest(sum(closest), len(closest), BM25_ORDER, alternative="less").pvalue
    label = f"Decisions, n = {len(closest)}: the panel's closest reference"
    yield [label, f"{np.mean(closest):.0%}, p = {p:.2f}", f"not significantly under {BM25_ORDER:.0%}", met(p > 0.05)]
    yield [
        f"The panel's whole combination, for the first claim, n = {len(combined)}",
        f"{np.mean(combined):.0%}",
        "",
        "",
    ]


def translations():
    table = pd.read_parquet(DATA / "zh" / "pairs-zh-en.parquet").dropna(subset=["abstract_zh", "abstract_en"])
    table = table.drop_duplicates("title_en").reset_index()
    matrix, verdicts = TfidfVectorizer(stop_words="english").fit_transform(table.abstract_en), []
    for row in table.sample(100, random_state=0).index:
        likeness = (matrix @ matrix[row].T).toarray().ravel()
        likeness[row] = 0
        both = [Publication(abstract=table.abstract_en[at], file_name=str(at)) for at in (row, likeness.argmax())]
        chart = esbench.chart_claims(table.abstract_zh[row], both)
        verdicts += [[chart.cells[each.id, one.id].verdict for one in chart.references] for each in chart.rows]
    for label, column in zip(("its own", "the other"), np.array(verdicts).T, strict=True):
        shares = ", ".join(f"{(column == verdict).mean():.0%}" for verdict in ("strong", "partial", "not_found"))
        yield [
            f"Translations, {len(column)} features against {label} abstract: strong, partial, not found",
            shares,
            "",
            "",
        ]


def speed():
    patents = [each for each in records(SETS["en"][1][0]) if len(parse_claims(each.claims).live) >= 10][::40]
    claims, references = parse_claims(patents[0].claims), patents[1:6]
    claims = replace(claims, claims=claims.live[:10])
    with without_cache() as settings, scratch_index("none", settings) as index:
        encoder = esbench.index.query_encoder(index.name, None, settings)
        texts = [text for each in references for _, text in passages_of(each, encoder.token_ends, encoder.max_tokens)]
        runtime = encoder.runtime
        bare = seconds(lambda: runtime.encode(texts, ""))
        first, second = (seconds(lambda: esbench.chart_claims(claims, references, index=index)) / bare for _ in "12")
    yield ["Charting 10 claims against 5 full texts, over embedding those", f"{first:.2f}", "1.5", met(first <= 1.5)]
    yield ["The same a second time", f"{second:.2f}", "a fifth of that, 0.3", met(second < 0.3)]


if __name__ == "__main__":
    parts = [
        part for part in (speed, pairs, decisions, translations) if part.__name__ in (sys.argv[1:] or part.__name__)
    ]
    rows = [print(row, flush=True) or row for part in parts for row in part()]
    if not sys.argv[1:]:
        publish("charts", ["", "Measured", "Target", "Met"], rows, timed=True)
