from contextlib import suppress

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esbench.errors import InputError
from esbench.patents.numbers import document_key, parse_application_number, parse_number, publication_key

SPELLINGS = {
    "CN211473762U": ["cn 211473762 u", "ＣＮ２１１４７３７６２Ｕ", "CN-211473762-U", "\ufeffCN211473762U\u200b"],
    "CN3202563D": ["CN 3202563 D", "CN003202563D"],
    "CN85108183": ["CN 85 1 08183"],
    "US5982302A": ["US 5,982,302 A", "US05982302A", "US-5982302-A", "US5982302 (A)", "U.S. Pat. No. 5,982,302 A"],
    "US10991346": ["US10,991,346", "U.S. Patent No. 10,991,346", "US010991346"],
    "US20110030171A1": ["US2011030171A1", "US 2011/0030171 A1", "US2011/030171A1", "US Pub. No. 2011-0030171 A1"],
    "USD558629S": ["US D558,629 S", "USD0558629S", "US558629S"],
    "USRE36202E": ["USRE036202E", "US RE36,202 E", "US36202E"],
    "EP0872643A2": ["EP872643A2", "EP 0 872 643 A2", "EP00872643A2"],
    "WO1991006678A1": ["WO9106678A1", "WO 91/06678 A1", "WO 1991/006678 A1", "WO199106678A1", "WO91/6678A1"],
    "WO2003051364": ["WO03051364", "WO 03/051364", "WO/2003/051364", "WO20030051364"],
    "JP1993096071A": [
        "JPH0596071A",
        "JPH05-96071A",
        "JP H5-096071 A",
        "JP5-96071A",
        "JP05096071A",
        "特開平5-96071号公報",
    ],
    "JP1985137412A": ["JPS60137412A", "JP60-137412A", "JP60137412A", "特开昭60-137412"],
    "JP2001000123A": ["JP2001-123A", "JP 2001-000123 A", "特開２００１－１２３"],
    "JP5921917B2": ["JP 5921917 B2", "JP05921917B2", "特許第5921917号 B2"],
    "KR1020040095027A": ["KR20040095027A", "KR 10-2004-0095027 A", "KR2004095027A", "KR2004-95027A"],
    "KR200360042Y1": ["KR 20-0360042 Y1", "KR360042Y1", "KR20-360042Y1"],
    "KR2020190002765U": ["KR20190002765U"],
    "KR1019970001234A": ["KR970001234A", "KR19970001234A"],
    "DE102016014207A1": ["DE 10 2016 014 207 A1"],
    "DE19852640A1": ["DE 198 52 640 A1", "DE000019852640A1"],
    "TWI519470B": ["TW I519470 B", "tw-i519470-b"],
    "APP:CN201010511507": ["CN201010511507.X", "ZL 2010 1 0511507.X", "201010511507X", "CN-201010511507-A"],
    "APP:CN02123456": ["ZL02123456.7", "CN02123456", "02123456.7"],
    "APP:US10991346": ["US10/991,346", "10/991346", "U.S. Appl. No. 10/991,346"],
    "APP:WOUS2016063146": ["PCT/US2016/063146"],
    "APP:JP2005152544": ["特願2005-152544"],
}
KINDS = ["", "A", "A1", "B", "B1", "B2", "C", "E", "S", "T", "U", "U1", "Y", "Y1"]
NUMBER_LIKE = st.builds(
    "".join,
    st.tuples(
        st.sampled_from(["CN", "US", "EP", "WO", "JP", "KR", "DE", "TW", "FR"]),
        st.sampled_from(["", "", "", "", "D", "H", "S", "I"]),
        st.sampled_from(["", "0", "1", "2", "10", "100", "19", "20", "1020", "20-", "5-", "93/", "2004-"]),
        st.integers(1, 11).flatmap(lambda size: st.text("0123456789", min_size=size, max_size=size)),
        st.sampled_from(KINDS),
    ),
)


@pytest.mark.parametrize("canonical", SPELLINGS)
def test_every_known_spelling_gives_the_canonical_form(canonical):
    spellings = [canonical, *SPELLINGS[canonical]]
    assert {text: str(parse_number(text)) for text in spellings} == dict.fromkeys(spellings, canonical)


@pytest.mark.parametrize(
    "numbers",
    [
        "CN102890692A CN102890692B CN102890692",
        "CN1872660A CN1872660B CN1872660",
        "CN100465245C CN100465245",
        "CN2746010Y CN2746010",
        "US5982302A US5982302 US5982302B1",
        "EP0872643A2 EP0872643A3 EP872643B1",
        "WO9106678 WO1991006678A1",
        "JP2005500001A JP2005500001T JP2005500001",
        "JP5921917B2 JP5921917",
        "DE102014224637A1 DE102014224637B4",
        "DE202015102833U1 DE202015102833",
        "TWM522940U TWM522940",
    ],
)
def test_publications_that_share_a_number_are_one_document(numbers):
    assert len(set(map(document_key, numbers.split()))) == 1
    assert len(set(map(publication_key, numbers.split()))) == len(numbers.split())


@pytest.mark.parametrize(
    "numbers",
    [
        "CN1171955A CN1171955C",
        "CN100465245A CN100465245C",
        "JPH0596071A JPH0596071B2 JPH0596071U JPH0596071Y2",
        "JP3192792B2 JP3192792U JP3192792A",
        "KR100360042B1 KR200360042Y1",
        "KR20040095027A KR20040095027U",
        "KR970001234A KR970001234B1",
        "US558629A USD558629S USRE558629E USPP558629P2",
        "US10/991,346 US10,991,346",
        "DE1912345A1 DE1912345U",
        "TWI519470B TWM519470U TWD519470S TW519470B",
    ],
)
def test_unrelated_documents_that_share_a_serial_stay_apart(numbers):
    assert len(set(map(document_key, numbers.split()))) == len(numbers.split())


@pytest.mark.parametrize("text", ["", "  ", "5982302", "D1", "not a number", "CN", "APP:", "ZL12", "US" + "1" * 9999])
def test_other_text_is_refused(text):
    with pytest.raises(InputError, match="is not a patent number"):
        parse_number(text)


def test_a_number_known_to_be_an_applications_never_matches_the_publication_that_looks_like_it():
    assert parse_application_number("2005-152544", "JP").document == "APP:JP2005152544"
    assert parse_application_number("KR 20130123663 A").document != document_key("KR20130123663A")


@settings(max_examples=400)
@given(NUMBER_LIKE)
def test_the_canonical_form_parses_to_itself_and_the_quick_keys_agree(text):
    number = parse_number(text)
    assert parse_number(str(number)) == number
    for spelling in (text, str(number)):
        assert (document_key(spelling), publication_key(spelling)) == (number.document, str(number))


@given(st.sampled_from([text for text in SPELLINGS if "APP" not in text]), st.sampled_from(" -,_\u3000"), st.data())
def test_separators_case_and_width_do_not_change_a_number(canonical, separator, data):
    number = parse_number(canonical)
    text = separator.join([number.country, number.serial, number.kind])
    widened = [chr(ord(letter) + 0xFEE0) if letter.isalnum() else letter for letter in text]
    spelled = "".join(data.draw(st.sampled_from([a, a.lower(), b])) for a, b in zip(text, widened, strict=True))
    assert parse_number(spelled) == number


@given(st.text(max_size=30))
def test_any_text_is_refused_or_has_a_stable_form(text):
    with suppress(InputError):
        number = parse_number(f"JP{text}")
        assert parse_number(str(number)) == number


def test_every_real_number_parses_and_the_quick_keys_agree(shared_data):
    numbers = set()
    for file in (*shared_data.glob("en/*.parquet"), *shared_data.glob("zh/[ce]*.parquet")):
        for row in pq.read_table(file, columns=["publication_number"]).to_pylist():
            numbers.add(row["publication_number"])
    for file in shared_data.glob("*/cases*.parquet"):
        numbers.update(*pq.read_table(file)["invalid_evdience_patent"].to_pylist())
    assert len(numbers) > 60_000
    for text in numbers - {None}:
        number = parse_number(text)
        assert (document_key(text), publication_key(str(number))) == (number.document, str(number))
