from concurrent.futures import ThreadPoolExecutor

import pytest

import esbench
from esbench.store import catalogue

PUMP = {"publication_number": "CN199000101A", "title": "串行光泵", "publication_date": "2015-03-04"}


@pytest.mark.parametrize("name", ["all.parquet", "all.jsonl"])
def test_an_export_ingests_to_the_same_index(index, other_index, store, examples, contents, cli, name):
    store(PUMP, PUMP | {"publication_date": "2016-01-01"}, {"application_number": "CN201510000001.5", "title": "阀"})
    esbench.ingest_files(examples / "patents.jsonl", index.name)
    assert "42 record(s)" in cli("export", "--index", index.name, "--output", name).stdout
    esbench.ingest_files(name, other_index.name)
    assert contents(other_index) == contents(index)


@pytest.mark.once
def test_the_real_formats_survive_an_export(index, other_index, shared_data, contents):
    folders = [path for path in (shared_data / "formats").iterdir() if path.is_dir()]
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file() and path.suffix != ".pdf"]
    esbench.ingest_files(files, index.name)
    assert esbench.export_index(index.name, "all.parquet") > 100
    assert not esbench.ingest_files("all.parquet", other_index.name).rejected
    assert contents(other_index) == contents(index)


def test_searches_go_on_while_the_analyzer_and_shards_change(index, store, contents):
    store(*(PUMP | {"publication_number": f"CN1990002{n:02}A"} for n in range(30)))
    index.embed()
    before = contents(index)
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(esbench.reindex, index.name, analyzer="smartcn", shards=2)
        while not work.done():
            assert len(index.search("光泵", top=40).hits) == 30
    assert (work.result().analyzer, contents(index)) == ("smartcn", before)
    assert len(index.client.indices.get(index=f"esbench.{index.name}.*")) == 2
    assert store(PUMP, shards=2).new == 1


def test_a_reindex_bounds_passages_and_a_change_of_replicas_keeps_them(index, store):
    store(PUMP | {"description": "叶轮绕轴转动并且压缩气体。" * 200})
    index.embed()
    assert esbench.reindex(index.name, passages=2).partly_embedded == 1
    assert esbench.reindex(index.name, replicas=2).partly_embedded == 1
    settings = index.client.indices.get_settings(index=f"esbench.{index.name}.*").values()
    assert [each["settings"]["index"]["number_of_replicas"] for each in settings] == ["2", "2"]


def test_a_reindex_brings_every_part_to_the_current_format(index, store, contents, monkeypatch):
    store(PUMP)
    index.embed()
    before = contents(index)
    monkeypatch.setattr(catalogue, "FORMAT_VERSION", 2)
    esbench.reindex(index.name)
    assert [part.meta["format_version"] for part in catalogue.parts(index.client, index.name).values()] == [2, 2]
    assert contents(index) == before


def test_an_export_of_patents_says_that_there_are_papers_too(index, store, records_file, cli):
    store(PUMP)
    esbench.ingest_papers(records_file({"title": "Gear pumps", "abstract": "A review.", "year": 2013}), index.name)
    assert "also holds papers" in cli("export", "--index", index.name, "--output", "all.parquet").stderr


def test_a_reindex_that_fails_leaves_the_index_whole_and_writable(index, store, contents):
    store(PUMP)
    before = contents(index)

    def interrupt(done, total):
        with pytest.raises(esbench.ServerError, match="read-only"):
            store(PUMP | {"abstract": "新的摘要"})
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        esbench.reindex(index.name, analyzer="cjk", progress=interrupt)
    assert (index.status().analyzer, contents(index)) == ("ik", before)
    assert store(PUMP | {"abstract": "新的摘要"}).updated == 1


def test_a_record_written_during_a_reindex_is_not_lost(index, store):
    store(PUMP)

    def lift_the_block(done, total):
        index.client.indices.put_settings(index=f"esbench.{index.name}.publications", settings={"blocks.write": None})
        store(PUMP | {"abstract": "新的摘要"})

    with pytest.raises(esbench.StoreError, match="written to"):
        esbench.reindex(index.name, analyzer="cjk", progress=lift_the_block)
    assert index.publication("CN199000101A").abstract == "新的摘要"


def test_doctor_checks_each_part_and_fails_on_a_wrong_password(demo, cli, cli_json):
    states = {check["name"]: check["state"] for check in cli_json("doctor")["checks"]}
    assert states.keys() >= {"java", "disk", "memory"}
    assert [states[name] for name in ("server", "plugins", "model")] == ["ok"] * 3
    url = next(iter(demo.client.transport.node_pool.all())).base_url
    result = cli("doctor", env={"ESBENCH_URL": url, "ESBENCH_PASSWORD": "not-this-one"})
    assert (result.exit_code, "refused the password" in result.stdout) == (1, True)
