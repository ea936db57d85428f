import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbench import InputError, read_claims
from esbench.patents.claims import count_claims, parse_claims

ZH = (
    "1.一种阀(1)，包括阀体和阀芯，其特征在于：所述阀芯的厚度为1.5mm；所述阀体设有凸台。"
    "2、根据权利要求1所述的阀，其特征在于，所述凸台为环形。 3. 如权利要求1或2所述的阀，其特征在于，还包括弹簧。"
    '4.按照权利要求1至3中任一项所述的阀，其特征在于，弹簧为钢制。5.一种泵，包括权利要求1-4之一的阀。"'
)
EN = (
    "1. A valve comprising: a body; and a core of 1.5 mm. 2.-3. (canceled) 4. The valve of claim 1, wherein the body "
    "is steel. 5. The valve of any preceding claim, further comprising a spring. "
    "6. A pump with the valve of claim 4 or 5."
)


def dependencies(text):
    return {claim.number: claim.depends_on for claim in parse_claims(text).live}


def test_chinese_claims_on_one_line():
    assert dependencies(ZH) == {1: (), 2: (1,), 3: (1, 2), 4: (1, 2, 3), 5: (1, 2, 3, 4)}


def test_english_claims_with_cancelled_ones():
    assert dependencies(EN) == {1: (), 4: (1,), 5: (1, 4), 6: (4, 5)}


def test_the_preamble_and_the_characterising_part_are_apart():
    features = parse_claims(ZH).claim(1).features
    assert features[0].part == "preamble"
    assert [feature.text for feature in features if feature.part != "preamble"] == [
        "所述阀芯的厚度为1.5mm",
        "所述阀体设有凸台",
    ]


def test_a_selected_claim_brings_what_it_inherits():
    assert [claim.number for claim in parse_claims(EN).select([4]).live] == [1, 4]
    with pytest.raises(InputError, match="Claim 2 is cancelled"):
        parse_claims(EN).select([2])


def test_each_branch_is_a_claim_of_its_own():
    chains = parse_claims(ZH).branches(3).chains
    assert [[claim.number for claim in chain] for chain in chains] == [[1, 3], [1, 2, 3]]


def test_text_that_is_not_claims_is_kept_whole():
    claims = parse_claims("Heat is recovered from exhaust air at 3. 5 bar.")
    assert (claims.is_claims, claims.live[0].text) == (False, "Heat is recovered from exhaust air at 3. 5 bar.")


def test_an_edited_sheet_is_read_back(cli, tmp_path):
    (tmp_path / "claims.txt").write_text(ZH, "utf-8")
    assert cli("claims", "claims.txt", "--output", "sheet.toml").exit_code == 0
    assert read_claims("sheet.toml").claims.claims == parse_claims(ZH).claims
    sheet = tmp_path / "sheet.toml"
    sheet.write_text(re.sub(r"(?m)^weight = .*", "weight = 3", sheet.read_text("utf-8"), count=1), "utf-8")
    assert read_claims(sheet).claims.claim(1).features[0].weight == 3


@given(st.lists(st.sampled_from([*re.findall(r"\w+|\W", ZH + EN), "\n"]), max_size=60).map("".join))
def test_features_are_the_texts_own_words(text):
    for claim in parse_claims(text).live:
        assert all(word in text for feature in claim.features for word in re.findall(r"\w", feature.text))
        assert claim.number not in claim.depends_on


@pytest.mark.parametrize(("name", "column"), [("zh/claim-sets", "claims"), ("pairs/patents", "claims")])
def test_real_claim_sets_keep_their_numbers_and_words(shared_data, name, column):
    texts = pd.read_parquet(shared_data / f"{name}.parquet", columns=[column])[column].dropna()[:300]
    sets = [parse_claims(text) for text in texts]
    assert sum(claims.is_claims for claims in sets) >= 0.98 * len(sets)
    live = [claim for claims in sets for claim in claims.live]
    assert all(claim.features for claim in live)
    referring = [claim for claim in live if re.search(r"(claims?|权利要求)\s*\d", claim.text[:80])]
    assert sum(bool(claim.depends_on) for claim in referring) >= 0.98 * len(referring)


def test_the_quick_count_agrees_with_the_parser_on_real_claims(shared_data):
    files = ("pairs/patents.parquet", "en/corpus-00.parquet")
    for text in pd.concat(pd.read_parquet(shared_data / file, columns=["claims"]) for file in files).claims.dropna()[
        ::3
    ]:
        assert count_claims(text) == len(parse_claims(text).live)
