import re
from datetime import date
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esbench.patents.merging import merge
from esbench.patents.passages import Passage, split_text
from esbench.patents.publication import Publication
from esbench.patents.text import fold, is_alphabetic, script_of

RECORDS = st.builds(
    Publication,
    publication_number=st.just("CN101000001A"),
    title=st.text("ab", max_size=3),
    publication_date=st.sampled_from([None, date(2015, 1, 1), date(2016, 1, 1), date(2017, 1, 1)]),
    ipc=st.lists(st.sampled_from(["A", "B", "C"]), unique=True).map(tuple),
)


@given(st.lists(RECORDS, min_size=1, max_size=4), st.randoms())
def test_records_merge_alike_in_any_order(records, rng):
    merged = reduce(merge, records)
    assert merged == reduce(merge, rng.sample(records, len(records)))
    assert len(merged.title) == max(len(record.title) for record in records)


@given(RECORDS)
def test_a_record_survives_storage(record):
    assert Publication.from_record(record.to_record()) == record


@given(st.text("阀ab 。；\n", max_size=300), st.integers(3, 40))
def test_passages_hold_all_the_text_within_the_limit(text, limit):
    spans = split_text(text, [match.end() for match in re.finditer(r"\S", text)], limit)
    pieces = ["".join(text[start:end].split()) for start, end in spans]
    assert "".join(pieces) == "".join(text.split())
    assert all(len(piece) <= limit for piece in pieces)


def test_a_passage_is_cited_by_its_paragraphs():
    record = Publication("US8000001B2", description="[0022] One.\n[0023] Two.\n[0024] Three.")
    assert Passage("description", 19, 37).citation(record) == "[0023]-[0024]"


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("[0001] A valve (12, 14a) opens.\n[0002] See [0001].", "A valve opens.\nSee [0001]."),
        ("【0023】液 冷板（３）的導 熱 層，厚２ｍｍ", "液冷板的导热层,厚2mm"),
        ("A:B = (1-3):(2-4), at 5 µm", "A:B = (1-3):(2-4), at 5 μm"),
        ("Cafe\u0301 ﬁlter", "Café filter"),
        ("導熱層を備える ｶﾞｽ", "導熱層を備える ガス"),
    ],
)
def test_folding_drops_only_what_must_not_matter_to_a_search(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize(
    ("text", "script", "alphabetic"),
    [
        ("A pump of 5 µm bore", "latin", True),
        ("一种使用LED的灯具及其控制方法", "chinese", False),
        ("液冷板及电池包 Cooling plate and battery pack", "chinese", True),
        ("The applicant 华为 describes a radio", "latin", True),
        ("배터리 냉각판", "korean", False),
    ],
)
def test_a_bilingual_text_is_searched_as_english_too(text, script, alphabetic):
    assert (script_of(text), is_alphabetic(text)) == (script, alphabetic)
