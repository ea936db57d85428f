"""The real samples: their expected values, and what damage to them does."""

import csv
import importlib.util
import random
from pathlib import Path

import pytest

from esbench import read_claims
from esbench.formats.items import Found, ReadOptions, Rejected
from esbench.formats.reading import read_bytes, read_paths
from esbench.patents.claims import count_claims

FOLDER = Path(__file__).parents[3] / "shared" / "data" / "formats"
ABSENT = [pytest.param({"path": ""}, marks=pytest.mark.skip(reason="the real data in ../shared/data is absent"))]


def rows(wanted):
    if not FOLDER.is_dir():
        return ABSENT
    listed = csv.DictReader((FOLDER / "expected.csv").read_text("utf-8-sig").splitlines())
    return [pytest.param(row, id=row["path"]) for row in listed if wanted(row["path"])]


@pytest.mark.parametrize("row", rows(lambda path: not path.startswith("claims/")))
def test_a_sample_gives_its_expected_values(row):
    if "scanned" in row["path"] and not importlib.util.find_spec("rapidocr"):
        pytest.skip("the ocr extra is not installed")
    items = list(read_paths([FOLDER / row["path"]], ReadOptions()))
    records = [item.publication for item in items if isinstance(item, Found)]
    assert not [item for item in items if isinstance(item, Rejected)]
    first = records[0].to_record() | {
        "records": len(records),
        "claims": count_claims(records[0].claims),
        "has_description": str(bool(records[0].description)).lower(),
    }
    expected = {name: value for name, value in row.items() if value and name != "path"}
    assert {name: str(first[name]) for name in expected} == expected


@pytest.mark.parametrize("row", rows(lambda path: path.startswith("claims/")))
def test_a_claims_file_gives_its_claims(row):
    assert len(read_claims(FOLDER / row["path"]).claims.live) == int(row["claims"])


@pytest.mark.parametrize("row", rows(lambda path: not path.startswith("pdf")))
def test_a_damaged_sample_is_read_or_refused_without_a_fault_in_our_code(row):
    data, rng = (FOLDER / row["path"]).read_bytes()[:150_000], random.Random(row["path"])
    for _ in range(6):
        damaged = bytearray(data)
        for _ in range(rng.randint(1, 8)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.choice([0, 1, 5, 200])] = rng.choice([b"", b"<", b'"', b"\n", b"0", rng.randbytes(3)])
        items = list(read_bytes(bytes(damaged), row["path"], ReadOptions()))
        causes = [item.cause for item in items if isinstance(item, Rejected)]
        assert items
        assert not [cause for cause in causes for name in OUR_FAULTS if f"({name}:" in cause]


OUR_FAULTS = ("AttributeError", "IndexError", "TypeError", "AssertionError", "StopIteration", "RecursionError")


def test_paragraph_numbers_and_bibliography_are_kept(shared_data):
    (found,) = read_paths([FOLDER / "uspto-grant-xml4/US08930553.xml"], ReadOptions())
    record = found.publication
    assert "\n[0002] " in record.description
    assert all((record.ipc, record.applicants, record.inventors, record.application_number))


def test_a_patent_given_as_claims_brings_its_dates(shared_data):
    assert read_claims(FOLDER / "pdf/CN113730992B.pdf").patent.filing_date.year == 2021
