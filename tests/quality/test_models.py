import numpy as np
import pytest
from gensim.models import KeyedVectors

from esbench.patents.names import Certainty, match_person
from esbench.patents.names_institutions import match_institution
from esbench.quality.ahp import priorities
from esbench.quality.hesitant import hesitant_score
from esbench.quality.keywords import Splitter
from esbench.quality.network import train_network
from esbench.quality.vectors import WordVectors
from esbench.quality.wmd import Distribution, Scale, within


def test_consistent_judgements_give_their_ratios_as_weights():
    found = priorities([2, 4, 8, 2, 4, 2], 4)
    assert found.weights == pytest.approx([8 / 15, 4 / 15, 2 / 15, 1 / 15])
    assert found.consistency_ratio == pytest.approx(0, abs=1e-9)


def test_circular_judgements_have_a_high_consistency_ratio():
    # Each row holds 1, 3 and 1/3, so the eigenvalue is 13/3, and the index (13/3 - 3) / 2.
    assert priorities([3, 1 / 3, 3], 3).consistency_ratio == pytest.approx((2 / 3) / 0.58)


def test_the_hesitant_score_is_the_mean_over_every_pick():
    # 1 - sqrt(0.64 * 0.25) = 0.6, and 1 - sqrt(0.36 * 0.25) = 0.7.
    assert hesitant_score([[0.36, 0.64], [0.75]], [0.5, 0.5]) == pytest.approx(0.65)


def test_the_network_learns_what_no_line_can():
    rows = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 20, dtype=float)
    network = train_network(rows, np.array([10.0, 90, 90, 10] * 20), range(80), (9,), seed=0)
    assert network.predict(rows[:4]) == pytest.approx([10, 90, 90, 10], abs=3)


def test_keywords_are_glossary_terms_and_frequent_words_in_both_languages():
    splitter = Splitter(["magnetic fluid", "磁性液体"])
    words = splitter.words("The seals of a seal hold Magnetic Fluids. 磁性液体的密封，密封。A shaft.")
    assert splitter.keywords(words, 2) == {"magnetic fluid": 1, "磁性液体": 1, "seal": 2, "密封": 2}


def test_pruning_keeps_exactly_the_papers_that_gensim_does():
    dice, words = np.random.default_rng(0), [f"w{n}" for n in range(40)]
    oracle = KeyedVectors(8)
    oracle.add_vectors(words, dice.standard_normal((40, 8)))
    query, *texts = (list(map(str, dice.choice(words, 12))) for _ in range(150))
    vectors = WordVectors(words, oracle.vectors)
    one, *others = (Distribution.of({word: text.count(word) for word in text}, vectors) for text in (query, *texts))
    wanted = {at: apart for at, text in enumerate(texts) if (apart := oracle.wmdistance(query, text)) < 0.75}
    assert 0 < len(wanted) < 100
    assert within(one, others, 0.75) == pytest.approx(wanted, abs=1e-5)


def test_the_limit_is_the_distance_at_the_threshold():
    assert Scale(1.2).similarity(Scale(1.2).limit(0.8)) == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("match", "one", "other", "certainty"),
    [
        (match_person, "RAJ KULDIP", "Kuldip Raj", Certainty.SURE),
        (match_person, "RAJ KULDIP", "Raj, K.", Certainty.LIKELY),
        (match_person, "李小娟", "Li, Xiao-Juan", Certainty.LIKELY),
        (match_person, "李小娟", "Li, X.", Certainty.POSSIBLE),
        (match_person, "李小娟", "李晓娟", None),
        (match_person, "RAJ KULDIP", "Raj, M.", None),
        (match_institution, "UNIV TUFTS", "Trustees of Tufts University", Certainty.LIKELY),
        (match_institution, "清华大学", "清华大学机械工程系", Certainty.SURE),
    ],
)
def test_names_match_across_spellings_with_a_certainty(match, one, other, certainty):
    assert match(one, other) == match(other, one) == certainty
