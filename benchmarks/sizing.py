"""Disk, memory and embedding time for large collections, from the measured cost of one patent."""

import pandas as pd
from figures import SETS, publish, ready, seconds

from esbench.patents.passages import passages_of
from esbench.store.collection import Collection

# An int8 vector with its correction, and the graph's links at m = 16, as Elastic's tuning guide counts them.
MEMORY_A_VECTOR = 384 + 4 + 4 * 16


def main():
    rows = []
    for name, label, sample in (("en", "Full text", 10), ("zh citations", "Abstract and main claim", 200)):
        index = ready(name)
        parts, encoder = Collection.open(index.client, index.name), index.encoder()
        stats = index.client.indices.stats(index=f"esbench.{index.name}.*")["_all"]["primaries"]
        disk, each = stats["store"]["size_in_bytes"] / parts.size(), stats["docs"]["count"] / parts.size() - 1
        numbers = pd.read_parquet(SETS[name][1][0]).publication_number.sample(sample, random_state=0)
        records = [index.publication(number) for number in numbers]
        texts = [text for one in records for _, text in passages_of(one, encoder.token_ends, encoder.max_tokens)]
        runtime = encoder.runtime
        took = seconds(lambda runtime=runtime, texts=texts: runtime.encode(texts, "")) / len(texts) * each
        rows.append(
            [
                label,
                f"1 ({each:.1f} passages)",
                f"{disk / 1e3:,.0f} kB",
                f"{each * MEMORY_A_VECTOR / 1e3:.1f} kB",
                f"{took:.2f} s",
            ]
        )
        for millions in (1, 10, 100):
            sizes = (f"{millions * size / 1e3:,.0f} GB" for size in (disk, each * MEMORY_A_VECTOR))
            rows.append(["", f"{millions} million", *sizes, f"{millions * 1e6 * took / 3600:,.0f} h"])
    publish("sizing", ["Records", "Patents", "Disk, one copy", "RAM for vectors", "Embedding"], rows, timed=True)


if __name__ == "__main__":
    main()
