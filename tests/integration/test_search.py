import csv
import io
import json
import random

import pytest

import esbench
from esbench import Filters
from esbench.search import retrievers

DATES = {"before": "2021-06-15", "priority": "2020-12-01"}


def labels(result):
    return [hit.publication.label for hit in result.hits]


def notes(result):
    return " ".join(map(str, result.notes))


@pytest.mark.parametrize("mode", ["bm25", "dense", "hybrid"])
def test_the_anticipating_document_leads_and_nothing_later_is_listed(demo, cli_json, examples, mode):
    arguments = ("--claims", examples / "claims-zh.txt", "--before", "2020-01-01", "--mode", mode, "--top", 40)
    results = cli_json("search", *arguments, "--index", demo.name)["results"]
    assert "CN199000001A" in [hit["publication_number"] for hit in results[:2]]
    assert max(hit["publication_date"] for hit in results) < "2020-01-01"
    assert [hit["rank"] for hit in results] == list(range(1, len(results) + 1))


def test_publication_on_the_filing_date_is_not_before_it(demo, plate):
    assert "EP9900001A1" not in labels(demo.search(plate, before="2021-03-03", top=40))
    assert "EP9900001A1" in labels(demo.search(plate, before="2021-03-04", top=40))


def test_a_conflicting_application_needs_the_law_and_counts_for_novelty_only(demo, plate):
    assert "CN199000003A" not in labels(demo.search(plate, **DATES))
    standings = {hit.publication.label: hit.standing for hit in demo.search(plate, law="cn", **DATES).hits}
    assert standings["CN199000003A"].grounds == ("新颖性",)
    assert standings["EP9900001A1"].category == "P"


def test_undated_documents_are_counted_or_admitted(demo, bottle):
    without = demo.search(bottle, before="2020-09-10", top=40)
    assert "CN299000004U" not in labels(without)
    assert "no publication date" in notes(without)
    admitted = demo.search(bottle, before="2020-09-10", top=40, undated=True)
    assert [hit.publication.label for hit in admitted.hits if hit.standing.category == "undated"] == ["CN299000004U"]


def test_the_other_language_is_found_in_both_directions(demo, plate, bottle):
    assert "EP9900001A1" in labels(demo.search(plate, mode="bm25", top=8, **DATES))
    assert "CN199000004A" in labels(demo.search(bottle, mode="bm25", before="2020-09-10", top=8))


def test_a_family_takes_one_rank_and_keeps_its_members(demo, plate):
    result = demo.search(plate, **DATES)
    family = {"US20990000001A1", "CN199000002A"}
    (hit,) = [hit for hit in result.hits if hit.publication.label in family]
    assert {hit.publication.label, *(member.publication.label for member in hit.family)} == family
    assert family <= set(result.numbers(20))


def test_the_patent_itself_is_left_out_by_number_or_by_its_text(demo):
    by_number = demo.search(patent="CN199000001B", top=40)
    by_text = demo.search(demo.publication("CN199000001B").claims, before=by_number.dates.filing, top=40)
    undated = demo.search(demo.publication("CN199000001B").claims, top=40)
    for result in (by_number, by_text, undated):
        assert not {"CN199000001A", "CN199000001B"} & set(result.numbers(40))
    assert "CN199000001B" in notes(undated)


def test_a_copy_published_before_the_filing_date_stays_and_is_flagged(demo):
    first = demo.search(demo.publication("CN199000001B").claims, before="2023-01-01").hits[0]
    assert first.publication.label.startswith("CN199000001")
    assert first.flags


@pytest.mark.parametrize(
    ("filters", "holds"),
    [
        (Filters(countries=("us",)), lambda record: record.country == "US"),
        (Filters(classes=("H01M",)), lambda record: any(symbol.startswith("H01M") for symbol in record.ipc)),
        (Filters(require="气凝胶 OR aerogel"), lambda record: any(w in str(record) for w in ("气凝胶", "aerogel"))),
        (Filters(require="NOT 电池"), lambda record: "电池" not in str(record)),
        (Filters(require='"pin fins" AND copper NEAR/2 base'), lambda record: record.label == "US99000001B2"),
    ],
)
def test_filters_bind_every_list(demo, plate, filters, holds):
    hits = demo.search(plate, filters=filters, top=40).hits
    assert hits
    assert all(holds(hit.publication) for hit in hits)


def test_exclude_and_like(demo, plate):
    assert not {"CN199000001A", "CN199000001B"} & set(demo.search(plate, exclude="CN199000001").numbers(20))
    assert "US20990000004A1" in labels(demo.search(like="US20990000002A1", top=3))


def test_script_width_and_reference_numerals_do_not_matter(demo):
    plain = demo.search("一种电池冷却板,包括盖板和扰流柱,间距为2mm")
    assert labels(demo.search("一種電池冷卻板，包括蓋板（１１）和擾流柱(12a)，間距為２ｍｍ")) == labels(plain)


def test_a_glossary_overrides_the_dictionary(demo, tmp_path):
    (glossary := tmp_path / "terms.csv").write_text("魑魅,aerogel\n", "utf-8")
    assert "EP9900001A1" not in labels(demo.search("魑魅", mode="bm25"))
    assert "EP9900001A1" in labels(demo.search("魑魅", mode="bm25", glossary=glossary))


def test_claims_of_thousands_of_different_words_work(demo, plate):
    noise = "".join(random.Random(0).choices([chr(code) for code in range(0x4E00, 0x5E00)], k=15_000))
    assert "CN199000001B" in demo.search(f"{plate}\n6.根据权利要求1所述的冷却板，{noise}。", mode="bm25").numbers(5)


def test_missing_vectors_are_reported(index, store):
    store({"publication_number": "CN199000101A", "title": "光泵"})
    assert f"esbench embed --index {index.name}" in notes(index.search("光泵"))
    with pytest.raises(esbench.StoreError, match="no vectors"):
        index.search("光泵", mode="dense")


def test_csv_from_standard_input_keeps_a_title_as_text(index, store, cli):
    store({"publication_number": "US99000101B2", "title": "=1+1 valve"})
    result = cli("search", "--claims", "-", "--index", index.name, "--format", "csv", input="a valve")
    (row,) = csv.DictReader(io.StringIO(result.stdout.lstrip("\ufeff")))
    assert row["title"] == "'=1+1 valve"


def test_explain_prints_each_query(demo, cli, examples):
    output = cli("search", "--claims", examples / "claims-zh.txt", "--index", demo.name, "--explain").stdout
    assert "扰流" in output.rpartition("bm25")[2] + output[output.index("weight") :]


def test_run_sees_no_label_and_evaluate_scores_it(demo, cli, cli_json, examples, records_file, tmp_path):
    cases = [json.loads(line) for line in (examples / "cases.jsonl").read_text("utf-8").splitlines()]
    blind = records_file(*({key: value for key, value in case.items() if "evdience" not in key} for case in cases))
    for name, file in (("labelled", examples / "cases.jsonl"), ("blind", blind)):
        assert cli("run", file, "--index", demo.name, "--output", f"{name}.json").exit_code == 0
    assert (tmp_path / "blind.json").read_text() == (tmp_path / "labelled.json").read_text()
    core = cli_json("evaluate", examples / "cases.jsonl", "--results", "blind.json")["metrics"]["core"]
    assert (core["n"], core["hit@5"]) == (6, 1)


def test_each_miss_has_its_cause_and_the_index_its_ceiling(demo, cli, cli_json, records_file, tmp_path):
    causes = {"US5982302A": "absent", "EP9900001A1": "cut_by_date", "CN199000001A": "ranked_low"}
    case = {"data_id": 1, "apdt": 20200101, "claims": "冷却板", "invalid_evdience_patent": list(causes)}
    (tmp_path / "r.json").write_text('{"1": ["EP9900002A1"]}')
    arguments = ("evaluate", records_file(case), "--results", "r.json", "--index", demo.name)
    diagnosis = cli_json(*arguments)["index"]
    assert {miss["number"]: miss["cause"] for miss in diagnosis["misses"]} == causes
    assert diagnosis["ceiling"]["metrics"]["all"]["recall@all"] == 1 / 3
    assert "inflate" in cli(*arguments, "--missing", "missing.csv").stderr
    assert "US5982302A" in (tmp_path / "missing.csv").read_text("utf-8-sig")


def test_other_words_deep_in_a_description_are_found_by_their_vector(index, store):
    filler = "The frame is welded from steel tubes and painted. " * 150
    deep = filler + "\nA drone drops life jackets to swimmers who are drowning in the sea. " * 12
    others = ({"publication_number": f"US990002{n:02}B2", "title": f"Boat hull {n}"} for n in range(30))
    store({"publication_number": "US99000101B2", "title": "Welded frame", "description": deep}, *others)
    index.embed()
    assert "US99000101B2" in labels(index.search("unmanned aircraft for maritime rescue", mode="dense", top=2))


def test_the_number_of_shards_changes_no_ranking(index, other_index, examples, plate, bottle):
    for each, shards in ((index, 1), (other_index, 4)):
        esbench.ingest_files(examples / "patents.jsonl", each.name, shards=shards)
    for claims in (plate, bottle):
        one, four = (each.search(claims, mode="bm25") for each in (index, other_index))
        assert (four.log.lists, four.numbers()) == (one.log.lists, one.numbers())


def test_long_patents_that_fill_the_largest_list_of_passages_hide_no_other(index, store, monkeypatch):
    long = {"publication_number": "CN199000101A", "description": "叶轮绕轴转动并且压缩气体。" * 200}
    store(long, {"publication_number": "US99000101B2", "title": "Valve"})
    index.embed()
    monkeypatch.setattr(retrievers, "_MAX_K", 3)
    result = index.search("叶轮绕轴转动并且压缩气体。", mode="dense")
    assert [hit.ranks["dense"] for hit in result.hits if hit.publication.country == "US"] == [2]
