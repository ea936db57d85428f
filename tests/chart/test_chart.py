from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import esbench
from esbench.patents.claims import Claim, ClaimSet, Feature
from esbench.patents.publication import Publication

KETTLE = "1. A kettle comprising: a copper vessel; a ceramic handle; and a steam whistle."


def document(serial, text, published=date(2010, 1, 1), **fields):
    return Publication(f"CN1990001{serial:02}A", description=text, publication_date=published, **fields)


def chart(claims, *references, **options):
    return esbench.chart_claims(claims, references, **{"before": "2020-01-01", "words_only": True} | options)


def only_cell(feature, text, **options):
    claims = ClaimSet((Claim(1, feature, features=(Feature(feature, **options),)),))
    (cell,) = chart(claims, document(1, text)).cells.values()
    return cell


PIECES = [
    *"  \n\n。.，;()①ＡİﬁΣ𠮷\u200b\r\t\0",
    "[0012] ",
    "1. ",
    "電池",
    "冷却板",
    "valves",
    "Spring",
    "10~30℃",
    "5 wt%",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=150).map("".join)


@given(TEXTS, TEXTS, TEXTS)
def test_every_quote_is_verbatim_at_its_stated_place(description, claims, abstract):
    reference = document(1, description, claims=claims, abstract=abstract)
    made = chart("1. A valve comprising a spring of at least 3 wt%.\n2. 一种电池冷却板，温度为20℃。", reference)
    for row in made.to_record()["rows"]:
        assert bool(row["quote"]) == bool(row["field"])
        if row["field"]:
            assert getattr(reference, row["field"])[row["start"] : row["end"]] == row["quote"]
            assert all(0 <= start < end <= len(row["quote"]) for start, end in row["marks"])


def test_the_quote_has_its_paragraph_number_and_marked_words():
    cell = only_cell("a ceramic handle", "[0001] A lid.\n[0023] The handles are Ceramic.\n[0024] A spout.")
    assert (cell.verdict, str(cell.quote.citation)) == ("strong", "[0023]")
    assert [cell.quote.text[start:end] for start, end in cell.quote.marks] == ["handles", "Ceramic"]


@pytest.mark.parametrize(
    ("feature", "text", "relation", "verdict"),
    [
        ("干燥温度为10~30℃", "干燥温度为25℃。", "inside", "strong"),
        ("干燥温度为10~30℃", "干燥温度为20-50℃。", "overlaps", "strong"),
        ("干燥温度为10~30℃", "干燥温度为80℃。", "outside", "partial"),
        ("干燥温度为10~30℃", "干燥温度可以调节。", None, "partial"),
        ("at least 5 wt% zinc stearate", "It has 7 wt% zinc stearate.", "inside", "strong"),
    ],
)
def test_a_value_is_compared_with_the_claimed_range(feature, text, relation, verdict):
    cell = only_cell(feature, text)
    assert (cell.values[0].relation, cell.verdict) == (relation, verdict)


def test_a_value_of_something_else_discloses_nothing():
    assert only_cell("保温层的厚度为1~3mm", "螺栓直径2mm。").verdict == "not_found"


@pytest.mark.parametrize(
    ("feature", "text"),
    [
        ("所述填料选自石墨、氧化铝或氮化硼", "填料是氧化铝。"),
        ("the filler is graphite or alumina", "An alumina filler."),
    ],
)
def test_one_alternative_covers_a_feature(feature, text):
    cell = only_cell(feature, text)
    assert cell.verdict == "strong"
    assert "石墨" not in cell.alternative and "graphite" not in cell.alternative


def test_a_synonym_stands_in_for_a_missing_word():
    assert only_cell("a copper vessel", "A copper pot.").verdict != "strong"
    assert only_cell("a copper vessel", "A copper pot.", synonyms=("pot",)).verdict == "strong"


def test_novelty_needs_every_feature_and_flags_different_embodiments():
    whole = document(1, "Example 1\nA kettle has a copper vessel.\nExample 2\nA ceramic handle and a steam whistle.")
    (grounds,) = chart(KETTLE, whole, document(2, "A kettle has a copper vessel and a ceramic handle.")).grounds
    assert [(one.reference, one.embodiments) for one in grounds.novelty] == [(whole.id, ("Example 1", "Example 2"))]


def test_the_closest_reference_is_combined_with_one_that_has_its_missing_feature():
    closest, second = document(1, "A kettle has a copper vessel and a ceramic handle."), document(2, "A steam whistle.")
    best = chart(KETTLE, second, closest).grounds[0].inventive_step[0]
    assert (best.closest, best.distinguishing) == (closest.id, ("1.4",))
    assert [(one.reference, one.rows) for one in best.additions] == [(second.id, ("1.4",))]


def test_a_feature_that_nothing_covers_is_left_to_common_knowledge_and_listed():
    (grounds,) = chart(KETTLE, document(1, "A kettle has a copper vessel and a ceramic handle.")).grounds
    assert grounds.inventive_step[0].common_knowledge == grounds.uncovered == ("1.4",)


def test_a_conflicting_application_is_never_in_a_combination():
    text = "A kettle has a copper vessel, a ceramic handle and a steam whistle."
    conflicting = document(1, text, date(2021, 1, 1), filing_date=date(2019, 1, 1))
    (grounds,) = chart(KETTLE, conflicting, document(2, "A kettle has a copper vessel."), law="cn").grounds
    assert [one.reference for one in grounds.novelty] == [conflicting.id]
    assert [(one.closest, one.additions) for one in grounds.inventive_step] == [("CN199000102A", ())]


def test_a_later_document_is_charted_but_supports_no_ground():
    made = chart(KETTLE, document(1, KETTLE, date(2022, 1, 1)))
    assert not made.grounds[0].novelty and not made.grounds[0].inventive_step
    assert "its dates allow no ground" in str(made.notes[0])


def test_each_branch_of_a_multiple_dependency_is_its_own_claim():
    claims = (
        "1. A kettle.\n2. The kettle of claim 1, with a thermostat.\n3. The kettle of claim 1 or 2, with a whistle."
    )
    grounds = chart(claims, document(1, "A kettle with a whistle."), claim_numbers="3").grounds
    assert {one.chain: bool(one.novelty) for one in grounds} == {(1, 3): True, (1, 2, 3): False}


def test_an_abstract_alone_is_said_to_be_so():
    notes = " ".join(map(str, chart(KETTLE, document(1, "", abstract="A kettle.")).notes))
    assert all(words in notes for words in ("only an abstract", "Drawings", "not legal advice"))


def test_a_file_is_charted_without_a_server(cli_json, records_file, tmp_path):
    (tmp_path / "claims.txt").write_text(KETTLE)
    file = records_file({"publication_number": "US99000101B2", "abstract": "A steam whistle."})
    nowhere = {"ESBENCH_URL": "not an address"}
    rows = cli_json("chart", "--claims", "claims.txt", "--reference", file, "--words-only", env=nowhere)["rows"]
    assert {"claim": 1, "publication_number": "US99000101B2", "field": "abstract", "score": 1}.items() <= rows[
        -1
    ].items()
