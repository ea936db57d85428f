import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pandas as pd
import pytest

import esbench
from esbench.formats.items import Found
from esbench.ingest import text
from esbench.ingest.guarded import Run
from esbench.patents.publication import Publication
from esbench.store.collection import Collection
from esbench.store.papers import PaperStore

PUMP = {"publication_number": "CN199000101A", "title": "凸台串行光泵", "publication_date": "2015-03-04"}


def counts(report):
    return report.new, report.updated, report.unchanged, report.rejected


def found(index, words, **options):
    return [hit.publication.label for hit in index.search(words, mode="bm25", **options).hits]


def test_the_same_file_again_changes_nothing_and_embeds_nothing(index, store):
    assert counts(store(PUMP)) == (1, 0, 0, 0)
    assert index.embed().embedded == 1
    assert counts(store(PUMP)) == (0, 0, 1, 0)
    assert index.embed().passages == 0


def test_parquet_csv_and_jsonl_give_one_record(index, cli, cli_json, tmp_path, records_file):
    (folder := tmp_path / "in").mkdir()
    pd.DataFrame([PUMP]).to_parquet(folder / "a.parquet")
    pd.DataFrame([PUMP]).to_csv(folder / "b.csv", index=False)
    records_file(PUMP, name="in/c.jsonl")
    result = cli("ingest", folder, "--index", index.name, "--no-vectors")
    assert "1 new, 0 updated, 2 unchanged, 0 rejected" in result.stdout
    status = cli_json("status", "--index", index.name)
    assert (status["publications"], status["embedded"]) == (1, 0)
    assert cli_json("show", "cn 199000101 a", "--index", index.name).items() >= PUMP.items()


def test_a_thin_record_erases_nothing_and_a_date_conflict_is_reported(index, store):
    store(PUMP | {"abstract": "一种完整的摘要", "ipc": ["F04B1/00"]})
    report = store({"publication_number": "CN199000101A", "publication_date": "2016-01-01", "ipc": ["F04C2/00"]})
    record = index.publication("CN199000101A")
    assert (record.abstract, record.ipc) == ("一种完整的摘要", ("F04B1/00", "F04C2/00"))
    assert record.publication_date == date(2015, 3, 4)
    assert any("2016-01-01" in note for note in report.notes)


def test_an_application_its_grant_and_a_bare_number_stay_apart(index, store):
    store(PUMP, PUMP | {"publication_number": "CN199000101B"}, PUMP | {"publication_number": "CN199000101"})
    assert index.status().publications == 3


def test_a_corrected_date_holds_at_once_and_its_vectors_follow(index, store):
    store(PUMP)
    index.embed()
    store(PUMP | {"publication_date": "2022-01-01"}, replace=True)
    assert index.status().embedded == 0
    assert not index.search("光泵", before="2020-01-01").hits
    assert index.embed().embedded == 1
    assert index.search("光泵", before="2023-01-01", mode="dense").hits


def test_a_shortened_text_leaves_no_passage_behind(index, store):
    store(PUMP | {"description": "叶轮绕轴转动并且压缩气体。" * 200})
    assert index.embed().passages > 3
    store(PUMP, replace=True)
    index.embed()
    assert index.client.count(index=f"esbench.{index.name}.passages")["count"] == 1


def test_writers_at_once_lose_no_update(index, store, records_file):
    store(PUMP)
    files = [records_file(PUMP | {"inventors": [f"N{n}"]}, name=f"{n}.jsonl") for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda file: esbench.ingest_files(file, index.name), files))
    assert index.publication("CN199000101A").inventors == tuple(f"N{n}" for n in range(6))


def test_a_bad_record_goes_to_the_rejects_and_the_rest_go_in(index, cli, records_file, tmp_path):
    file = records_file(PUMP, {"publication_number": "CN199000102A", "publication_date": "2015-02-30", "title": "阀"})
    result = cli("ingest", file, "--index", index.name, "--no-vectors")
    (reject,) = map(json.loads, (tmp_path / f"{index.name}-rejects.jsonl").read_text().splitlines())
    assert (result.exit_code, index.status().publications) == (3, 1)
    assert (reject["place"], "2015-02-30" in reject["cause"]) == ("line 2", True)


@pytest.mark.once
def test_a_record_too_large_for_a_request_is_rejected_and_the_rest_go_in(store):
    report = store({"publication_number": "CN199000102A", "description": "叶轮绕轴转动压气。\n" * 1_000_000}, PUMP)
    assert (report.new, report.rejected) == (1, 1) and "shorten its text" in report.notes[0]


@pytest.mark.parametrize("analyzer", ["ik", "smartcn", "cjk"])
def test_technical_words_are_found_under_every_analyzer(index, store, analyzer):
    store(PUMP, {"publication_number": "US99000101B2", "title": "Rotating valves"}, analyzer=analyzer)
    for word in ("串行", "光", "凸台"):
        assert found(index, word) == ["CN199000101A"], word
    assert found(index, "rotate valve") == ["US99000101B2"]


def test_the_end_of_a_long_description_is_searchable(index, store):
    store(PUMP | {"description": "叶轮绕轴转动。" * 30_000 + "石墨烯涂层"})
    assert found(index, "石墨烯") == ["CN199000101A"]


def test_two_workers_share_the_embedding(index, store):
    store(*(PUMP | {"publication_number": f"CN1990002{n:02}A"} for n in range(20)))
    done = [index.embed(share=(number, 2)).embedded for number in (1, 2)]
    assert (sum(done), all(done), index.status().embedded) == (20, True, 20)


def test_bounded_passages_are_reported_and_completed_later(index, store):
    store(PUMP | {"description": "叶轮绕轴转动并且压缩气体。" * 200})
    assert index.embed(passages=2).passages == 2
    assert index.status().partly_embedded == 1
    index.embed()
    assert index.status().partly_embedded == 0


def test_another_analyzer_for_an_existing_index_is_refused(store):
    store(PUMP)
    with pytest.raises(esbench.StoreError, match="built with --analyzer ik"):
        store(PUMP, analyzer="cjk")


def test_an_index_is_listed_until_it_is_deleted(index, store, cli):
    store(PUMP)
    assert index.name in cli("indices", "list").stdout
    assert cli("indices", "delete", index.name, input="n\n").exit_code == 1
    assert cli("indices", "delete", index.name, "--yes").exit_code == 0
    assert index.name not in esbench.list_indices()


def test_an_index_from_a_later_release_is_refused_and_hides_no_other(demo, index, store, cli):
    store(PUMP)
    index.client.indices.put_mapping(index=f"esbench.{index.name}.publications", meta={"format_version": 99})
    with pytest.raises(esbench.StoreError, match="upgrade esbench"):
        index.status()
    listing = cli("indices")
    assert demo.name in listing.stdout and f"{index.name} has format 99" in listing.stderr
    assert f"{index.name} has format 99" in cli("doctor").stdout


def test_a_stored_record_merges_even_after_thousands_of_new_ones(index, store):
    store(PUMP | {"abstract": "一种完整的摘要"})
    new = [PUMP | {"publication_number": f"CN1991{n:05}A"} for n in range(2500)]
    assert counts(store(*new, PUMP | {"ipc": ["F04C2/00"]})) == (2500, 1, 0, 0)
    record = index.publication("CN199000101A")
    assert (record.abstract, record.ipc) == ("一种完整的摘要", ("F04C2/00",))


def test_two_replacing_runs_in_step_keep_the_whole_record(index, store):
    store(PUMP | {"abstract": "错误的摘要"})
    collection = Collection.open(index.client, index.name)
    writers = [text._Writer(collection, Run(replace=True)) for _ in range(2)]
    for record in (PUMP, {"publication_number": "CN199000101A", "claims": "1.一种泵。"}):
        for writer in writers:
            writer.write([Found(Publication.from_record(record), "file", "line")])
    index.client.indices.refresh(index=collection.publications.alias)
    record = index.publication("CN199000101A")
    assert (record.abstract, record.claims, record.publication_date) == ("", "1.一种泵。", date(2015, 3, 4))


def test_a_replacing_run_of_papers_merges_only_with_itself(index, records_file):
    paper = {"doi": "10.5555/invented-1", "title": "Gear pumps", "year": 2013}
    esbench.ingest_papers(records_file(paper | {"abstract": "A long and mistaken abstract."}), index.name)
    between = [paper | {"doi": f"10.5555/invented-{n}"} for n in range(2, 600)]
    file = records_file(paper | {"abstract": "A review."}, *between, paper | {"citations": 7})
    esbench.ingest_papers(file, index.name, replace=True)
    stored = PaperStore.open(index.client, index.name).find("10.5555/invented-1")
    assert (stored.abstract, stored.citations) == ("A review.", 7)
