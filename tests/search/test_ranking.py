import pytest

from esbench import InputError
from esbench.search.fusion import RankedList, balanced, fuse
from esbench.search.ranking import load_ranking
from esbench.search.translation import Translator


def test_fusion_sums_weighted_reciprocal_ranks_and_breaks_ties_by_number():
    fused = fuse([RankedList("x", 1, ["B", "C"]), RankedList("y", 1, ["A"]), RankedList("z", 2, ["D", "C"])], k=1)
    assert fused == [("C", 1 / 3 + 2 / 3), ("D", 1), ("A", 1 / 2), ("B", 1 / 2)]


def test_a_settings_file_changes_one_weight_and_names_a_mistake(tmp_path):
    (file := tmp_path / "ranking.toml").write_text("[retrievers.dense]\nweight = 3\n")
    assert {one.name: one.weight for one in load_ranking(file).retrievers}["dense"] == 3
    file.write_text("[retrievers.dense]\nwieght = 3\n")
    with pytest.raises(InputError, match="wieght"):
        load_ranking(file)


def test_words_are_translated_both_ways_and_the_glossary_wins():
    assert "valve" in Translator().to_english("阀门")[0].targets
    assert "弹簧" in Translator().to_chinese("the springs")[0].targets
    assert Translator([("阀门", "cock")]).to_english("閥門")[0].targets == ("cock",)


def test_of_the_lists_of_one_group_only_the_best_counts():
    assert fuse([RankedList("x", 1, ["A"], group="g"), RankedList("y", 4, ["B", "A"], group="g")], k=0) == [
        ("B", 4),
        ("A", 2),
    ]


@pytest.mark.parametrize(("distance", "weight"), [(0.1, 1), (0.125, 1), (0.2, 0.4), (0.5, 0.2)])
def test_other_languages_count_for_less_when_they_are_far(distance, weight):
    foreign = RankedList("foreign", 1, ["B"], is_foreign=True, distances=[distance])
    lists = balanced([RankedList("dense", 1, ["A"], distances=[0.1]), foreign])
    assert [one.weight for one in lists] == pytest.approx([1, weight])
