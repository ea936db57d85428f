"""Ingest, embedding, search and start-up, each as a ratio to a peer in the same run."""

import gc
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from elasticsearch.helpers import parallel_bulk
from figures import DATA, ESBENCH, ROOT, SETS, ZH, met, publish, ready, records, scratch_index, seconds, without_cache

import esbench
from esbench.embed.encoder import Encoder
from esbench.embed.model import DEFAULT_MODEL, on_this_machine
from esbench.patents.law import CriticalDates
from esbench.patents.passages import passages_of
from esbench.search import filters
from esbench.search.retrievers import nearest_passages
from esbench.store.collection import Collection, Layout
from esbench.store.connection import Client
from esbench.store.documents import publication_document

MODEL = str(on_this_machine(DEFAULT_MODEL))
DECISIONS = pd.read_parquet(SETS["zh decisions"][2])


def row(work, against, ratio, target, *, at_least=False, detail="", provided=True):
    holds = provided and (ratio >= target if at_least else ratio <= target)
    return [
        work,
        against,
        f"{ratio:.{0 if ratio >= 10 else 3}f}",
        f"at {'least' if at_least else 'most'} {target}",
        met(holds),
        detail,
    ]


def parallel_bulk_seconds(documents):
    with scratch_index("peer") as peer:
        alias = Collection.open_or_create(peer.client, peer.name, Layout()).publications.alias
        began = time.perf_counter()
        list(parallel_bulk(peer.client, documents, index=alias, max_chunk_bytes=5 << 20))
        peer.client.indices.refresh(index=alias)
        return time.perf_counter() - began


def ingest_seconds(path):
    with scratch_index("ours") as ours:
        return seconds(lambda: esbench.ingest_files(path, ours.name))


def text_ingest():
    """The best of three turns each, so that neither pays for the server's warming up."""
    for label, path in (("Chinese abstracts", ZH[0]), ("English full text", DATA / "pairs" / "patents.parquet")):
        documents = [{"_id": each.id, "_source": publication_document(each)} for each in records(path)]
        # Otherwise the collector would walk these ready-made documents during every turn.
        gc.freeze()
        theirs, own = np.min([(parallel_bulk_seconds(documents), ingest_seconds(path)) for _ in range(3)], axis=0)
        rate = f"{len(documents) / own:,.0f} documents a second"
        yield row(f"Text ingest, {label}", "`parallel_bulk`'s rate", theirs / own, 0.85, at_least=True, detail=rate)


def langchain(index, publications):
    """Its seconds to a searchable index, and its results."""
    from langchain_elasticsearch import ElasticsearchStore
    from langchain_huggingface import HuggingFaceEmbeddings
    from langchain_text_splitters import SentenceTransformersTokenTextSplitter as Splitter

    texts = ["\n".join((each.title, each.abstract, each.claims, each.description)) for each in publications]
    splitter = Splitter(model_name=MODEL, tokens_per_chunk=256, chunk_overlap=0)
    sample = splitter.split_text(texts[-1])[:16]
    # Which of the two is faster depends on the CPU.
    embeddings = min(
        (
            HuggingFaceEmbeddings(model_name=MODEL, model_kwargs={"model_kwargs": {"dtype": dtype}})
            for dtype in ("float32", "bfloat16")
        ),
        key=lambda each: seconds(lambda: each.embed_documents(sample), 2),
    )
    store = ElasticsearchStore("bench-langchain", embedding=embeddings, client=index.client)
    try:
        began = time.perf_counter()
        store.add_documents(splitter.create_documents(texts, [{"number": each.label} for each in publications]))
        took = time.perf_counter() - began
        found = {
            str(case.data_id): store.similarity_search(case.claims, k=50, fetch_k=200)
            for case in DECISIONS.itertuples()
        }
    finally:
        index.client.indices.delete(index="bench-langchain", ignore_unavailable=True)
    return took, {key: list(dict.fromkeys(hit.metadata["number"] for hit in hits)) for key, hits in found.items()}


def recall(results):
    return esbench.evaluate_results(results, SETS["zh decisions"][2]).to_record()["metrics"]["all"]["recall@5"]


def embedding_turn(*, with_recall):
    """Each side once, from an empty cache and a model that is prepared but not loaded."""
    with without_cache() as settings, scratch_index("ours", settings) as index:
        files = [DATA / "zh" / "evidence-excerpts.parquet", settings.home / "en.parquet"]
        pd.read_parquet(SETS["en"][1][0]).sample(25, random_state=0).to_parquet(files[1])

        def ingest():
            esbench.ingest_files(files, index.name, settings=settings)

        turn = {"text": seconds(lambda: (ingest(), index.search("一种化合物", mode="bm25")))}
        turn["vectors"], embedded = seconds(index.embed), []
        turn["again"] = seconds(lambda: (ingest(), embedded.append(index.embed().passages)))
        encoder, publications = index.encoder(), records(*files)
        texts = [text for each in publications for _, text in passages_of(each, encoder.token_ends, encoder.max_tokens)]
        turn["bare"] = seconds(lambda: Encoder(encoder.model, settings.home, bulk=True).runtime.encode(texts, ""))
        turn["peer"], found = langchain(index, publications)
        turn |= {"passages": len(texts), "embedded_again": embedded[0], "peer_recall": recall(found)}
        for mode in ("hybrid", "dense") if with_recall else ():
            cases = DECISIONS.itertuples()
            turn[mode] = recall({str(c.data_id): index.search(c.claims, top=5, mode=mode).numbers() for c in cases})
    print(turn, flush=True)
    return turn


def files_to_vectors():
    """The best of three turns each."""
    turns = pd.DataFrame([embedding_turn(with_recall=not number) for number in range(3)])
    best, embedded = turns.min(), turns.embedded_again.sum()
    ours, rate = best.text + best.vectors, f"{best.passages / best.vectors:.0f} passages a second"
    yield row(
        "Embedding inside ingest", "the bare encoder's rate", best.bare / best.vectors, 0.9, at_least=True, detail=rate
    )
    peer, times = "langchain-elasticsearch, times sooner", f"{best.text:.1f} s against {best.peer:.0f} s"
    yield row("Files to first search", peer, best.peer / best.text, 20, at_least=True, detail=times)
    theirs = turns.peer_recall.max()
    recalls = f"Recall@5 {best.hybrid:.3f} (dense alone {best.dense:.3f}) against {theirs:.3f}"
    no_lower = best.hybrid >= theirs
    yield row(
        "Files to finished vectors", "the same", best.peer / ours, 2, at_least=True, detail=recalls, provided=no_lower
    )
    again = "Ingest again, unchanged"
    yield row(again, "the first ingest", best.again / ours, 0.05, detail=f"{embedded} embedded", provided=not embedded)


def warm_search():
    cases = list(DECISIONS.itertuples())
    for case in cases:
        ready("zh citations").search(case.claims, before=str(case.apdt))
    with without_cache() as settings:
        index, sent, encoded = esbench.Index("bench-zh", settings=settings), [], []
        index.search("一种换热器")
        runtime, request = index.encoder().runtime, Client.perform_request
        encode = runtime.encode
        runtime.encode = lambda *given: encoded.append(given) or encode(*given)
        Client.perform_request = lambda self, *given, **options: (
            sent.append((given, options)) or request(self, *given, **options)
        )
        times = [seconds(lambda case=case: index.search(case.claims, before=str(case.apdt))) for case in cases]
        Client.perform_request = request
        bare = seconds(lambda: [encode(*given) for given in encoded])
        bare += seconds(lambda: [request(index.client, *given, **options) for given, options in sent])
    latency = "p50 {:.2f} s, p95 {:.2f} s".format(*np.percentile(times, (50, 95)))
    yield row("Warm hybrid search", "the same encoding and requests", sum(times) / bare, 1.25, detail=latency)


def start_up():
    def run(*command, repeats):
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats)

    def search():
        """Of claims that the vector cache has not seen."""
        claims = (ROOT / "examples" / "claims-zh.txt").read_text("utf-8").replace("液冷板", f"{time.time_ns()}型液冷板")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "claims.txt").write_text(claims, "utf-8")
            return run(ESBENCH, "search", "--claims", Path(folder, "claims.txt"), "--index", "bench-zh", repeats=1)

    ours = min(search() for _ in range(3))
    load = f"from sentence_transformers import SentenceTransformer as S; S({MODEL!r}).encode('A valve.')"
    yield row(
        "`esbench search`, a new process",
        "loading sentence-transformers",
        ours / run(sys.executable, "-c", load, repeats=3),
        0.5,
        detail=f"{ours:.1f} s",
    )
    ours = run(ESBENCH, "--help", repeats=10)
    yield row(
        "`esbench --help`",
        "importing click",
        ours / run(sys.executable, "-c", "import click", repeats=10),
        3,
        detail=f"{ours:.2f} s",
    )


def knn_recall():
    """The product's dense list against exact float cosines, on a set's passages, with each case's date."""
    index, recalls = ready("zh citations"), []
    collection, encoder = Collection.open(index.client, index.name), index.encoder()
    dated = [each for page in collection.pages() for each in page if each.publication_date]
    passages = [(each, text) for each in dated for _, text in passages_of(each, encoder.token_ends, encoder.max_tokens)]
    matrix = encoder.encode_documents([text for _, text in passages])
    days = np.array([each.publication_date for each, _ in passages])
    for case in pd.read_parquet(SETS["zh citations"][2]).head(100).itertuples():
        before, vector = pd.Timestamp(str(case.apdt)).date(), encoder.encode_queries(encoder.pieces(case.claims))[0]
        order = np.argsort(-np.where(days < before, matrix @ vector, -1))[:2000]
        exact = list(dict.fromkeys(passages[at][0].id for at in order if days[at] < before))[:100]
        found = list(nearest_passages(collection, vector, [filters.admitted(CriticalDates(before))], 200))[:100]
        recalls += [len(set(exact) & set(found)) / len(exact)] if exact else []
    yield row("kNN with a date filter, int8", "exact search, recall@100", np.mean(recalls), 0.97, at_least=True)


def main():
    parts = (text_ingest, files_to_vectors, warm_search, start_up, knn_recall)
    rows = [
        print(each, flush=True) or each
        for part in parts
        if part.__name__ in (sys.argv[1:] or part.__name__)
        for each in part()
    ]
    if not sys.argv[1:]:
        publish("speed", ["Work", "Against", "Ratio", "Target", "Met", "Detail"], rows, timed=True)


if __name__ == "__main__":
    main()
