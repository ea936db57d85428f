import re
from datetime import date
from functools import reduce

from hypothesis import given
from hypothesis import strategies as st

from esbench.patents.merging import merge
from esbench.patents.passages import Passage, split_text
from esbench.patents.publication import Publication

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
