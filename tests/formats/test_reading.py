import gzip
import io
import json
import sys
import tarfile
import zipfile
from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import esbench
from esbench.formats import limits
from esbench.formats.items import Found, Notice, ReadOptions, Rejected
from esbench.formats.reading import read_bytes
from esbench.patents.publication import Publication

CLEAN = "publication_number,title,publication_date\nCN101000001A,阀门,2015-03-24\n"
VALVE = Publication("CN101000001A", "阀门", publication_date=date(2015, 3, 24))
GRANT = """<?xml version="1.0"?>
<!DOCTYPE us-patent-grant SYSTEM "absent.dtd" [{entity}]>
<us-patent-grant><us-bibliographic-data-grant><publication-reference><document-id><country>US</country>
<doc-number>{number}</doc-number><kind>B2</kind><date>20150106</date></document-id></publication-reference>
<invention-title>{title}</invention-title></us-bibliographic-data-grant></us-patent-grant>
"""


def read(data, kind=Found, **options):
    items = read_bytes(data.encode() if isinstance(data, str) else data, "file", ReadOptions(**options))
    return [item.publication if kind is Found else item for item in items if isinstance(item, kind)]


def grant(number="08000001", title="Valve", entity=""):
    return GRANT.format(number=number, title=title, entity=entity).encode()


def zipped(data, name="inner"):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return stream.getvalue()


@given(
    separator=st.sampled_from(",;\t|"),
    day=st.sampled_from(
        ["2015-03-24", "2015/3/24", "20150324", "24.03.2015", "3/24/2015", "2015年3月24日", "24 Mar 2015"]
    ),
    header=st.sampled_from(
        [("PUBLICATION NUMBER", "Title", "Publication Date"), ("公开（公告）号", "标题", "公开(公告)日")]
    ),
    above=st.sampled_from(["", "Search results\n", "\n\nExport of 1 patent\n\n"]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "gbk", "utf-16"]),
)
def test_a_table_as_users_save_it_reads_as_a_clean_one(separator, day, header, above, end, encoding):
    text = f"{above}{separator.join(header)}\n\n{separator.join(['CN 101000001 A', '阀门', day])}\n{separator * 2}\n"
    assert read(text.replace("\n", end).encode(encoding)) == [VALVE]


def test_an_encoding_other_than_utf8_is_named():
    assert "gb18030" in read(CLEAN.encode("gbk"), Notice)[0].message.lower()


def test_the_column_decides_day_or_month_first_or_the_option_does():
    table = "publication_number,publication_date\nUS8000001B2,03/04/2015\n"
    assert read(table + "US8000002B2,25/04/2015\n")[0].publication_date == date(2015, 4, 3)
    assert "--date-order" in read(table, Rejected)[0].cause
    assert read(table, date_order="month-first")[0].publication_date == date(2015, 3, 4)


def test_an_unused_column_is_named_and_can_be_mapped():
    table = CLEAN.replace("title", "Bezeichnung X")
    assert "Bezeichnung X" in read(table, Notice)[0].message
    assert read(table, columns={"title": "Bezeichnung X"}) == [VALVE]


def test_a_record_with_only_an_application_number_is_kept_and_marked():
    (record,) = read("申请号,标题\nCN201010241222.4,阀门\n")
    assert (record.identified_by, record.publication_number) == ("application_number", "")


def test_archives_within_archives_are_read():
    stream, data = io.BytesIO(), zipped(gzip.compress(grant() + grant("08000002")))
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        entry = tarfile.TarInfo("week.zip")
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    assert [record.label for record in read(stream.getvalue())] == ["US8000001B2", "US8000002B2"]


def test_a_cut_document_in_a_weekly_file_loses_no_other():
    data = grant() + grant("08000002")[:200] + b"\n" + grant("08000003")
    assert [record.label for record in read(data)] == ["US8000001B2", "US8000003B2"]
    assert "document 2" in read(data, Rejected)[0].place


def test_an_external_entity_is_not_resolved(tmp_path):
    (tmp_path / "other.txt").write_text("PRIVATE")
    (record,) = read(grant(title="Valve &x;", entity=f'<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">'))
    assert "PRIVATE" not in record.title


def test_limits_give_a_refusal(monkeypatch):
    data = CLEAN.encode()
    for _ in range(limits.MAX_ARCHIVE_DEPTH + 1):
        data = zipped(data)
    assert "nested" in read(data, Rejected)[0].cause
    monkeypatch.setattr(limits, "EXPANSION_FLOOR_BYTES", 10_000)
    assert "unpack" in read(zipped(b"<?xml version='1.0'?><us-patent-grant>" + b" " * 5_000_000), Rejected)[0].cause
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 10)
    assert "characters" in read(CLEAN, Rejected)[0].cause


def test_a_scan_without_the_extra_is_refused_with_advice(shared_data, monkeypatch):
    from esbench.formats import ocr

    monkeypatch.setitem(sys.modules, "rapidocr", None)
    ocr._engine.cache_clear()
    assert "[ocr]" in read((shared_data / "formats/pdf-scanned/CN201815134U.pdf").read_bytes(), Rejected)[0].cause


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_convert_writes_the_good_lists_the_bad_and_reads_back(cli, tmp_path, suffix):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "table.xml").write_text(CLEAN + "CN101000002A,泵,2015-02-30\n", "utf-8")
    (tmp_path / "in" / "grant.csv").write_bytes(grant())
    assert cli("convert", "in", "--output", f"out.{suffix}").exit_code == 3
    (reject,) = map(json.loads, (tmp_path / "out.rejects.jsonl").read_text("utf-8").splitlines())
    assert (reject["file"], reject["place"]) == ("in/table.xml", "row 3")
    assert read((tmp_path / f"out.{suffix}").read_bytes()) == [*read(grant()), VALVE]


def test_convert_counts_claims(tmp_path, records_file):
    esbench.convert(
        records_file({"publication_number": "US8000001B2", "claims": "1. A valve. 2. A pump."}), "o.parquet"
    )
    assert pd.read_parquet(tmp_path / "o.parquet")["claim_count"].tolist() == [2]
