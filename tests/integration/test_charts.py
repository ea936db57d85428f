import json

import esbench


def test_the_examples_give_their_novelty_candidates_and_combinations(demo, plate):
    result = demo.search(plate, before="2021-06-15", priority="2020-12-01", law="cn")
    chart = esbench.chart_search(result, demo, top=2)
    grounds = {one.chain: one for one in chart.grounds}
    assert {one.reference[:11] for one in grounds[(1,)].novelty} >= {"CN199000001", "CN199000003"}
    best = grounds[(1, 4)].inventive_step[0]
    assert best.closest.startswith("CN199000001")
    assert {one.reference for one in best.additions} & {"CN299000002U", "EP9900001A1"}
    assert all(chart.reference(one.reference).origin == "second_search" for one in best.additions)


def test_a_chinese_reference_discloses_an_english_feature(demo, cli_json, examples):
    arguments = ("--claims", examples / "claims-en.txt", "--reference", "cn 199000004 a", "--index", demo.name)
    rows = cli_json("chart", *arguments)["rows"]
    row = next(row for row in rows if "Hall" in row["feature"])
    assert "霍尔" in row["quote"] and row["verdict"] != "not_found"
    assert {row["publication_number"] for row in rows} == {"CN199000004A"}


def test_text_that_was_never_embedded_is_charted(index, store):
    store(
        {"publication_number": "CN199000101A", "description": "叶轮绕轴转动。\n" * 500 + "[0501] 叶片涂有石墨烯涂层。"}
    )
    (cell,) = esbench.chart_claims("叶片涂有石墨烯涂层", "CN199000101A", index=index).cells.values()
    assert (cell.verdict, cell.quote.number) == ("strong", "0501")


def test_a_search_report_holds_the_log_the_hits_and_the_grounds(demo, cli, examples, tmp_path):
    arguments = ("--claims", examples / "claims-zh.txt", "--before", "2021-06-15", "--index", demo.name)
    for name in ("report.html", "report.json"):
        assert cli("search", *arguments, "--report", name).exit_code == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(
        words in page for words in ("2021-06-15", demo.name, "候选无效理由", "没有公开日", "扰流", "CN299000002U")
    )
    record = json.loads((tmp_path / "report.json").read_bytes())
    assert record["results"] and record["chart"]["grounds"] and record["log"]["lists"]


def test_other_words_are_not_found_but_their_passage_is_shown(index, store):
    text = "The frame is welded.\nA drone drops life jackets to swimmers.\nThe paint is red."
    store({"publication_number": "US99000101B2", "description": text})
    (cell,) = esbench.chart_claims("unmanned aircraft for maritime rescue", "US99000101B2", index=index).cells.values()
    assert (cell.verdict, cell.quote.text) == ("not_found", "A drone drops life jackets to swimmers.")
