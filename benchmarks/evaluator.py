"""10,000 cases of 1,000 results, from a TREC file to scores, against ir_measures."""

import json
import random
import sys
import tempfile
from pathlib import Path

from figures import ESBENCH, met, process, publish

CASES, RESULTS = 10_000, 1000
PEER = """import sys, ir_measures as m
measures = [m.parse_measure(name) for name in ("Success@5", "R@5", "Success@1000", "R@1000", "RR", "nDCG", "AP")]
m.calc_aggregate(measures, m.read_trec_qrels(sys.argv[1]), m.read_trec_run(sys.argv[2]))"""


def main():
    dice = random.Random(0)
    pool = [f"US{n}B2" for n in range(7_000_000, 7_250_000)] + [f"CN{n}A" for n in range(101_000_000, 101_250_000)]
    with tempfile.TemporaryDirectory() as folder:
        cases, qrels, run = (Path(folder, name) for name in ("cases.jsonl", "qrels", "run"))
        with cases.open("w") as labelled, qrels.open("w") as judged, run.open("w") as ranked:
            for case in range(CASES):
                found = dice.sample(pool, RESULTS)
                gold = [*dice.sample(found, 2), dice.choice(pool)]
                print(json.dumps({"data_id": case, "invalid_evdience_patent": gold}), file=labelled)
                judged.writelines(f"{case} 0 {number} 1\n" for number in gold)
                ranked.writelines(f"{case} Q0 {each} {rank} {-rank} run\n" for rank, each in enumerate(found, 1))
        ours, _ = process(ESBENCH, "evaluate", cases, "--results", run, "--format", "json")
        peer, _ = process(sys.executable, "-c", PEER, qrels, run)
    row = [f"{ours:.1f} s", f"{peer:.1f} s", f"{ours / peer:.2f}", "at most 2", met(ours <= 2 * peer)]
    publish("evaluator", ["esbench", "ir_measures", "Ratio", "Target", "Met"], [row], timed=True)


if __name__ == "__main__":
    main()
