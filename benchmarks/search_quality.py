"""Every shared case file in every mode, through the `esbench` command of the running Python."""

import json
import subprocess
import tempfile
from pathlib import Path

from figures import ESBENCH, SETS, publish, ready

import esbench

COLUMNS = ("hit@5", "recall@5", "recall@all")


def main():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, (index, _, cases) in SETS.items():
            ready(name)
            for mode in ("bm25", "dense", "hybrid"):
                results = Path(folder, f"{index}-{mode}.json")
                run = [ESBENCH, "run", cases, "--index", index, "--law", "none", "--mode", mode, "--output", results]
                subprocess.run(run, check=True, cwd=folder)
                score = [ESBENCH, "evaluate", cases, "--results", results, "--format", "json"]
                report = json.loads(subprocess.run(score, check=True, capture_output=True).stdout)
                scores, intervals = report["metrics"]["all"], report["intervals"]["all"]
                figures = ["{:.3f} ({:.2f} to {:.2f})".format(scores[key], *intervals[key]) for key in COLUMNS]
                rows.append([name, scores["n"], mode, *figures])
                print(rows[-1], flush=True)
    print("Measured with", Path(esbench.__file__).parent)
    publish("search_quality", ["Set", "n", "Mode", "Hit@5", "Recall@5", "Recall@100"], rows)


if __name__ == "__main__":
    main()
