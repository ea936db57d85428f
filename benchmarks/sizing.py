"""Disk, memory and embedding time for large collections, from the measured cost of one patent."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from figures import SETS, publish, ready, seconds

from esbench.embed.cache import VectorCache
from esbench.patents.passages import passages_of
from esbench.store.collection import Collection

# An int8 vector with its correction, and the graph's links at m = 16, as Elastic's tuning guide counts them.
MEMORY_A_VECTOR = 384 + 4 + 4 * 16


def cache_bytes(dimensions, count=5000):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cache.sqlite")
        VectorCache(path).get("", list(map(str, range(count))), lambda texts: np.ones((len(texts), dimensions)))
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA wal_checkpoint")
        return path.stat().st_size / count


def main():
    rows = []
    for name, label, sample in (("en", "Full text", 10), ("zh citations", "Abstract and main claim", 200)):
        index = ready(name)
        parts, encoder = Collection.open(index.client, index.name), index.encoder()
        pattern = f"esbench.{index.name}.*"
        # Merged segments stay on the disk until a flush, and would be counted twice.
        index.client.indices.flush(index=pattern)
        index.client.indices.refresh(index=pattern)
        stats = index.client.indices.stats(index=pattern)["_all"]["primaries"]
        disk, each = stats["store"]["size_in_bytes"] / parts.size(), stats["docs"]["count"] / parts.size() - 1
        sizes = (disk, each * MEMORY_A_VECTOR, each * cache_bytes(encoder.model.dimensions))
        numbers = pd.read_parquet(SETS[name][1][0]).publication_number.sample(sample, random_state=0)
        records = [index.publication(number) for number in numbers]
        texts = [text for one in records for _, text in passages_of(one, encoder.token_ends, encoder.max_tokens)]
        runtime = encoder.runtime
        took = seconds(lambda runtime=runtime, texts=texts: runtime.encode(texts, "")) / len(texts) * each
        rows.append([label, f"1 ({each:.1f} passages)", *(f"{size / 1e3:,.1f} kB" for size in sizes), f"{took:.2f} s"])
        for millions in (1, 10, 100):
            totals = (f"{millions * size / 1e3:,.0f} GB" for size in sizes)
            rows.append(["", f"{millions} million", *totals, f"{millions * 1e6 * took / 3600:,.0f} h"])
    header = ["Records", "Patents", "Disk, one copy", "RAM for vectors", "Client's cache", "Embedding"]
    publish("sizing", header, rows, timed=True)


if __name__ == "__main__":
    main()
