"""Finding a patent's own paper, the speed of the pruned WMD, and what the threshold of 0.8 keeps."""

import numpy as np
import pandas as pd
from figures import DATA, met, publish, scratch_index, seconds
from gensim.models import KeyedVectors

import esbench
from esbench.patents.claims import parse_claims
from esbench.patents.law import CriticalDates
from esbench.patents.paper import doi_in
from esbench.quality.keywords import Splitter
from esbench.quality.similar import KEYWORDS
from esbench.quality.vectors import train_vectors
from esbench.quality.wmd import Distribution, Scale, distance, within
from esbench.search.papers import search_papers
from esbench.search.ranking import load_ranking
from esbench.search.request import Request
from esbench.store.papers import PaperStore

PATENTS = pd.read_parquet(DATA / "pairs" / "patents.parquet").drop(columns="description").fillna({"abstract": ""})
PAPERS = pd.read_parquet(DATA / "pairs" / "papers.parquet").fillna({"abstract": ""})
OWN = dict(pd.read_csv(DATA / "pairs" / "pairs.csv", dtype=str)[["publication_number", "paper_id"]].values)


def own_paper():
    ranks = []
    with scratch_index("papers") as index:
        esbench.ingest_papers(DATA / "pairs" / "papers.parquet", index.name)
        store = PaperStore.open(index.client, index.name)
        for patent in PATENTS.itertuples():
            hits, _ = search_papers(store, Request(parse_claims(patent.claims), CriticalDates(), load_ranking(), top=5))
            own = doi_in(OWN[patent.publication_number]) or OWN[patent.publication_number]
            ranks.append(next((hit.rank for hit in hits if hit.paper.id == own), 6))
    for label, depth, target in (("first", 1, 0.88), ("in the top 5", 5, 0.96)):
        share = np.mean(np.array(ranks) <= depth)
        yield [
            f"Own paper {label}, from the claims ({len(ranks):,} patents)",
            f"{share:.1%}",
            f"{target:.0%}",
            met(share >= target),
        ]


def word_movers():
    splitter = Splitter()
    words = [
        [splitter.words(f"{each.title}\n{each.abstract}") for each in table.itertuples()] for table in (PATENTS, PAPERS)
    ]
    vectors = train_vectors(words[0] + words[1], 0)
    keywords = [[splitter.keywords(text, KEYWORDS) for text in texts] for texts in words]
    patents, papers = ([Distribution.of(each, vectors) for each in group] for group in keywords)
    limit = Scale.measure(patents, papers, 0).limit(0.8)
    place = {key: at for at, key in enumerate(PAPERS.id)}
    own = [place[OWN[number]] for number in PATENTS.publication_number]
    for label, chosen in (("Own", own), ("Random", np.random.default_rng(0).permutation(own))):
        kept = np.mean([distance(patent, papers[at]) < limit for patent, at in zip(patents, chosen, strict=True)])
        yield [f"{label} papers above the similarity 0.8", f"{kept:.1%}", "", ""]
    known = sorted({word for group in keywords for each in group for word in each})
    oracle = KeyedVectors(vectors.matrix.shape[1])
    oracle.add_vectors(known, vectors.of(known))
    queries, bags = (
        [[word for word, count in each.items() for _ in range(count)] for each in group] for group in keywords
    )
    ours, theirs = [], []
    fast = seconds(lambda: ours.extend(set(within(patent, papers, limit)) for patent in patents[:8]))
    slow = seconds(
        lambda: theirs.extend(
            {at for at, bag in enumerate(bags) if oracle.wmdistance(query, bag) < limit} for query in queries[:8]
        )
    )
    same = f"{'the same' if ours == theirs else 'different'} papers ({sum(map(len, ours))})"
    holds = ours == theirs and any(ours) and slow >= 5 * fast
    yield ["Pruned WMD against gensim's `wmdistance`", f"{slow / fast:.0f} times faster, {same}", "5 times", met(holds)]


if __name__ == "__main__":
    publish("papers", ["", "Measured", "Target", "Met"], [*own_paper(), *word_movers()], timed=True)
