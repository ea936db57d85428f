"""The quality method and its controls on the three shared topics."""

import tempfile

from figures import DATA, publish, scratch_index

import esbench


def with_interval(value, interval, digits):
    return "none" if value is None else f"{value:.{digits}f} ({interval[0]:.{digits}f} to {interval[1]:.{digits}f})"


def main():
    kept, rows = [], []
    for topic in ("ferrofluids", "synthetic-biology", "ultrasound"):
        folder = DATA / "quality" / topic
        with scratch_index("papers") as index, tempfile.TemporaryDirectory() as scorer:
            esbench.ingest_papers(folder / "papers.parquet", index.name, journals=DATA / "quality" / "journals.csv")
            training = esbench.train_quality(folder / "patents.parquet", index.name, scorer)
        (trained, with_papers), test = training.fields[""], training.evaluation
        kept.append([topic, f"{with_papers:,} of {trained:,}", f"{test.scored} of {len(test.patents)}", test.verdict])
        for name, errors in test.models.items():
            mean, spearman = (errors.mean, errors.mean_interval, 1), (errors.spearman, errors.spearman_interval, 2)
            extremes = f"{errors.least:.1f}, {errors.greatest:.1f}"
            rows.append([topic, name, errors.n, with_interval(*mean), extremes, with_interval(*spearman)])
    publish("quality_kept", ["Topic", "Training patents with a paper", "Test patents", "What `train` says"], kept)
    publish("quality_errors", ["Topic", "Model", "n", "Mean error", "Least, greatest", "Spearman"], rows)


if __name__ == "__main__":
    main()
