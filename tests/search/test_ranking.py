import pytest

from esbench import InputError
from esbench.search.fusion import RankedList, fuse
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
