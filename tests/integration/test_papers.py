import csv
import io
import json
import random
from statistics import fmean

import pandas as pd
import pytest

import esbench

WING = {"id": "10.9999/wing", "title": "Teardrop fins in a battery cooling plate", "authors": ["Raj, K."], "year": 2019}


@pytest.fixture
def papers(index, layout, records_file):
    return lambda *records, **options: esbench.ingest_papers(records_file(*records), index.name, **layout | options)


def test_records_of_one_paper_merge_and_take_their_journals_impact(index, papers, tmp_path, cli_json):
    (journals := tmp_path / "journals.csv").write_text("journal;impact\nThe Heat Letters;3,5\n")
    assert papers(WING | {"journal": "HEAT LETTERS"}, journals=journals).new == 1
    assert papers(WING | {"id": "https://doi.org/10.9999/WING", "citations": 7}).updated == 1
    assert papers(WING).unchanged == 1
    assert cli_json("status", "--index", index.name)["papers"] == 1
    esbench.export_index(index.name, "papers.jsonl")
    record = json.loads((tmp_path / "papers.jsonl").read_text())
    assert (record["impact"], record["citations"], record["published"]) == (3.5, 7, "2019")


def test_papers_are_prior_art_by_their_dates_and_can_be_charted(demo, index, papers):
    papers(*(WING | {"id": f"10.9999/{year}", "year": year} for year in (2019, 2021, 2022, None)))
    result = demo.search("1. A battery cooling plate with teardrop fins.", before="2021-06-15", papers=index.name)
    found = {paper["published"]: paper["conditional"] for paper in result.to_record()["papers"]}
    assert found == {"2019": False, "2021": True}
    assert "no date: 1 paper" in " ".join(map(str, result.notes))
    chart = esbench.chart_claims("teardrop fins", "10.9999/2019", index=demo, papers=index.name, before="2021-06-15")
    assert (chart.references[0].link, bool(chart.grounds[0].novelty)) == ("https://doi.org/10.9999/2019", True)


def test_a_chinese_claim_finds_an_english_paper(demo, index, papers):
    papers(WING, {"title": "Sourdough fermentation", "year": 2019})
    assert demo.search("一种电池冷却板", papers=index.name).papers[0].paper.id == "10.9999/wing"


@pytest.mark.once
def test_every_real_export_is_read_and_survives_export_and_reindex(index, other_index, shared_data, tmp_path):
    folder = shared_data / "quality" / "formats"
    for file in sorted(set(folder.iterdir()) - {folder / "scimago.csv"}):
        report = esbench.ingest_papers(file, index.name, journals=folder / "scimago.csv")
        assert (report.stored, report.rejected) == (1 if "openalex" in file.name else 15, 0), file.name
    esbench.export_index(index.name, "papers.parquet")
    esbench.ingest_papers("papers.parquet", other_index.name)
    assert esbench.reindex(other_index.name, analyzer="smartcn").papers == index.status().papers
    esbench.export_index(other_index.name, "again.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("papers.parquet"), pd.read_parquet("again.parquet"))


def generated(count):
    """Patents whose score is set by the citations and impact of the papers on their topic, and by nothing else."""
    dice = random.Random(0)
    words = ["".join(dice.choices("bcdfgklmnprtvz", k=7)) for _ in range(1500)]
    patents, papers = [], []
    for number in range(count):
        topic, merit = dice.sample(words, 14), dice.random()
        patents.append(
            {"publication_number": f"US99{number:06}B2", "abstract": " ".join(topic), "score": 10 + 80 * merit}
            | {"inventors": [f"{topic[0].upper()} KULDIP"]}
            | {name: dice.randint(1, 9) for name in ("technology", "technology_market", "cost", "product_market")}
        )
        for author in (topic[0], *dice.sample(words, 2)):
            papers.append(
                {
                    "id": f"10.9999/{len(papers)}",
                    "title": " ".join(dice.sample(topic, 13)),
                    "year": dice.randint(2000, 2020),
                }
                | {"authors": [f"{author.title()}, K."], "citations": round(400**merit), "impact": 1 + 9 * merit}
            )
    return patents, papers


@pytest.mark.once
def test_where_papers_determine_the_score_the_method_finds_it(index, papers, records_file, cli, cli_json, tmp_path):
    patents, literature = generated(200)
    papers(*literature)
    options = ("--papers", index.name, "--scorer", "scorer")
    file = records_file(*patents, name="patents.jsonl")
    training = cli_json("quality", "train", file, *options, "--judgements", "2,4,8,2,4,2")["evaluation"]
    evaluation = cli_json("quality", "evaluate", file, *options, "--plot", "errors.png")
    assert evaluation["mae"] == training["mae"]
    assert evaluation["mae"]["method"] < 4 < evaluation["mae"]["shuffled"]
    assert evaluation["mae"].keys() >= {"median", "own_text", "ahp", "bp_network", "hesitant_fuzzy"}
    assert "beats every control" in evaluation["verdict"]
    assert (tmp_path / "errors.png").read_bytes().startswith(b"\x89PNG")

    portfolio = records_file(patents[0], {"publication_number": "US98000001B2", "title": "=Sourdough"})
    first, stranger = cli_json("quality", "score", portfolio, *options)["patents"]
    assert [paper["id"] for paper in first["papers"] if paper["set"] == "own"] == ["10.9999/0"]
    assert first["score"] == pytest.approx(fmean(paper["prediction"] for paper in first["papers"]), abs=0.02)
    assert (stranger["score"], stranger["cause"]) == (None, "No paper is more similar than 0.8.")
    table = cli("quality", "score", portfolio, *options, "--format", "csv").stdout
    assert list(csv.reader(io.StringIO(table)))[-1][1] == "'=Sourdough"

    saved = (tmp_path / "scorer" / "scorer.json").read_text()
    esbench.train_quality(file, index.name, "again", judgements=(2, 4, 8, 2, 4, 2))
    assert (tmp_path / "again" / "scorer.json").read_text() == saved
    (tmp_path / "scorer" / "scorer.json").write_text(json.dumps(json.loads(saved) | {"format_version": 99}))
    assert "upgrade esbench" in cli("quality", "score", portfolio, *options).stderr
