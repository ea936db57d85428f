"""The measures of one case. Each takes the ascending ranks of the evidence found and the count of all its evidence."""

from collections.abc import Sequence
from math import log2

BENCHMARK_MEASURES = ("hit@5", "recall@5", "hit@all", "recall@all")


def measure(ranks: Sequence[int], relevant: int, depths: Sequence[int], *, combination: bool) -> dict[str, float]:
    """Every measure, by name. "Whole combination found" is 1 when no document is missing."""
    values = {}
    for depth in (*depths, None):
        top = [rank for rank in ranks if depth is None or rank <= depth]
        at = depth or "all"
        values[f"hit@{at}"] = float(bool(top))
        values[f"recall@{at}"] = len(top) / relevant
        values[f"ndcg@{at}"] = ndcg(top, min(relevant, depth or relevant))
        if depth:
            values[f"pres@{at}"] = pres(top, relevant, depth)
        if combination:
            values[f"combination@{at}"] = float(len(top) == relevant)
    return values | {"mrr": 1 / ranks[0] if ranks else 0.0, "map": average_precision(ranks, relevant)}


def average_precision(ranks: Sequence[int], relevant: int) -> float:
    """The mean precision at each document of the evidence; one that was not found counts 0."""
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / relevant


def ndcg(ranks: Sequence[int], ideal: int) -> float:
    """Gain 1 a document, discounted by log2(rank + 1), over that of a list with `ideal` documents on top."""
    return sum(1 / log2(rank + 1) for rank in ranks) / sum(1 / log2(rank + 1) for rank in range(1, ideal + 1))


def pres(ranks: Sequence[int], relevant: int, depth: int) -> float:
    """Patent retrieval evaluation score: 1 with all evidence on top, 0 with none within `depth`.

    The documents not found take the last of the `relevant` places after `depth`, not the first.
    """
    missed = range(depth + len(ranks) + 1, depth + relevant + 1)
    best = relevant * (relevant + 1) // 2
    return 1 - (sum(ranks) + sum(missed) - best) / (relevant * depth)
