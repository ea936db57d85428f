import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from esbench import InputError, ServerError, evaluate_results
from esbench.evaluate.queries import read_queries
from esbench.evaluate.runner import Answer, search_cases

A, B = "CN101000001A", "US5982302A"


@pytest.fixture
def cases(cases_file):
    return cases_file({"id": "c1", "all": [A], "core": [A]}, {"id": "c2", "all": [B]})


@pytest.fixture
def results(tmp_path):
    (file := tmp_path / "results.json").write_text(json.dumps({"c1": [B, A], "c2": [B]}))
    return file


@pytest.mark.parametrize(
    "text",
    [
        f"c1 Q0 {A} 1 0.5 mine\nc1 Q0 {B} 2 0.9 mine\nc2 Q0 {B} 1 3 mine\n",
        f"data_id,publication_number\nc1,{B}\nc1,{A}\nc2,{B}\n",
        f"Our results\n\nCASE;Rank;Number\nc1;2;{A}\n\nc1;1;{B}\nc2;1;US 5,982,302\n",
    ],
)
def test_every_results_format_gives_the_same_scores(cases, results, tmp_path, text):
    (other := tmp_path / "other.txt").write_text(text)
    assert evaluate_results(other, cases).metrics == evaluate_results(results, cases).metrics


def test_results_in_a_workbook(cases, results, tmp_path):
    pd.DataFrame({"case": ["c1", "c1", "c2"], "number": [B, A, B]}).to_excel(tmp_path / "r.xlsx", index=False)
    assert evaluate_results(tmp_path / "r.xlsx", cases).metrics == evaluate_results(results, cases).metrics


def test_a_dataset_is_read_from_the_hubs_cache(cases, results, tmp_path, monkeypatch):
    """The layout is that which a download leaves, and the loading code is the real one."""
    repository = tmp_path / "hub" / "datasets--PatSnap--patent-invalidity-search-bench"
    (data := repository / "snapshots" / ("a" * 40) / "data").mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("a" * 40)
    pd.read_json(cases, lines=True).to_parquet(data / "test.parquet")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = [sys.executable, "-c", "from esbench.cli.main import main; main()", "evaluate", "--results", results]
    done = subprocess.run([*command, "--format", "json"], capture_output=True, check=True)
    assert json.loads(done.stdout)["metrics"]["all"]["mrr"] == 0.75
    shutil.rmtree(repository)
    assert b"PatSnap/patent-invalidity-search-bench" in subprocess.run(command, capture_output=True).stderr


def test_scoring_loads_neither_the_client_nor_the_model(cases, results):
    code = f"import sys, esbench; esbench.evaluate_results({str(results)!r}, {str(cases)!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"elasticsearch", "torch", "onnxruntime"} & set(loaded)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"c1": ["US1"], "c1": []}', "c1"),
        ('{"c1": ["US1"],\n "c2": [', "line 2"),
        (f"c1 Q0 {A} 1 0.5 mine\nc1 Q0 {A}\n", "line 2"),
        ("case,colour\nc1,red\n", "number"),
    ],
)
def test_a_malformed_results_file_names_the_place(cases, tmp_path, text, message):
    (file := tmp_path / "bad.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        evaluate_results(file, cases)


def test_a_repeated_case_is_named(cases_file):
    with pytest.raises(InputError, match=r"line 2.*c1"):
        evaluate_results({"c1": []}, cases_file({"id": "c1", "all": [A]}, {"id": "c1", "all": [B]}))


def test_an_unknown_case_is_named_and_the_rest_are_scored(cases, cli, tmp_path):
    (tmp_path / "r.json").write_text(json.dumps({"c1": [A], "c9": [A]}))
    result = cli("evaluate", cases, "--results", "r.json")
    assert (result.exit_code, "c9" in result.stderr, "Hit@5" in result.stdout) == (3, True, True)


@pytest.mark.parametrize("form", ["table", "csv", "markdown", "html"])
def test_every_report_has_the_figure(cases, results, cli, tmp_path, form):
    (tmp_path / "base.json").write_text(json.dumps({"c1": [A], "c2": [B]}))
    assert "0.75" in cli("evaluate", cases, "--results", results, "--format", form).stdout
    assert "0.25" in cli("compare", cases, "base.json", results, "--metric", "mrr", "--format", form).stdout


def test_a_case_id_stays_text_in_html(cases_file, cli, tmp_path):
    (tmp_path / "r.json").write_text(json.dumps({"<script>": [A]}))
    cases = cases_file({"id": "<script>", "all": [A]})
    page = cli("evaluate", cases, "--results", "r.json", "--format", "html").stdout
    assert ("&lt;script&gt;" in page, "<script>" in page, "<svg" in page) == (True, False, True)


def test_a_run_resumes_and_a_failing_case_scores_zero(cases_file, tmp_path):
    queries, output, asked = read_queries(cases_file(*({"id": name} for name in "abcd"))), tmp_path / "out.json", []

    def search(query):
        asked.append(query.id)
        if asked == ["a", "b"]:
            raise KeyboardInterrupt
        if query.id == "c":
            raise InputError("unreadable claims")
        return Answer([A])

    with pytest.raises(KeyboardInterrupt):
        search_cases(queries, search, output, {"mode": "bm25"})
    with pytest.raises(InputError, match="mode was bm25, now dense"):
        search_cases(queries, search, output, {"mode": "dense"})
    summary = search_cases(queries, search, output, {"mode": "bm25"})
    assert (asked, summary.resumed, summary.failures) == (list("abbcd"), 1, {"c": "unreadable claims"})
    assert json.loads(output.read_text()) == {"a": [A], "b": [A], "c": [], "d": [A]}
    assert json.loads(summary.record_file.read_text())["settings"] == {"mode": "bm25"}


def test_a_server_that_is_down_stops_the_run_instead_of_scoring_zero(cases, tmp_path):
    def search(query):
        raise ServerError("down")

    with pytest.raises(ServerError):
        search_cases(read_queries(cases), search, tmp_path / "out.json", {})
    assert not (tmp_path / "out.json").exists()
