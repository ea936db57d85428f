"""The Chinese corpus once and ten times over, under new numbers. Its vectors are generated, one for each document."""

import sys
import tempfile
import zlib
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from figures import ESBENCH, SETS, ZH, process, publish, scratch_index, seconds, without_cache

import esbench
from esbench.embed.encoder import Encoder
from esbench.embed.model import DEFAULT_MODEL, prepare
from esbench.ingest.vectors import Embedder, Share
from esbench.store.collection import Collection

LATENT = 16
WARMING = 10


class GeneratedVectors(Encoder):
    """Real vectors lie near a space of few dimensions, and so do these. Uniform noise would slow the graph unfairly."""

    def encode_documents(self, texts):
        dice = np.random.default_rng(zlib.crc32("".join(texts).encode()))
        basis = np.random.default_rng(0).standard_normal((LATENT, self.model.dimensions))
        vectors = dice.standard_normal((len(texts), LATENT)) @ basis
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def add_vectors(name):
    index = esbench.Index(name)
    model = prepare(DEFAULT_MODEL, index.settings.home)
    parts = Collection.open(index.client, name).with_passages(asdict(model))
    encoder = GeneratedVectors(model, index.settings.home)
    for _ in Embedder(index.client, parts.publications.alias, parts.passages, encoder, 1).run(Share()):
        pass


def latencies(index):
    cases = pd.read_parquet(SETS["zh decisions"][2]).itertuples()
    times = [seconds(lambda case=case: index.search(case.claims, before=str(case.apdt))) for case in cases]
    return "{:.2f} s, {:.2f} s".format(*np.percentile(times[WARMING:], (50, 95)))


def measure(copies):
    corpus = pd.concat(map(pd.read_parquet, ZH), ignore_index=True).assign(family_id=None)
    with tempfile.TemporaryDirectory() as folder, scratch_index("scale") as index:
        for copy in range(copies):
            numbers = [f"CN{190_000_000 + copy * len(corpus) + row}A" for row in range(len(corpus))]
            corpus.assign(publication_number=numbers).to_parquet(Path(folder, f"{copy}.parquet"), row_group_size=10_000)
        text, text_memory = process(ESBENCH, "ingest", folder, "--index", index.name, "--no-vectors")
        vectors, vector_memory = process(sys.executable, __file__, index.name)
        with without_cache() as settings:
            cold = latencies(esbench.Index(index.name, settings=settings))
            cached = latencies(esbench.Index(index.name, settings=settings))
        status = index.status()
    assert status.publications == status.embedded == copies * len(corpus)
    return [
        f"{status.publications:,}",
        *(f"{each:,.0f} s, {each / status.publications * 1000:.2f} ms each" for each in (text, vectors)),
        f"{text_memory:,.0f} MB, {vector_memory:,.0f} MB",
        cold,
        cached,
    ]


if __name__ == "__main__":
    if sys.argv[1:]:
        add_vectors(sys.argv[1])
    else:
        header = [
            "Documents",
            "Text",
            "Generated vectors",
            "Client's peak memory in each",
            "Hybrid search p50, p95",
            "Again, cached",
        ]
        publish("scale", header, [print(row := measure(copies), flush=True) or row for copies in (1, 10)], timed=True)
