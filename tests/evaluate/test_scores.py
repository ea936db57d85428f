"""Figures worked out on paper, and against ir_measures."""

import random

import ir_measures
import pandas as pd
import pytest
from ir_measures import AP, RR, Qrel, R, ScoredDoc, Success, nDCG

from esbench import InputError, compare_results, evaluate_results
from esbench.evaluate.metrics import pres
from esbench.evaluate.uncertainty import holm
from esbench.evaluation import export_trec

A, B, C = "CN101000001A", "US5982302A", "KR200360042Y1"
NOISE = [f"US{number}B2" for number in range(7_000_001, 7_000_200)]
MEASURES = {"mrr": RR, "map": AP, "ndcg@all": nDCG, "recall@all": R @ 10**6, "hit@all": Success @ 10**6} | {
    f"{name}@{k}": measure @ k
    for name, measure in (("hit", Success), ("recall", R), ("ndcg", nDCG))
    for k in (1, 5, 20)
}


def test_an_empty_core_is_left_out_of_the_core_averages(cases_file):
    cases = cases_file({"id": "1", "all": [A, B], "core": [A]}, {"id": "2", "all": [C]})
    metrics = evaluate_results({"1": [A], "2": NOISE}, cases).metrics
    assert (metrics["core"].n, metrics["core"].means["recall@5"]) == (1, 1)
    assert (metrics["all"].n, metrics["all"].means["recall@5"]) == (2, (1 / 2 + 0) / 2)


def test_a_failed_or_absent_case_scores_zero(cases_file):
    cases = cases_file(*({"id": name, "all": [A]} for name in "123"))
    evaluation = evaluate_results({"1": [A], "2": []}, cases)
    assert evaluation.metrics["all"].means["hit@all"] == 1 / 3
    assert len(evaluation.notes) == 2


def test_duplicates_go_before_the_cut(cases_file):
    listed = ["US7000001B2", "US 7,000,001", "us7000001b2", *NOISE[1:4], A]
    evaluation = evaluate_results({"1": listed}, cases_file({"id": "1", "all": [A]}))
    assert (evaluation.metrics["all"].means["hit@5"], evaluation.mean_length) == (1, 5)


def test_a_combination_needs_all_its_documents(cases_file):
    cases = cases_file({"id": "1", "all": [A, B, C], "novelty": [C], "inventive": [A, B]})
    metrics = evaluate_results({"1": [A, *NOISE[:5], B]}, cases, k=[7]).metrics
    assert [metrics["创造性"].means[f"combination@{k}"] for k in (5, 7)] == [0, 1]
    assert (metrics["新颖性"].means["hit@all"], metrics["foreign"].means["recall@all"]) == (0, 1 / 2)


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [([1, 2, 3, 4], 1), ([], 0), ([1], 0.25), ([50, 51, 53, 54], 0.505), ([1, 98, 99, 100], 0.28)],
)
def test_pres(ranks, expected):
    assert pres(ranks, 4, 100) == pytest.approx(expected)


@pytest.mark.parametrize(("match", "hit"), [("publication", 0), ("number", 1)])
def test_a_grant_counts_for_its_application_by_number(cases_file, match, hit):
    cases = cases_file({"id": "1", "all": ["CN104154208A"]})
    assert evaluate_results({"1": ["CN104154208B"]}, cases, match=match).metrics["all"].means["hit@5"] == hit


def test_a_family_counts_only_when_asked(cases_file, tmp_path):
    (families := tmp_path / "families.csv").write_text(f"publication_number,family_id\n{A},7\n{B},7\n")
    cases = cases_file({"id": "1", "all": [A]})
    assert evaluate_results({"1": [B]}, cases).metrics["all"].means["hit@5"] == 0
    assert evaluate_results({"1": [B]}, cases, match="family", families=families).metrics["all"].means["hit@5"] == 1


def test_an_unreadable_number_keeps_its_rank_and_is_listed(cases_file):
    evaluation = evaluate_results({"1": ["see annex", A]}, cases_file({"id": "1", "all": [A]}))
    assert (evaluation.metrics["all"].means["mrr"], evaluation.unparsed) == (1 / 2, ("see annex",))


def test_slices_have_their_own_n_and_seeded_intervals(cases_file):
    cases = cases_file(*({"id": str(n), "all": [A], "country": "US" if n < 10 else "CN"} for n in range(40)))
    results = {str(n): [A] * (n % 2) for n in range(40)}
    evaluation = evaluate_results(results, cases, by=["country"])
    low, high = evaluation.metrics["all"].intervals["hit@5"]
    # The normal approximation is 0.5 ± 1.96 * sqrt(0.25 / 40).
    assert (low, high) == pytest.approx((0.345, 0.655), abs=0.02)
    assert {name: groups["all"].n for name, groups in evaluation.slices["country"].items()} == {"CN": 30, "US": 10}
    assert evaluation == evaluate_results(results, cases, by=["country"])


def agree(evaluation, qrels, run, group="all"):
    theirs = ir_measures.calc_aggregate(MEASURES.values(), qrels, run)
    for name, measure in MEASURES.items():
        assert evaluation.metrics[group].means[name] == pytest.approx(theirs[measure], abs=1e-9), name


@pytest.mark.parametrize("seed", range(3))
def test_generated_runs_agree_with_ir_measures(cases_file, seed):
    rng = random.Random(seed)
    gold = {str(case): rng.sample(NOISE[:60], rng.randint(1, 9)) for case in range(50)}
    lists = {case: rng.sample(NOISE[:60], rng.randint(0, 50)) for case in gold}
    cases = cases_file(*({"id": case, "all": numbers} for case, numbers in gold.items()))
    agree(
        evaluate_results(lists, cases, k=[1, 20]),
        [Qrel(case, number, 1) for case in gold for number in gold[case]],
        [ScoredDoc(case, number, -rank) for case in lists for rank, number in enumerate(lists[case])],
    )


@pytest.mark.parametrize("name", ["en/cases", "zh/cases-decisions", "zh/cases-citations"])
def test_the_exported_shared_cases_agree_with_ir_measures(shared_data, tmp_path, name):
    file, rng = shared_data / f"{name}.parquet", random.Random(0)
    gold = pd.read_parquet(file).set_index("data_id")["invalid_evdience_patent"]
    lists = {str(case): rng.sample([*numbers, *NOISE[:30]], 25) for case, numbers in gold.items()}
    export_trec(lists, file, folder=tmp_path)
    qrels, run = ir_measures.read_trec_qrels("qrels-all.txt"), ir_measures.read_trec_run("run.txt")
    agree(evaluate_results(lists, file, k=[1, 20]), list(qrels), list(run))


def test_a_comparison_is_paired_and_corrected(cases_file):
    cases = cases_file(*({"id": str(n), "all": [A]} for n in range(12)))
    systems = {"base": {"0": [A]}, "better": {str(n): [A] for n in range(1, 12)}, "same": {"0": [A]}}
    better, same = compare_results(systems, cases, metrics=["hit@5"]).differences
    assert (len(better.won), better.lost, better.difference) == (11, ("0",), pytest.approx(10 / 12))
    # Of the 4,096 ways to sign 12 equal differences, 26 have at most one against the rest.
    assert better.p == pytest.approx(26 / 4096, abs=0.003)
    assert (better.p_holm, better.significant, same.significant) == (pytest.approx(2 * better.p), True, False)


def test_holm():
    assert holm([0.01, 0.04, 0.03]) == pytest.approx([0.03, 0.06, 0.06])


def test_an_unknown_measure_lists_the_known_ones(cases_file):
    with pytest.raises(InputError, match="recall@5"):
        compare_results({"a": {"1": [A]}, "b": {"1": [B]}}, cases_file({"id": "1", "all": [A]}), metrics=["f1"])
